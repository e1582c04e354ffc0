PYTHON ?= python3
BIN := .venv/bin
# Editable, so that .venv/bin/wenheng runs the working tree.
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --no-build-isolation --editable
# pip does this for an ordinary install; where Python may not write bytecode, it halves start-up.
BYTECODE := $(BIN)/python -m compileall -q src

.PHONY: demo test lint build benchmark

demo: .venv/base
	$(BIN)/wenheng score examples/zh/system-a.txt examples/zh/system-b.txt -r examples/zh/reference.txt -m bleu -m chrf -m ter -m rougeL
	$(BIN)/wenheng score examples/en/summaries.jsonl -m rouge1 -m rouge2 -m rougeLsum

test: lint build
	$(BIN)/pytest --quiet -rs
	$(BIN)/pytest --quiet --pure

lint: .venv/everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A stale compiled module would hide an edit to its .py file.
build: .venv/everything
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BYTECODE)

# BERTScore's peer needs an environment of its own: see docs/performance.md.
benchmark: build
	$(BIN)/pip install --quiet --constraint constraints.txt --group benchmark
	for script in score meteor_cider files significance report rank perplexity ray_engine; do \
		$(BIN)/python benchmarks/$$script.py $(DATA) || exit; \
	done

.venv/tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade "pip>=25.1" "setuptools>=77" "Cython>=3.1"
	touch $@

.venv/base: pyproject.toml | .venv/tools
	$(INSTALL) .
	$(BYTECODE)
	touch $@

.venv/everything: pyproject.toml constraints.txt | .venv/tools
	$(INSTALL) ".[all]" --group test
	touch $@
