import math
from collections import Counter

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import wenheng
from tests.strategies import corpora, streams, texts, words
from wenheng import BLEU, DeltaBLEU


def exactly(value):
    return pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("tokenize", ["13a", "zh", "intl", "char", "none"])
@given(corpus=corpora(texts), lowercase=st.booleans())
def test_counts_equal_sacrebleus_under_every_tokeniser(tokenize, corpus, lowercase):
    hyps, refs = corpus
    peer = sacrebleu.BLEU(tokenize=tokenize, lowercase=lowercase).corpus_score(hyps, streams(refs))
    score = BLEU(tokenize=tokenize, lowercase=lowercase).corpus(hyps, refs)
    assert score == exactly(peer.score)
    details = score.details
    assert (details["matches"], details["totals"]) == (peer.counts, peer.totals)
    assert (details["hypothesis_length"], details["reference_length"]) == (
        peer.sys_len,
        peer.ref_len,
    )


@given(
    corpora(words(9)),
    st.sampled_from(
        [("exp", None), ("none", None), ("floor", None), ("floor", 0.3), ("add-k", None),
         ("add-k", 0.5), ("add-k", 0), ("floor", 0)]
    ),
    st.integers(1, 8),
    st.booleans(),
)  # fmt: skip
def test_smoothing_and_orders_equal_sacrebleus(corpus, smoothing, order, effective_order):
    hyps, refs = corpus
    options = {"smooth_method": smoothing[0], "smooth_value": smoothing[1]}
    options |= {"max_ngram_order": order, "effective_order": effective_order}
    peer = sacrebleu.BLEU(**options).corpus_score(hyps, streams(refs))
    score = BLEU(**options).corpus(hyps, refs)
    assert score == exactly(peer.score)
    assert score.details["precisions"] == exactly(peer.precisions)


@given(corpora(words(9)))
def test_segments_and_single_pairs_equal_sentence_bleu(corpus):
    expected = [sacrebleu.sentence_bleu(*pair).score for pair in zip(*corpus, strict=True)]
    assert BLEU().segments(*corpus) == exactly(expected)
    assert list(map(BLEU().sentence, *corpus)) == exactly(expected)


def test_textbook_precisions():
    score = BLEU(max_ngram_order=2).sentence("the cat sat on the mat", "the cat is on the mat")
    assert score.details["precisions"] == exactly([500 / 6, 60])
    assert round(score, 2) == 70.71


@pytest.mark.parametrize("weights", [(0.7, 0.3), (1, 0), (0.33, 0.33, 0.33), (0.5, 0.5, 0, 0)])
def test_custom_weights_are_the_exponents_of_the_precisions(weights):
    precisions = [5 / 6, 3 / 5, 1 / 4, 1]
    expected = 100 * math.prod(p**w for p, w in zip(precisions, weights, strict=False))
    metric = BLEU(weights=weights, smooth_method="none")
    assert metric.corpus(["the cat sat on the mat"], ["the cat is on the mat"]) == exactly(expected)


def test_short_text_scores_0_as_a_corpus_and_says_why():
    score = BLEU().corpus(["good night"], ["good night"])
    assert score == 0
    assert "no hypothesis has 3 tokens" in score.details["note"]
    assert BLEU().sentence("good night", "good night") == exactly(100)


@pytest.mark.parametrize(("second", "expected"), [("x y z w", 53.417), ("", 36.788)])
def test_a_wrong_or_empty_hypothesis_is_scored(second, expected):
    refs = [["we met at noon today"], ["rain fell all night long"]]
    assert round(BLEU().corpus(["we met at noon today", second], refs), 3) == expected


def test_the_closest_reference_length_counts_not_the_shortest():
    refs = [["bridge closed", "the old bridge was closed today"]]
    assert round(BLEU().corpus(["the old bridge was closed"], refs), 3) == 81.873


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("tokenize", "hyp", "ref"),
    [
        (
            "ja-mecab",
            " 今日は雨が降ったので、家で本を読んだ。",
            "今日は雨なので、家で本を読みました。",
        ),
        (
            "ko-mecab",
            "오늘은 비가 와서 집에서 책을 읽었다.",
            "오늘은 비가 와서 집에서 책을 봤습니다.",
        ),
    ],
)
def test_mecab_equals_sacrebleus(tokenize, hyp, ref):
    expected = sacrebleu.corpus_bleu([hyp], [[ref]], tokenize=tokenize).score
    score = BLEU(tokenize=tokenize).corpus([hyp], [ref])
    assert 0 < score == exactly(expected)
    assert "|mecab=" in score.signature


RATED = ["the soup is very hot today", "this soup is too hot", "the tea is very cold"]


def test_delta_bleu_worked_examples():
    weights = [[0.8, 0.5, -0.6]]
    assert DeltaBLEU().corpus(["the soup is very hot"], [RATED], ref_weights=weights) == exactly(
        100
    )
    score = DeltaBLEU().corpus(["the soup is very cold"], [RATED], ref_weights=weights)
    assert score == exactly(52.534990917744)
    assert score.details["matches"] == exactly([2.6, 1.8, 1.0, 0.8])
    assert score.details["totals"] == exactly([4.0, 3.2, 2.4, 1.6])


@given(corpora(words(9)), st.randoms(use_true_random=True))
def test_delta_bleu_equals_its_definition(corpus, generator):
    hyps, refs = corpus
    weights = [[0.6] + [generator.uniform(-1, 1) for _ in entry[1:]] for entry in refs]

    def ngrams(text, n):
        tokens = text.split()
        return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))

    matches, totals = [0] * 4, [0] * 4
    for hyp, entry, rating in zip(hyps, refs, weights, strict=True):
        for n in range(4):
            counts = [ngrams(ref, n + 1) for ref in entry]
            for gram, count in ngrams(hyp, n + 1).items():
                earned = [w for w, held in zip(rating, counts, strict=True) if gram in held]
                matches[n] += max(earned, default=0) * min(count, max(c[gram] for c in counts))
                totals[n] += max(rating) * count
    details = DeltaBLEU().corpus(hyps, refs, ref_weights=weights).details
    assert details["matches"] == exactly([max(m, 0) for m in matches])
    assert details["totals"] == exactly(totals)


@given(corpora(words(9)))
def test_delta_bleu_without_ratings_is_bleu(corpus):
    assert DeltaBLEU().corpus(*corpus) == exactly(BLEU().corpus(*corpus))


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([0, -1, 0], "no reference has a weight above 0"),
        ([1, 2, 0], "2 is not a number from -1 to 1"),
        ([1, math.nan, 0], "nan is not a number"),
        ([1, 1], "3 references but 2 weights"),
    ],
)
def test_delta_bleu_refuses_bad_ratings(weights, message):
    with pytest.raises(wenheng.InputError, match=f"index 1: .*{message}"):
        DeltaBLEU().corpus(["a", "b"], ["a", RATED], ref_weights=[1, weights])
