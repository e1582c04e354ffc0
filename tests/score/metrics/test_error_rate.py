import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import texts, words
from wenheng import CER, WER


def pairs(text):
    return st.lists(st.tuples(text, text), min_size=1, max_size=4).map(
        lambda rows: tuple(map(list, zip(*rows, strict=True)))
    )


@given(pairs(st.one_of(texts, words(200, "abc"))))
def test_equal_to_jiwer(corpus):
    hyps, refs = corpus
    assert CER().corpus(hyps, refs) == pytest.approx(jiwer.cer(refs, hyps), abs=1e-9)
    assert WER(tokenize="jiwer").corpus(hyps, refs) == pytest.approx(
        jiwer.wer(refs, hyps), abs=1e-9
    )
    spaced = [[" ".join(text.split()) for text in side] for side in (refs, hyps)]
    assert WER(tokenize="none").corpus(hyps, refs) == pytest.approx(jiwer.wer(*spaced), abs=1e-9)


@given(words(900, "abcdefghij"), st.integers(0, 12), st.randoms(use_true_random=True))
def test_long_texts_with_few_edits_equal_jiwer(ref, edits, generator):
    hyp = ref
    for _ in range(edits):
        at = generator.randint(0, len(hyp))
        hyp = hyp[:at] + "x" * generator.randint(0, 90) + hyp[at + generator.randint(0, 90) :]
    assert CER().sentence(hyp, ref) == pytest.approx(jiwer.cer(ref, hyp), abs=1e-9)


def test_any_white_space_separates_words():
    assert WER().sentence("red fox runs", "red\u00a0fox runs") == 0
    assert WER(tokenize="jiwer").sentence("red fox runs", "red\u00a0fox runs") == 1


def test_a_chinese_character_is_a_word_and_so_is_a_latin_word_among_them():
    assert WER().sentence("今天天气很好", "今天天气不好") == pytest.approx(1 / 6)
    assert WER().sentence("我用Python写，好", "我用 PyTorch 写，好") == pytest.approx(1 / 6)


def test_the_reference_with_the_lowest_rate_counts():
    score = WER().sentence("a b c", ["a b", "a b c d e"])
    assert score.details == {"edits": 2, "reference_length": 5}


def test_spaces_can_be_ignored():
    assert CER(ignore_spaces=True).sentence("今天 天气", "今天天气") == 0
