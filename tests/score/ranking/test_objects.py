import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from wenheng import InputError, OptionError, compare_runs, rank, rank_queries

RUN = {"qid": [1, 2, 1, 2], "docno": ["a", "a", "b", "c"], "score": [0.5, 3.0, 0.25, 4.0]}
QRELS = {"query_id": ["1", "2"], "doc_id": ["a", "a"], "relevance": [1, 2]}


def records(columns):
    return pd.DataFrame(columns).to_dict("records")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table, dict, records])
def test_tables_of_any_library(frame):
    assert rank_queries(frame(RUN), frame(QRELS), "mrr") == {"mrr": {"1": 1, "2": 0.5}}
    answers = {"predictions": [["x", "y"], ["y"]], "answer": ["y", "y"]}
    assert rank(frame(answers))["mrr"] == 0.75


def test_a_frame_is_read_by_position_whatever_its_index():
    assert rank(pd.DataFrame(RUN, index=[9, 9, 0, 1]), QRELS)["mrr"] == 0.75


def test_ranked_lists_pair_with_gold_answers_in_order():
    assert rank([["London", "Paris", "Berlin"]], ["Paris"])["mrr"] == 0.5
    assert rank(np.array([[4, 5], [6, 7]]), np.array([5, 6]))["mrr"] == 0.75
    assert rank({"q": {np.int64(4): np.float32(1), 5: 0}}, {"q": {"5"}})["mrr"] == 0.5


def test_lists_of_ranks():
    result = rank([1, 2, None, 20], metrics=["mrr", "mrr@10", "hits@2", "precision@2"])
    assert list(result.values()) == pytest.approx([1.55 / 4, 1.5 / 4, 0.5, 0.25])
    assert rank(np.array([2, np.nan, np.inf, 2]))["mrr"] == 0.25
    with pytest.raises(OptionError, match="ask for precision@k"):
        rank([1], metrics="precision")


@pytest.mark.parametrize(
    ("run", "qrels", "message"),
    [
        ([1, 0], None, "run[1] is 0, but ranks are whole numbers from 1"),
        ([0.5], None, "run[0] is 0.5"),
        ([10**400], None, "ranks are whole numbers"),
        ([], None, "run is empty"),
        ({"q": ["a"]}, None, "has no gold answers of its own"),
        ({"q": {"a": float("nan")}}, {"q": "a"}, "for query 'q', the score nan is not a number"),
        ({"q": ["a", "a"]}, {"q": "a"}, "'a' is listed twice for query 'q'"),
        ({"q": {7: 1, "7": 2}}, {"q": "a"}, "'7' is listed twice"),
        ({7: ["a"], "7": ["b"]}, {7: "a"}, "query '7' is listed twice"),
        ({"q": {"a", "b"}}, {"q": "a"}, "neither a ranked list"),
        ({"q": [7.0]}, {"q": 7}, "the id 7.0 is neither a string nor an integer"),
        ({"q": [True]}, {"q": 1}, "the id True is neither"),
        ([["a"], ["b"]], ["a"], "run has 2 queries without ids but qrels has 1"),
        ([["a"]], {"1": "a"}, "Both need query ids"),
        (pd.DataFrame(RUN | {"score": [1, 2, None, 3]}), QRELS, "run, row 3: the score nan"),
        (pd.DataFrame(RUN).drop(columns="score"), QRELS, "needs the fields qid, docid and score"),
        (RUN | {"score": [1]}, QRELS, "differ in length"),
    ],
)
def test_faults_are_refused_with_their_place(run, qrels, message):
    with pytest.raises(InputError, match=re.escape(message)):
        rank(run, qrels)


def test_compared_runs_must_share_their_gold_answers():
    runs = {gold: [{"predictions": ["a", "b"], "answer": gold}] for gold in "ab"}
    with pytest.raises(InputError, match="b has other gold answers for query '1'"):
        compare_runs(runs)


def test_series_are_joined_by_their_index():
    run = pd.Series({"q1": ["a", "b"], "q2": ["c", "d"]})
    assert rank(run, pd.Series({"q2": "c", "q1": "a"}))["mrr"] == 1
    assert rank(pd.Series([1, None], index=[7, 7], dtype="Int64"))["mrr"] == 0.5


@pytest.mark.parametrize("gold", ["Paris", ["Rome", "Paris"]])
def test_one_query_needs_no_outer_list(gold):
    assert rank(["London", "Paris", "Berlin"], gold)["mrr"] == 0.5


def test_a_flag_of_relevance_is_never_dropped():
    def judged(key):
        return {"q": [{"docid": "a", key: 0}, {"docid": "b", key: 1}]}

    assert rank({"q": ["a", "b"]}, judged("is_selected"))["mrr"] == 0.5
    with pytest.raises(InputError, match='"good" says what is relevant'):
        rank({"q": ["a", "b"]}, judged("good"))
