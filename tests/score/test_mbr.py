import sys

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import wenheng

SAMPLES = [
    "夜车十点出发。",
    "明天上午会不会下雨呢",
    "夜班列车十点出发。",
    "夜班列车十点发车。",
    "夜班火车十点出发。",
]
sentences = st.lists(st.sampled_from(["a", "cat", "sat", "down"]), min_size=1, max_size=5)


@given(st.lists(sentences.map(" ".join), min_size=1, max_size=6))
def test_the_winner_has_the_best_mean_by_sacrebleu(candidates):
    for name, peer, sign in (("chrf", sacrebleu.CHRF(), 1), ("ter", sacrebleu.TER(), -1)):
        sums = [
            sign * sum(peer.sentence_score(hyp, [ref]).score for ref in candidates)
            for hyp in candidates
        ]
        first_best = next(i for i, total in enumerate(sums) if total > max(sums) - 1e-9)
        assert wenheng.mbr(candidates, name) == candidates[first_best]


@pytest.mark.parametrize("metric", ["chrf", "bleu", "rougeL", "ter", "wer", "cer"])
def test_every_metric_finds_the_consensus_in_chinese(metric):
    assert wenheng.mbr(np.array(SAMPLES), metric) == "夜班列车十点出发。"


def test_the_matrix_may_be_made_in_strips(monkeypatch):
    assert wenheng.mbr
    monkeypatch.setattr(sys.modules["wenheng.score.mbr"], "MOST_CELLS", 10)
    assert wenheng.mbr(SAMPLES) == "夜班列车十点出发。"


def test_reasoning_is_not_compared_but_is_returned():
    thought = "<think>a long train of thought that two samples share</think>"
    candidates = [f"{thought}no", f"{thought}maybe", "<think>hm</think> yes", "yes", "yes"]
    assert wenheng.mbr(candidates) == "<think>hm</think> yes"
    assert wenheng.mbr(candidates[:3], keep_think=True).startswith(thought)


def test_candidates_without_an_answer_neither_win_nor_vote():
    assert wenheng.mbr(["", "<think>a b", "<think>a b", " ", "x y"]) == "x y"
    assert wenheng.mbr(["", "", "", "a b", "a b", "a b", "a"], "wer") == "a b"
    assert wenheng.mbr([" ", ""]) == " "


@pytest.mark.parametrize(
    ("candidates", "message"),
    [([], "no candidates"), ("one text", "single string"), (["a", None], r"candidates\[1\]")],
)
def test_bad_candidates_are_refused(candidates, message):
    with pytest.raises(wenheng.InputError, match=message):
        wenheng.mbr(candidates)


def test_a_metric_without_a_matrix_is_refused():
    with pytest.raises(wenheng.OptionError, match="pairwise"):
        wenheng.mbr(["a"], lambda hypothesis, reference: 1.0)
