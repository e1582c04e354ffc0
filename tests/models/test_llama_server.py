"""The contract of a real llama-server. `.ci/llama-server` starts one."""

import json
import os
from dataclasses import replace
from threading import Event

import pytest

from wenheng.models.errors import RefusedError
from wenheng.models.generation import Message, Request, Trace
from wenheng.models.server.backend import ServerBackend

URL = os.environ.get("WENHENG_LLAMA_URL")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
pytestmark = [
    pytest.mark.compiled,
    pytest.mark.skipif(
        not URL, reason="no llama-server: start .ci/llama-server, and set WENHENG_LLAMA_URL"
    ),
]


def generate(text, max_tokens=8, **options):
    request = Request((Message("user", text),), max_tokens, needs_probabilities=True)
    backend = ServerBackend(MODEL, URL)
    assert backend.continues
    return backend.generate([replace(request, **options)], Event())[0]


def test_a_prefix_is_continued_from_the_cache_and_not_repeated():
    whole = generate("What is the capital of France?")
    assert len(whole.trace.starts) in (whole.tokens.generated, whole.tokens.generated - 1)
    kept = whole.trace.before(whole.trace.starts[3])
    rest = generate("What is the capital of France?", 2, prefix=kept)
    assert rest.trace.text.strip()
    assert whole.trace.text.startswith(kept.text + rest.trace.text)
    assert rest.trace.probabilities == pytest.approx(whole.trace.probabilities[3:5], abs=0.1)
    assert rest.tokens.prompt == whole.tokens.prompt + 3
    assert rest.tokens.cached >= whole.tokens.prompt
    assert not rest.is_complete


@pytest.mark.parametrize("prefix", ["Step 1: 3 * 4 = 12.\n", "<think>\nFirst, 3 * 4 = 12.\n"])
def test_a_prefix_that_ends_a_line_is_kept_whole(prefix):
    rest = generate("What is 3 * 4 + 1?", 4, prefix=Trace(prefix))
    assert "= 12" not in rest.trace.text
    assert rest.trace.starts[0] == 0
    assert not rest.trace.text.startswith("\n\n")


def test_probabilities_are_from_before_the_temperature():
    cold, warm = (generate("Name a fruit.", 1, temperature=t).trace for t in (0, 0.01))
    assert warm.text == cold.text
    assert warm.probabilities == pytest.approx(cold.probabilities, abs=0.05)
    assert warm.probabilities[0] < 0.95


def test_chinese_is_placed_in_the_text():
    rest = generate("Repeat: 今天天气很好", 12, prefix=Trace("今天"))
    assert not rest.trace.text.isascii()
    assert len(set(rest.trace.starts)) == len(rest.trace.starts) < rest.tokens.generated


def test_a_prompt_that_is_too_long_fails_alone():
    with pytest.raises(RefusedError, match="context"):
        generate("word " * 5000)


def test_leco_from_the_command_line(cli):
    options = ["--model", MODEL, "--base-url", URL, "--max-tokens", 24, "--rounds", 2]
    result = cli("reason", "-q", "What is 3 * 4?", "--method", "leco", "--json", *options)
    (record,) = json.loads(result.stdout)["results"]
    first, second = record["attempts"]
    assert first["steps"][: first["cut"]] == second["steps"][: second["kept"]]
    assert 0 < record["tokens"]["cached"] < record["tokens"]["prompt"]
    assert 2 < record["tokens"]["generated"] <= 48
