import csv
import json
import shutil
from pathlib import Path

import pytest

import wenheng

pytestmark = pytest.mark.compiled
QRELS = ("--qrels", "qrels.txt")


@pytest.fixture
def rank(cli):
    shutil.copytree(Path(__file__).parents[2] / "examples/ranking", ".", dirs_exist_ok=True)
    return lambda *arguments, **options: cli("rank", *arguments, **options)


def systems(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["systems"]


def test_json_has_the_python_scores_in_the_order_asked(rank):
    expected = wenheng.rank("bm25.txt", "qrels.txt", ["ndcg@10", "mrr"])
    scores = [score.to_dict() for score in expected.values()]
    printed = systems(rank("bm25.txt", *QRELS, "-m", "nDCG@10", "-m", "mrr", "--json"))
    assert printed == [{"name": "bm25.txt", "segments": 4, "scores": scores}]
    assert scores[1]["score"] == pytest.approx((1 / 2 + 1 / 3 + 1) / 4)
    assert scores[1]["ci"] is None


def test_intervals_are_asked_for_or_come_with_a_second_run(rank):
    def mrr(*arguments):
        return [system["scores"][0] for system in systems(rank(*arguments, *QRELS, "--json"))]

    (alone,) = mrr("bm25.txt", "--ci")
    assert alone["ci"][0] < alone["score"] < alone["ci"][1]
    first, other, copy = mrr("bm25.txt", "dense.tsv", "bm25.txt")
    assert (first["p_value"], copy["p_value"]) == (None, 1)
    # Three queries differ, all one way: 2 of their 8 swaps are as extreme.
    assert other["details"]["uncorrected_p_value"] == pytest.approx(2 / 8, abs=0.04)
    assert [score["ci"] for score in mrr("bm25.txt", "dense.tsv", "--no-ci")] == [None, None]


def test_notes_go_to_standard_error(rank):
    result = rank(
        "-", *QRELS, "-m", "mrr", "--format", "markdown", input="q1 Q0 d1 1 1 t\nq1 Q0 d2 2 1 t\n"
    )
    assert "0.1250" in result.stdout
    assert "lacks 3 of 4 judged queries" in result.stderr
    assert "Tied scores affect mrr on 1 of 4 queries" in result.stderr


def test_per_query_values_are_written(rank):
    rank("answers.jsonl", "-m", "mrr", "--per-query", "out.jsonl")
    first = json.loads(Path("out.jsonl").read_text("utf-8").splitlines()[0])
    assert first == {"system": "answers.jsonl", "query": "france", "mrr": 0.5, "format_version": 1}
    rank("bm25.txt", "dense.tsv", *QRELS, "--per-segment", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["mrr"]) for row in rows] == [1 / 2, 1 / 3, 1, 0, 1, 1 / 2, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bm25.txt"], "--qrels FILE"),
        (["none.txt", *QRELS], "Cannot read none.txt"),
        (["qrels.txt", "--qrels", "bm25.txt"], "qrels.txt, line 1: cannot tell"),
        (["bm25.txt", *QRELS, "--per-query", "qrels.txt"], "Will not write qrels.txt"),
    ],
)
def test_a_mistake_gives_one_message(rank, arguments, message):
    result = rank(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
