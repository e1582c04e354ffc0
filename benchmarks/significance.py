"""Intervals and paired tests: speed beside sacreBLEU, memory, and calibration on real outputs."""

import time

import numpy as np
from harness import BIN, Benchmark, command, lines

import wenheng
from wenheng.score.corpus import ListCorpus
from wenheng.score.significance import resample

TRIALS = 2000


def whole_command(bench):
    folder = bench.data / "wmt23/zh-en"
    systems, ref = sorted(folder.glob("systems/*.txt")), folder / "ref.txt"
    peer = command(
        BIN / "sacrebleu", ref, "-i", *systems, "-m", "bleu", "chrf", "--paired-bs", "-f", "text"
    )
    bench.race(
        "paired bootstrap, 10 systems, BLEU and chrF, whole command",
        1,
        command(BIN / "wenheng", "score", *systems, "-r", ref, "-m", "bleu", "-m", "chrf"),
        {"sacreBLEU": (peer, 15)},
    )


def memory(bench):
    import tracemalloc

    hyps = lines(bench.data / "wmt23/zh-en/systems/ONLINE-B.txt")
    refs = lines(bench.data / "wmt23/zh-en/ref.txt")
    for copies, resamples in ((1, 1000), (100, 1000), (100, 10_000)):
        if bench.wants(work := f"memory, {len(refs) * copies} segments, {resamples} resamples"):
            corpus = ListCorpus({"a": hyps * copies, "b": refs * copies}, refs * copies)
            tally = wenheng.Scorer("bleu").tally(corpus)
            tracemalloc.start()
            start = time.perf_counter()
            resample(tally, resamples=resamples)
            seconds = round(time.perf_counter() - start, 2)
            megabytes = round(tracemalloc.get_traced_memory()[1] / 2**20, 1)
            tracemalloc.stop()
            bench.record(work=work, seconds=seconds, megabytes_beyond_the_rows=megabytes)


def calibration(bench):
    """Draw test sets from a population in which two systems are equal by construction.

    The population is the real test set twice, the second time with the two systems swapped.
    """
    folder = bench.data / "wmt23/en-zh"
    one, other = (lines(folder / f"systems/{name}.txt") for name in ("GPT4-5shot", "ONLINE-G"))
    corpus = ListCorpus({"a": one + other, "b": other + one}, 2 * lines(folder / "ref.txt"))
    population = wenheng.Scorer(["bleu", "chrf", "rougeL"]).tally(corpus)
    truths = population.results()[0].scores
    generator = np.random.default_rng(0)
    for size in (20, 100, 200, 1000):
        if not bench.wants(work := f"calibration, {size} segments"):
            continue
        covered, rejected = dict.fromkeys(truths, 0), dict.fromkeys(truths, 0)
        for seed in range(TRIALS):
            sample = population.select(generator.integers(population.segments, size=size).tolist())
            first, second = resample(sample, seed=seed).results()
            for key, truth in truths.items():
                low, high = first.scores[key].ci
                covered[key] += low <= truth <= high
                rejected[key] += second.scores[key].p_value < 0.05
        bench.record(
            work=work,
            trials=TRIALS,
            coverage={key: count / TRIALS for key, count in covered.items()},
            false_positives={key: count / TRIALS for key, count in rejected.items()},
        )


if __name__ == "__main__":
    bench = Benchmark(__doc__)
    whole_command(bench)
    memory(bench)
    calibration(bench)
