import math
import os
import subprocess
from collections import defaultdict
from itertools import permutations
from statistics import fmean

import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from wenheng import OptionError, compare_runs, rank, rank_queries

PEER_NAMES = {"mrr": "recip_rank", "map": "map", "ndcg": "ndcg"}
PEER_NAMES |= {"precision": "set_P", "recall": "set_recall"}
PEER_NAMES |= {f"hits@{k}": f"success_{k}" for k in (1, 5, 10)}
for k in (5, 10, 100):
    PEER_NAMES |= {f"map@{k}": f"map_cut_{k}", f"ndcg@{k}": f"ndcg_cut_{k}"}
    PEER_NAMES |= {f"recall@{k}": f"recall_{k}", f"precision@{k}": f"P_{k}"}

documents = st.sampled_from("d1 d9 d10 d100 D9 007 7 a ab abcdefgh abcdefghi é 文 文档 😀".split())
# pytrec_eval holds scores as float32, so only those mean the same to both.
scores = st.one_of(st.sampled_from([0.0, -0.0, 1.0, 2.5]), st.floats(width=32, allow_nan=False))
queries = st.sampled_from(["1", "01", "2", "问"])
runs = st.dictionaries(queries, st.dictionaries(documents, scores, min_size=1), min_size=1)
grades = st.dictionaries(documents, st.integers(-1, 3), min_size=1)
judgements = st.dictionaries(queries, grades.filter(lambda g: max(g.values()) >= 0), min_size=1)


def assert_equal_by_query(ours, theirs, tolerance):
    for name, values in ours.items():
        expected = {query: theirs[query][PEER_NAMES[name]] for query in values}
        assert values == pytest.approx(expected, abs=tolerance), name


def pytrec(run, qrels, **options):
    values = pytrec_eval.RelevanceEvaluator(qrels, set(PEER_NAMES.values()), **options).evaluate(
        run
    )
    return defaultdict(lambda: defaultdict(float), values)  # it leaves out a query the run lacks


def parse_trec_eval(output):
    values = defaultdict(dict)
    for name, query, value in map(str.split, output.splitlines()):
        if name in PEER_NAMES.values():
            values[query][name] = float(value)
    return values


def write_trec(folder, run, qrels):
    files = {
        "run": [f"{q} Q0 {d} 1 {s!r} tag\n" for q in run for d, s in run[q].items()],
        "qrels": [f"{q} 0 {d} {g}\n" for q in qrels for d, g in qrels[q].items()],
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(sorted(lines, key=lambda s: s[::-1])), encoding="utf-8")
    return folder / "run", folder / "qrels"


@given(runs, judgements)
def test_equals_pytrec_eval_from_dicts_and_from_files(tmp_path, run, qrels):
    ours = rank_queries(run, qrels, PEER_NAMES)
    assert all(values.keys() == qrels.keys() for values in ours.values())
    assert_equal_by_query(ours, pytrec(run, qrels), 1e-12)
    assert rank_queries(*write_trec(tmp_path, run, qrels), PEER_NAMES) == ours
    assert rank(run, qrels, "map")["map"] == pytest.approx(fmean(ours["map"].values()))


@given(runs, judgements)
def test_min_grade_is_the_relevance_level(run, qrels):
    names = [name for name in PEER_NAMES if not name.startswith("ndcg")]
    ours = rank_queries(run, qrels, [f"{name}:min_grade=2" for name in names])
    assert_equal_by_query(ours, pytrec(run, qrels, relevance_level=2), 1e-12)


@given(runs, judgements, st.integers(1, 6))
def test_mrr_is_cut_after_sorting(run, qrels, k):
    ours = rank_queries(run, qrels, ["mrr", f"mrr@{k}"])
    assert ours[f"mrr@{k}"] == {q: value * (value >= 1 / k) for q, value in ours["mrr"].items()}


@pytest.mark.compiled
@pytest.mark.skipif("TREC_EVAL" not in os.environ, reason="set TREC_EVAL to trec_eval 10's path")
@given(
    st.dictionaries(
        queries,
        st.dictionaries(documents, scores | st.floats(0.7, 0.70000001), min_size=1),
        min_size=1,
    ),
    judgements,
)
def test_equals_trec_eval_10(tmp_path, run, qrels):
    files = write_trec(tmp_path, run | {next(iter(qrels)): next(iter(run.values()))}, qrels)

    def trec_eval(*options):
        command = [os.environ["TREC_EVAL"], "-c", "-q", *options, *files[::-1]]
        return parse_trec_eval(subprocess.check_output(command, encoding="utf-8"))

    assert_equal_by_query(rank_queries(*files, PEER_NAMES), trec_eval("-m", "all_trec"), 5.1e-5)
    cut = {"mrr": rank_queries(*files, "mrr@3")["mrr@3"]}
    assert_equal_by_query(cut, trec_eval("-M", "3", "-m", "recip_rank"), 5.1e-5)


@pytest.mark.parametrize(
    ("run", "expected"),
    [("run.txt", "expected-run.txt"), ("run-truncated.txt", "expected-run-truncated-c.txt")],
)
def test_equals_the_output_that_comes_with_trec_eval(data, run, expected):
    files = data / "trec" / run, data / "trec/qrels.txt"
    theirs = parse_trec_eval((data / "trec" / expected).read_text())
    assert_equal_by_query(rank_queries(*files, PEER_NAMES), theirs, 5.1e-5)
    means = {name: {"all": score} for name, score in rank(*files, PEER_NAMES).items()}
    assert_equal_by_query(means, theirs, 5.1e-5)


def test_a_worked_example_with_grades():
    result = rank(
        {"q": ["c", "a", "b"]}, {"q": {"a": 1, "b": 3, "c": -1, "e": 2}}, ["ndcg@3", "map"]
    )
    assert list(result.values()) == pytest.approx([0.447499501, 7 / 18])


def test_scores_are_doubles():
    assert rank({"q": {"a": 0.700000001, "b": 0.7}}, {"q": "a"})["mrr"] == 1


def test_ties_go_to_the_greater_id_and_are_reported():
    mrr = rank({"q": {"d10": 1.0, "d9": 1.0}}, {"q": {"d10": 1}})["mrr"]
    assert mrr == 0.5
    assert mrr.details["tied_queries"] == 1
    assert "other orders give 0.5000 to 1.0000" in mrr.details["note"]


def test_ties_that_change_nothing_are_not_reported():
    assert (
        "note"
        not in rank({"q": {"a": 1, "b": 1, "x": 0, "y": 0}}, {"q": ["a", "b"]})["mrr"].details
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=5))
def test_the_tie_range_spans_every_order_of_the_ties(rows):
    run = {str(i): score for i, (score, _) in enumerate(rows)}
    qrels = {str(i): grade for i, (_, grade) in enumerate(rows)}
    orders = [o for o in permutations(run) if list(o) == sorted(o, key=lambda d: -run[d])]
    metrics = ["mrr@2", "map", "ndcg@3", "recall@2:min_grade=2"]
    every = rank_queries(orders, [qrels] * len(orders), metrics)
    for name, score in rank([run], [qrels], metrics).items():
        values = every[name].values()
        assert score.details["tie_range"] == pytest.approx([min(values), max(values)])


def test_a_judged_query_that_the_run_lacks_scores_zero_and_is_named():
    mrr = rank({"007": ["a"], "8": ["a"]}, {"7": "a", "8": "a", "9": {"a": 0}})["mrr"]
    assert mrr == pytest.approx(1 / 3)
    assert (mrr.details["missing_queries"], mrr.details["unjudged_queries"]) == (2, 1)
    assert "'7', '9'. It has 1 unjudged: '007'" in mrr.details["note"]


@pytest.mark.compiled
def test_intervals_and_paired_tests_resample_queries():
    poor, good = [1, 2, 4, None] * 75, [1, 1, 2, 3] * 75
    comparison = compare_runs({"poor": poor, "copy": poor, "good": good}, metrics="mrr")
    mrr = comparison["poor"]["mrr"]
    values = [1, 1 / 2, 1 / 4, 0]
    margin = 1.96 * math.sqrt(fmean((value - mrr) ** 2 for value in values) / 300)
    assert mrr.ci == pytest.approx((mrr - margin, mrr + margin), abs=0.006)
    assert comparison["copy"]["mrr"].p_value == 1
    assert comparison["good"]["mrr"].p_value < 0.01
    assert rank(poor, metrics="mrr", ci=True)["mrr"].ci == mrr.ci


def test_metrics_answer_to_other_tools_names_and_to_their_signatures():
    asked = ["recip_rank", "P.5", "ndcg_cut_10", "MRR@10", "Hit-Rate@3", "map:min_grade=2"]
    result = rank([["a"]], ["a"], asked)
    assert list(result) == ["mrr", "precision@5", "ndcg@10", "mrr@10", "hits@3", "map"]
    assert rank([["a"]], ["a"], [score.signature for score in result.values()]) == result


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ("ncdg@10", "Did you mean ndcg"),
        ("mrr@0", "must be 1 or more"),
        ("mrr@-1", "Unknown metric"),
        ("ndcg:min_grade=2", "no min_grade"),
        ("map:level=2", "Its one option is min_grade"),
        (["mrr", "MRR"], "asked for 2 times"),
        ([], "No metric"),
    ],
)
def test_a_bad_metric_says_what_would_do(metrics, message):
    with pytest.raises(OptionError, match=message):
        rank([1], metrics=metrics)
