import pickle

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.cider.cider_scorer import CiderScorer

import wenheng
from tests.score.test_real_data import summaries, translations
from tests.strategies import corpora, texts, words
from wenheng import Accumulator, CIDEr, InputError, OptionError

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
REFS = ["今天天气不好", "我们中午见面", "他喜欢喝绿茶"]


def coco(hyps, refs, sigma=6.0):
    scorer = CiderScorer(sigma=sigma)
    for pair in zip(hyps, refs, strict=True):
        scorer += pair
    return scorer.compute_score()[1].tolist()


def several(text):
    """With one more segment, as a single one has no weights."""
    return corpora(text).map(lambda corpus: ([*corpus[0], "a b"], [*corpus[1], ["a b c"]]))


@given(several(words(20, ["a", "b", "c", "A", "好", "a-long-token"]) | texts), st.floats(0.5, 20))
def test_equals_pycocoevalcap(corpus, sigma):
    hyps, refs = corpus
    expected = pytest.approx(coco(hyps, refs, sigma), abs=1e-9)
    assert CIDEr(tokenize="none", sigma=sigma).segments(hyps, refs) == expected
    numbers = {}
    for split in (str.split, lambda s: [numbers.setdefault(t, len(numbers)) for t in s.split()]):
        tokens = list(map(split, hyps)), [list(map(split, entry)) for entry in refs]
        assert CIDEr(pretokenized=True, sigma=sigma).segments(*tokens) == expected


@pytest.mark.compiled
@pytest.mark.parametrize("name", ["zh-en", "en-zh", "dialogsum/*", "lcsts-human/*"])
def test_defaults_equal_pycocoevalcap_on_real_outputs(data, name):
    if "/" in name:
        hyps, refs = summaries(data, name)
    else:
        hyps, _, refs = next(translations(data, name))

    def spaced(text):
        return " ".join(
            regex.findall(
                rf"[{UNSPACED}]|[[\p{{L}}\p{{N}}]--[{UNSPACED}]]+", text.lower(), regex.V1
            )
        )

    expected = coco(list(map(spaced, hyps)), [list(map(spaced, entry)) for entry in refs])
    assert CIDEr().segments(hyps, refs) == pytest.approx(expected, abs=1e-9)


def test_chinese_is_scored_by_character_and_english_without_case_or_punctuation():
    hyps = ["今天天气很好。", "我们中午见面", "A cat"]
    expected = coco(
        ["今 天 天 气 很 好", "我 们 中 午 见 面", "a cat"], [[" ".join(r)] for r in REFS]
    )
    assert CIDEr().segments(hyps, REFS) == pytest.approx(expected)
    assert 3 < expected[0] < expected[1] == pytest.approx(10)
    assert CIDEr().corpus(["A cat sat down.", "x"], ["a cat sat down", "y"]) == pytest.approx(5)


def test_one_segment_needs_weights_from_a_corpus():
    with pytest.raises(InputError, match=r"CIDEr\(\).fit\(refs\)"):
        CIDEr().sentence("今天天气很好", REFS[0])
    score = CIDEr().fit(REFS).sentence("今天天气很好", REFS[0])
    assert score == CIDEr().segments(["今天天气很好", "", ""], REFS)[0]
    assert "|idf=fitted-3-" in score.signature
    with pytest.raises(OptionError, match="does not hold fitted weights"):
        Accumulator([score.signature])


def test_a_fit_is_signed_by_its_references_in_any_order():
    refs = ["a dog", "a cat", "the cat"]
    parts = [Accumulator([CIDEr().fit(r)]) for r in (refs, refs[::-1], ["a dog", "a cat", "a"])]
    for part in parts:
        part.update(["a dog"], ["a dog"])
    first, reordered, other = (part.compute()["cider"].signature for part in parts)
    assert first == reordered != other
    assert parts[0].merge(parts[1]).segments == 2
    with pytest.raises(OptionError, match="Cannot merge"):
        parts[0].merge(parts[2])
    with pytest.raises(OptionError, match="Cannot merge"):
        Accumulator.combine(parts)


@given(several(words(8)))
def test_a_fitted_metric_survives_pickling_and_fills_a_matrix(corpus):
    hyps, refs = corpus
    fitted = CIDEr().fit(refs)
    copy = pickle.loads(pickle.dumps(fitted))
    assert copy.segments(hyps, refs) == CIDEr().segments(hyps, refs)
    firsts = [entry[0] for entry in refs]
    expected = [[fitted.sentence(hyp, ref) for ref in firsts] for hyp in hyps]
    assert copy.pairwise(hyps, firsts).tolist() == expected


@pytest.mark.compiled
def test_batches_threads_and_other_metrics_change_nothing():
    hyps = [f"Cats {i % 7} run {i % 11} fast {i % 13}" for i in range(9000)]
    refs = [f"cats {i % 7} run {i % 5} fast {i % 13}" for i in range(9000)]
    alone = CIDEr().corpus(hyps, refs, threads=1)
    assert (
        wenheng.evaluate(hyps, refs, ["rouge2:stem", "cider", "rouge3"], threads=3)["cider"]
        == alone
    )
    assert alone == pytest.approx(sum(coco([h.lower() for h in hyps], [[r] for r in refs])) / 9000)


def test_a_faulty_reference_is_placed():
    with pytest.raises(InputError, match=r"2.*a reference is None"):
        CIDEr().fit(["a", "b", None])
