import random

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.strategies import corpora, streams, texts, words
from wenheng import TER

OPTIONS = ("normalized", "no_punct", "asian_support", "case_sensitive")


def assert_same_edits(hyp, ref):
    assert TER().sentence(hyp, ref).details["edits"] == sacrebleu.sentence_ter(hyp, [ref]).num_edits


@given(corpora(texts), st.fixed_dictionaries(dict.fromkeys(OPTIONS, st.booleans())))
def test_options_equal_sacrebleus(corpus, options):
    hyps, refs = corpus
    peer = sacrebleu.TER(**options).corpus_score(hyps, streams(refs))
    score = TER(**options).corpus(hyps, refs)
    assert score == pytest.approx(peer.score, abs=1e-9)
    assert score.details["reference_length"] == pytest.approx(peer.ref_length)


@given(words(14), words(14))
def test_shifts_equal_sacrebleus(hyp, ref):
    assert_same_edits(hyp, ref)


@pytest.mark.compiled
@settings(max_examples=40)
@given(
    words(70, "abcdefghijklmnopqrstuvwxyz"), words(160, "abcdefghijklmnopqrstuvwxyz"), st.booleans()
)
def test_the_band_and_the_limit_on_candidates_equal_sacrebleus(one, other, swap):
    assert_same_edits(*((other, one) if swap else (one, other)))


@pytest.mark.parametrize("length", [1, 2, 3])
def test_the_band_widens_for_a_very_short_hypothesis(length):
    ref = [f"w{i}" for i in range(170)]
    assert_same_edits(" ".join(ref[5:170:60][:length]), " ".join(ref))


@pytest.mark.compiled
def test_a_document_too_long_for_the_bound_equals_sacrebleu():
    generator = random.Random(1)
    ref = [f"w{generator.randrange(5000)}" for _ in range(1600)]
    hyp = ref[:100] + ref[103:110] + ref[100:103] + ref[110:900] + ref[905:]
    assert_same_edits(" ".join(hyp), " ".join(ref))


def test_references_are_tokenised_twice_as_in_sacrebleu():
    assert TER(normalized=True).sentence("it is john's.", "it is john's.") == 40


@pytest.mark.parametrize("options", [{}, {"asian_support": True}, {"normalized": True}])
def test_chinese_is_split_into_characters(options):
    assert TER(**options).sentence("今天天气很好", "今天天气不好") == pytest.approx(100 / 6)


def test_sacrebleus_unsplit_chinese_is_there_on_request():
    assert TER(normalized=False, asian_support=True).sentence("今天天气很好", "今天天气不好") == 100


def test_kana_and_thai_are_split_too():
    assert TER().sentence("ありがとう", "ありがとね") == 20
    assert TER().sentence("มานะ", "มานา") == 25
