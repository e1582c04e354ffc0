import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import corpora, streams, texts
from wenheng import CHRF

options = st.fixed_dictionaries(
    {},
    optional={
        "char_order": st.integers(1, 8),
        "word_order": st.integers(0, 3),
        "beta": st.integers(0, 3),
        "lowercase": st.booleans(),
        "whitespace": st.booleans(),
        "eps_smoothing": st.booleans(),
    },
)


@given(corpora(texts), st.one_of(st.just({"word_order": 2}), options))
def test_equals_sacrebleu(corpus, options):
    hyps, refs = corpus
    peer = sacrebleu.CHRF(**options)
    expected = peer.corpus_score(hyps, streams(refs)).score
    assert CHRF(**options).corpus(hyps, refs) == pytest.approx(expected, abs=1e-9)
    expected = [peer.sentence_score(*pair).score for pair in zip(hyps, refs, strict=True)]
    assert CHRF(**options).segments(hyps, refs) == pytest.approx(expected, abs=1e-9)


def test_a_word_sheds_one_mark_at_most():
    words_only = CHRF(char_order=0, word_order=1)
    assert words_only.sentence("(hi)", "(hi )") < words_only.sentence("(hi )", "( hi )") == 100
