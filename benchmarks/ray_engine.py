"""From what size Ray pays: a folder of shards, scored in one process and on a loopback cluster.

Both get every core of this machine. The time on Ray is fitted as a fixed cost plus a cost for each
segment. Figures for several machines are projected from those: they assume that the work divides
evenly and that the network is free, so a real cluster needs at least that many segments.
"""

import json
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from harness import Benchmark, best_times, lines

import wenheng
from wenheng.integrations import ray
from wenheng.score.corpus import ListCorpus
from wenheng.score.presets import find_preset
from wenheng.score.shards import ShardCorpus

SHARDS = 8
# work: language pair, metrics, the larger of the two sizes
WORK = {
    "BLEU and chrF, English": ("zh-en", ["bleu", "chrf"], 800_000),
    "TER, English": ("zh-en", ["ter"], 120_000),
    "LLaMA-Factory's four, Chinese": ("en-zh", find_preset("llamafactory").metrics, 24_000),
}


def write_shards(pair: Path, folder: Path, segments: int) -> ShardCorpus:
    texts = zip(lines(pair / "systems/GPT4-5shot.txt"), lines(pair / "ref.txt"), strict=True)
    rows = cycle(
        json.dumps({"prediction": hyp, "reference": ref}, ensure_ascii=False) for hyp, ref in texts
    )
    for shard in range(SHARDS):
        text = "\n".join(islice(rows, segments // SHARDS))
        (folder / f"{shard}.jsonl").write_text(text, encoding="utf-8")
    return ShardCorpus(folder)


def measure(benchmark: Benchmark, work: str, start_up: float) -> None:
    pair, metrics, large = WORK[work]
    scorer = wenheng.Scorer(metrics)
    times = []
    for segments in (large // 100, large):
        with tempfile.TemporaryDirectory() as folder:
            corpus = write_shards(benchmark.data / "wmt23" / pair, Path(folder), segments)
            sides = [
                partial(scorer.totals, corpus),
                partial(ray.tally, corpus, scorer, summed=True),
            ]
            if not times:  # which also loads what each side needs
                assert sides[0]().results() == sides[1]().results()
            local, on_ray = best_times(sides, benchmark.seconds, fewest_rounds=2)
        times.append((local, on_ray))
        benchmark.record(work=work, segments=segments, local=round(local, 2), ray=round(on_ray, 2))
    local, on_ray = ((b - a) / (large - large // 100) for a, b in zip(*times, strict=True))
    fixed = times[0][1] - on_ray * (large // 100)
    for machines in (1, 2, 4, 16):
        saved = local - on_ray / machines
        sizes = [
            int(float(f"{cost / saved:.2g}")) if saved > 0 else None
            for cost in (fixed, fixed + start_up)
        ]
        benchmark.record(
            work=work,
            machines=machines,
            projected=machines > 1,
            pays_from_segments=sizes[0],
            with_start_up=sizes[1],
        )


def main() -> None:
    benchmark = Benchmark(__doc__)
    start = time.perf_counter()
    with ray.connection():
        ray.tally(ListCorpus({"system": ["a"]}, ["a"]))
        start_up = time.perf_counter() - start
        benchmark.record(work="Starting Ray and its workers", seconds=round(start_up, 1))
        for work in filter(benchmark.wants, WORK):
            measure(benchmark, work, start_up)


if __name__ == "__main__":
    main()
