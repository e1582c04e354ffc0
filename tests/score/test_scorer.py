import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given

import wenheng
from tests.strategies import corpora, texts
from wenheng import BLEU, ROUGE, InputError, Scorer, evaluate
from wenheng.core import parallel
from wenheng.score import corpus as corpus_module

METRICS = "bleu chrf chrf++ ter rouge1 rouge2 rougeL rougeLsum rougeW rougeS rougeSU".split()
METRICS += "deltableu cer wer exact f1".split()
HYPS = ["the cat sat on the mat", "a dog barked at the moon tonight"]
REFS = ["the cat is on the mat", "the dog barked at the moon"]


@given(corpora(texts))
def test_metrics_score_the_same_together_as_alone(corpus):
    together = evaluate(*corpus, METRICS)
    assert list(together) == METRICS
    assert together == {name: evaluate(*corpus, name)[name] for name in METRICS}


@given(corpora(texts))
def test_systems_score_the_same_together_as_alone(corpus):
    hyps, refs = corpus
    systems = {"one": hyps, "other": hyps[::-1], "copy": [entry[0] for entry in refs]}
    scorer = Scorer(METRICS)
    assert scorer.systems(systems, refs) == {n: scorer.corpus(h, refs) for n, h in systems.items()}


@given(corpora(texts))
def test_a_signature_reproduces_its_score(corpus):
    for score in evaluate(*corpus, METRICS).values():
        (again,) = evaluate(*corpus, score.signature).values()
        assert (again, again.signature) == (score, score.signature)


def test_a_reused_scorer_forgets_earlier_pairs():
    scorer = Scorer(METRICS)
    pairs = [
        ("a b c " * 30, "c b a " * 25),
        ("今天很好", ["今天不好", "很好"]),
        ("", "x"),
        ("x y", "x"),
    ]
    for pair in pairs * 2:
        fresh = Scorer(METRICS).segments([pair[0]], [pair[1]])
        for name, score in scorer.sentence(*pair).items():
            assert score.to_dict() == fresh[name][0].to_dict()


def random_corpus(size):
    generator = random.Random(0)
    sides = [
        [generator.choices("abcdefg", k=generator.randrange(12)) for _ in range(size)] for _ in "hr"
    ]
    return [list(map(" ".join, side)) for side in sides]


def test_threads_and_batch_sizes_change_no_digit(monkeypatch):
    corpus = random_corpus(60)
    expected = evaluate(*corpus, METRICS, threads=1)
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_THREADS", -1)
    monkeypatch.setattr(corpus_module, "MOST_BATCH_SEGMENTS", 7)
    assert evaluate(*corpus, METRICS, threads=3) == expected
    corpus[0][45] = None
    with pytest.raises(InputError, match="index 45: the hypothesis is None"):
        evaluate(*corpus, METRICS, threads=3)


@pytest.mark.compiled
def test_one_metric_serves_many_threads():
    hyps, refs = ([text * 300 for text in side] for side in random_corpus(200))
    metric = ROUGE("L")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(metric.sentence, hyps, refs)) == metric.segments(hyps, refs)


@pytest.mark.parametrize(
    "column",
    [
        tuple,
        iter,
        np.array,
        lambda values: list(np.array(values)),
        lambda values: pd.Series(values, index=[7, 3]),
        pl.Series,
        pa.array,
        lambda values: pa.chunked_array([values[:1], values[1:]]),
    ],
)
def test_any_column_works_with_one_reference_or_several(column):
    for refs in (REFS, [[REFS[0], "a cat sat"], [REFS[1], "dogs bark"]]):
        assert evaluate(column(HYPS), column(refs), METRICS) == evaluate(HYPS, refs, METRICS)


def test_tokens_and_ids_score_as_their_text_does():
    names = ["bleu", "rouge2", "rougeL", "ter", "wer"]
    expected = evaluate(HYPS, REFS, names)
    tokens = [[text.split() for text in side] for side in (HYPS, REFS)]
    assert evaluate(*tokens, names, pretokenized=True) == expected
    vocabulary = {}
    ids = [
        [np.array([vocabulary.setdefault(t, len(vocabulary) << 40) for t in text]) for text in side]
        for side in tokens
    ]
    assert evaluate(*ids, names, pretokenized=True) == expected
    assert evaluate(ids[0], [[ref, ref] for ref in ids[1]], names, pretokenized=True) == expected


def test_a_matrix_of_ids_has_a_segment_a_line():
    metric = ROUGE(1, pretokenized=True)
    assert metric.segments(np.array([[0, 1], [2, 3]]), np.array([[0, 64], [3, 2]])) == [0.5, 1]
    assert metric.sentence(np.array([0, 1]), np.array([[5, 6], [1, 0]])) == 1


def test_given_tokens_keep_their_spaces_and_case():
    metric = ROUGE(1, pretokenized=True)
    assert metric.sentence(["New York", "a"], ["New", "York", "A"]) == 0


@pytest.mark.parametrize(
    ("hyps", "refs", "message"),
    [
        ("a b", ["a b"], "hypotheses is a single string"),
        (["a", "b"], "ab", "references is a single string"),
        (["a", "b", "c"], [["a", "b", "c"]], "3 entries but references has 1"),
        (["a", None], ["a", "b"], "index 1: the hypothesis is None"),
        (["a", "b"], ["a", ["b", math.nan]], "index 1: a reference is NaN"),
        (["a", "b"], pd.Series(["a", None]), "index 1: a reference is (None|NaN)"),
        (["a"], [[]], "index 0: its list of references is empty"),
        ([["a", "b"]], [["a", "b"]], "set pretokenized=True"),
        ([b"a"], ["a"], "of type bytes"),
        (["a"], [{"text": "a"}], "of type dict"),
        (["a"], [np.array(5)], "a reference is 5"),
        ([], [], "nothing to score"),
        (["a"], None, "references is None"),
        ({"a"}, ["a"], "is a set"),
        (pd.DataFrame({"a": ["x"]}), ["a"], "is a DataFrame"),
    ],
)
def test_bad_input_is_named(hyps, refs, message):
    with pytest.raises(InputError, match=message):
        evaluate(hyps, refs)


@pytest.mark.parametrize(
    ("hyp", "ref", "message"),
    [
        ("a b", ["a", "b"], "needs a list of tokens"),
        ([1, 2], [1, -100], "-100 is not a token id"),
        ([1, 2], ["a", "b"], "ids are mixed with string tokens"),
        ([1.0], [1], "neither a token nor a token id"),
        (["a", None], ["a"], "None is neither"),
    ],
)
def test_bad_tokens_are_named(hyp, ref, message):
    with pytest.raises(InputError, match=message):
        BLEU(pretokenized=True).corpus([hyp], [ref])


def test_a_metric_asked_twice_is_keyed_with_its_options():
    scores = evaluate(HYPS, REFS, ["BLEU", "bleu:tokenize=char", "rougel:stem=true"])
    assert list(scores) == ["bleu", "bleu:tokenize=char", "rougeL"]
    assert scores["ROUGEL"] is scores["rougel:stem=true"]
    with pytest.raises(KeyError, match="No score for bleu:lowercase=true"):
        scores["bleu:lowercase=true"]


def test_a_function_is_a_metric():
    def extra_words(hypothesis, reference):
        return len(hypothesis.split()) - len(reference.split())

    refs = [REFS[0], [REFS[1], "dogs bark"]]
    assert evaluate(HYPS, refs, ["bleu", extra_words])["extra_words"] == 2.5
    assert wenheng.CustomMetric(extra_words, lower_is_better=True).segments(HYPS, refs) == [0, 1]
    with pytest.raises(InputError, match="index 0: lambda returned nan"):
        evaluate(HYPS, REFS, lambda hypothesis, reference: math.nan)


def test_scores_and_used_metrics_can_be_pickled():
    metric = BLEU(lowercase=True)
    score = metric.sentence(HYPS[0], REFS[0])
    metric_copy, score_copy = pickle.loads(pickle.dumps((metric, score)))
    assert (
        metric_copy.sentence(HYPS[0], REFS[0]).to_dict() == score_copy.to_dict() == score.to_dict()
    )
