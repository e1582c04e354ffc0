"""Ranking beside pytrec_eval and trec_eval 10, on seeded runs: no file of the data is read."""

import json
import random
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

import pandas as pd
import pytrec_eval
from harness import BIN, Benchmark, command, run_command

import wenheng

PYTREC_EVAL = """
import sys, pytrec_eval
with open(sys.argv[1]) as qrels, open(sys.argv[2]) as run:
    evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), {"recip_rank"})
    values = evaluator.evaluate(pytrec_eval.parse_run(run))
print(sum(value["recip_rank"] for value in values.values()) / len(values))
"""
DEPTH = 1000


def write_files(folder: Path, queries: int, judged: int, form: str) -> tuple[Path, Path]:
    """A seeded run with ids like MS MARCO's, and qrels that judge `judged` documents a query."""
    generator = random.Random(0)
    run, qrels = folder / "run.txt", folder / "qrels.txt"
    spell = repr if form == "17-digit scores" else "{:.4f}".format
    scores = sorted((30 * generator.random() for _ in range(DEPTH)), reverse=True)
    tails = [f" {rank} {spell(score)} bm25\n" for rank, score in enumerate(scores, 1)]
    lines = []
    with qrels.open("w") as file:
        for query in range(queries):
            documents = generator.sample(range(8_800_000), DEPTH + judged)
            lines += [f"{query} Q0 {d}{tail}" for d, tail in zip(documents, tails, strict=False)]
            for i, document in enumerate(generator.sample(documents[: 20 + 2 * judged], judged)):
                file.write(f"{query} 0 {document} {int(i % 10 == 0)}\n")
    if form == "shuffled lines":
        generator.shuffle(lines)
    with run.open("w") as file:
        file.writelines(lines)
    return run, qrels


def race_commands(
    benchmark: Benchmark, work: str, run: Path, qrels: Path, lines: int, targets
) -> None:
    ours = [BIN / "wenheng", "rank", run, "--qrels", qrels, "-m", "mrr", "--json"]
    peers = {"pytrec_eval": [sys.executable, "-c", PYTREC_EVAL, qrels, run]}
    if trec_eval := benchmark.options.trec_eval:
        peers["trec_eval"] = [trec_eval, "-c", "-m", "recip_rank", qrels, run]
    output, megabytes = run_command(*ours)
    mrr = json.loads(output)["systems"][0]["scores"][0]["score"]
    for peer, arguments in peers.items():
        output, peer_megabytes = run_command(*arguments)
        assert abs(float(output.split()[-1]) - mrr) < 1e-4, (peer, output, mrr)
        benchmark.record(
            work=work, megabytes=round(megabytes), peer=peer, peer_megabytes=round(peer_megabytes)
        )
    timed = {peer: (command(*arguments), targets.get(peer)) for peer, arguments in peers.items()}
    benchmark.race(work, lines, command(*ours), timed, fewest_rounds=1 if lines > 10**6 else 5)


def race_calls(benchmark: Benchmark, work: str, run: Path, qrels: Path, lines: int) -> None:
    def parsed() -> tuple[dict, dict]:
        with run.open() as run_file, qrels.open() as qrels_file:
            return pytrec_eval.parse_run(run_file), pytrec_eval.parse_qrel(qrels_file)

    def peer(scores: dict, grades: dict) -> float:
        values = pytrec_eval.RelevanceEvaluator(grades, {"recip_rank"}).evaluate(scores)
        return fmean(value["recip_rank"] for value in values.values())

    def peer_from_frame() -> float:
        nested: dict[str, dict[str, float]] = {}
        for query, document, score in zip(*(frame[name].tolist() for name in frame), strict=True):
            nested.setdefault(query, {})[document] = score
        return peer(nested, grades)

    scores, grades = parsed()
    rows = [(query, *entry) for query in scores for entry in scores[query].items()]
    frame = pd.DataFrame(rows, columns=["qid", "docid", "score"])
    for form, inputs, theirs, target in [
        ("files", (run, qrels), lambda: peer(*parsed()), 3 if lines > 50 * DEPTH else 2),
        ("dicts", (scores, grades), lambda: peer(scores, grades), None),
        ("a data frame", (frame, grades), peer_from_frame, None),
    ]:
        ours = partial(wenheng.rank, *inputs, "mrr")
        assert abs(ours()["mrr"] - theirs()) < 1e-9, form
        benchmark.race(f"{work}, from {form}", lines, ours, {"pytrec_eval": (theirs, target)})


def main() -> None:
    benchmark = Benchmark(__doc__, trec_eval=("", "the path of trec_eval 10, to time it too"))
    large = {"pytrec_eval": 3, "trec_eval": 2}
    cases = [
        (50, 1000, "4-decimal scores", {"pytrec_eval": 2}),
        (7000, 1, "4-decimal scores", large),
        (7000, 1, "17-digit scores", large),
        (7000, 1, "shuffled lines", large),
    ]
    for queries, judged, form, targets in cases:
        work = f"MRR, {queries:,} queries x {DEPTH:,}, {form}"
        if benchmark.wants(work):
            with tempfile.TemporaryDirectory() as folder:
                run, qrels = write_files(Path(folder), queries, judged, form)
                race_commands(benchmark, work, run, qrels, queries * DEPTH, targets)
    for queries, judged in [(50, 1000), (1000, 1)]:
        work = f"MRR in Python, {queries:,} queries x {DEPTH:,}"
        if benchmark.wants(work):
            with tempfile.TemporaryDirectory() as folder:
                run, qrels = write_files(Path(folder), queries, judged, "4-decimal scores")
                race_calls(benchmark, work, run, qrels, queries * DEPTH)


if __name__ == "__main__":
    main()
