"""Perplexity on texts of mixed length, beside a plain loop and Hugging Face evaluate's method.

All run on the processor, with torch's own number of threads; OMP_NUM_THREADS changes it.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import Benchmark, lines, run_command, spread

METHODS = Path(__file__).with_name("perplexity_methods.py")
TARGETS = {"plain loop": {"target": 2}, "evaluate": {"target": 4, "memory_target": 0.5}}


def run(method, model, path):
    output, megabytes = run_command(sys.executable, METHODS, method, model, path)
    return json.loads(output), megabytes


def race(bench, path):
    model = bench.options.model
    texts = spread(lines(bench.data / "wmt23/zh-en/ref.txt"), bench.options.size)
    path.write_text(json.dumps(texts))
    ours, megabytes = run("ours", model, path)
    for peer in filter(bench.wants, TARGETS):
        theirs, peer_megabytes = run(peer, model, path)
        pairs = zip(ours["result"], theirs["result"], strict=True)
        bench.record_runs(
            f"perplexity, {model}, {len(texts)} texts",
            ours,
            peer,
            theirs,
            megabytes=round(megabytes),
            peer_megabytes=round(peer_megabytes),
            memory_ratio=round(megabytes / peer_megabytes, 2),
            largest_relative_difference=float(f"{max(abs(a / b - 1) for a, b in pairs):.2g}"),
            **TARGETS[peer],
        )


if __name__ == "__main__":
    benchmark = Benchmark(
        __doc__, size=(256, "how many texts"), model=("gpt2", "a causal model with a BOS token")
    )
    with tempfile.TemporaryDirectory() as scratch:
        race(benchmark, Path(scratch) / "texts.json")
