import csv
import json

import pandas
import pytest

import wenheng
from wenheng.score.standings import short_names

REFS = ["今天天气不好", "the cat is on the mat", "明天会下大雨", "it rained all night long"]
SYSTEMS = {
    "weak": ["今天很好", "a cat sat", "明天下雨", "=1+1"],
    "strong": ["今天天气很好", "the cat sat on the mat", "明天会下大雨", "it rained all night"],
}


def test_a_group_scores_as_it_would_alone_with_its_own_tokeniser():
    comparison = wenheng.compare(SYSTEMS, REFS, ["bleu", "wer"], group_by=["zh", "en"] * 2)
    for group, start in (("zh", 0), ("en", 1)):
        for result, hyps in zip(comparison.groups[group].results(), SYSTEMS.values(), strict=True):
            assert result.scores == wenheng.evaluate(
                hyps[start::2], REFS[start::2], ["bleu", "wer"]
            )
    names = [
        (group["name"], group["systems"][0]["name"]) for group in comparison.to_dict()["groups"]
    ]
    assert names == [("en", "weak"), ("zh", "weak")]
    assert "tokenize=13a" in comparison.table()


def test_given_scores_get_intervals_and_tests():
    scores = {"judge": {"strong": [1, 1, 1, 0], "weak": [0, 0, 1, 0]}}
    comparison = wenheng.compare(SYSTEMS, REFS, "bleu", scores=scores)
    judge = comparison["strong"]["judge"]
    assert (judge, comparison["weak"]["judge"]) == (0.75, 0.25)
    assert judge.ci[0] < 0.75 < judge.ci[1]
    assert judge.p_value == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": {"j": {"weak": [1] * 4}}}, "nothing for the system strong"),
        ({"scores": {"j": [[1] * 4, [1] * 3]}}, "3 numbers for the 4 segments of strong"),
        ({"scores": {"j": [[1] * 4, [1, None, 1, 1]]}}, "no score for segment 2 of strong"),
        ({"human": [[1] * 4, [1, "good", 1, 1]]}, "'good' at index 1"),
        ({"group_by": ["a"]}, "1 entries for 4 segments"),
        ({"cluster_by": ["a"] * 4}, "in one cluster"),
    ],
)
def test_misaligned_columns_are_refused(options, message):
    with pytest.raises(wenheng.InputError, match=message):
        wenheng.compare(SYSTEMS, REFS, **options)


def test_human_scores_correlate_by_segment_and_by_system():
    systems = SYSTEMS | {"copy": REFS}
    human = {name: wenheng.CHRF().segments(hyps, REFS) for name, hyps in systems.items()}
    human["weak"][0] = None
    by_segment, by_system = wenheng.compare(systems, REFS, "chrf", human=human).correlations
    assert (by_segment.level, by_segment.points, by_segment.pearson) == (
        "segment",
        11,
        pytest.approx(1),
    )
    assert (by_system.level, by_system.points, by_system.kendall) == ("system", 3, 1)
    (alone,) = wenheng.compare(systems, REFS, "chrf", human=[3, 2, 1]).correlations
    assert (alone.level, alone.kendall) == ("system", -1)


@pytest.mark.parametrize("metric", ["bleu", "ter"])
def test_the_table_puts_the_best_first_whichever_way_the_metric_runs(metric):
    rows = csv.DictReader(wenheng.compare(SYSTEMS, REFS, metric).table("csv").splitlines())
    marks = [(row["system"], row[f"{metric}_mark"]) for row in rows]
    assert marks == [("strong", "best"), ("weak", "tied")]


def test_segment_files_hold_each_segments_own_score(tmp_path):
    comparison = wenheng.compare(SYSTEMS, REFS, "bleu")
    expected = wenheng.BLEU().segments(SYSTEMS["weak"], REFS)
    comparison.write_segments(tmp_path / "out.jsonl")
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
    assert [record["bleu"] for record in records[::2]] == expected
    assert (records[6]["segment"], records[6]["hypothesis"]) == (4, "=1+1")
    comparison.write_segments(tmp_path / "out.CSV")
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["bleu"]) for row in rows[::2]] == expected
    assert rows[6]["hypothesis"] == "'=1+1"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["out/a.txt", "out/b.jsonl.gz"], ["a", "b"]),
        (["runs/step-1/test/out.txt", "runs/step-2/test/out.txt"], ["step-1", "step-2"]),
        (["a.txt", "a.csv"], ["a.txt", "a.csv"]),
        (["gpt-4.1", "gpt-4.5"], ["gpt-4.1", "gpt-4.5"]),
        (["x/y/o.txt", "y/x/o.txt"], ["x/y/o.txt", "y/x/o.txt"]),
        (["a.txt", "a.txt"], ["a (1)", "a (2)"]),
    ],
)
def test_short_names_stay_unique(names, expected):
    assert short_names(names) == expected


def test_groups_call_a_judge_no_more_often_and_share_the_rule_for_think_blocks():
    def judge(hypothesis, reference):
        calls.append(hypothesis)
        return 1.0

    calls = []
    systems = {"model": ["今天很好", "<think>hm</think>the cat", "明天", "it rained"]}
    refs = ["<think>嗯</think>今天天气真的很不好啊", *REFS[1:]]
    comparison = wenheng.compare(systems, refs, ["wer", judge, "cider"], group_by="a b c d".split())
    assert len(calls) == 4
    score = comparison.groups["b"].results()[0].scores["wer"]
    assert score.signature.startswith("wer:tokenize=none|refs=1|think=kept|")
    assert (score.details["edits"], "think_segments" in score.details) == (5, False)


@pytest.mark.parametrize("missing", [None, float("nan"), pandas.NA])
def test_a_missing_label_is_no_name(missing):
    labels = [missing, "x", "x", "y"]
    assert list(wenheng.compare(SYSTEMS, REFS, group_by=labels).groups) == ["(none)", "x", "y"]
    with pytest.raises(wenheng.InputError, match="label to cluster by is empty"):
        wenheng.compare(SYSTEMS, REFS, cluster_by=labels)


def test_own_scores_may_be_tiny_and_have_any_name(tmp_path):
    scores = {"system": {"weak": [2e-6] * 4, "strong": [1e-6] * 4}}
    comparison = wenheng.compare(SYSTEMS, REFS, scores=scores, lower_is_better="system")
    assert "0.00000100*" in comparison.table()
    comparison.write_segments(tmp_path / "a.tsv")
    with (tmp_path / "a.tsv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file, delimiter="\t"))
    assert (first["system"], first["system_score"]) == ("weak", "2e-06")
    with pytest.raises(wenheng.InputError, match="use the suffix"):
        comparison.write_segments(tmp_path / "a.xlsx")
