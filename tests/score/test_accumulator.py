import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wenheng
from wenheng import Accumulator

METRICS = ["bleu", "chrf", "ter", "rougeLsum", "wer"]
ENGLISH = (["the old bridge was shut", "it rained"], ["the old bridge was closed", "it rained."])
CHINESE = (["今天天气很好", "夜车十点出发"], ["今天天气不好", "夜班列车十点出发"])
BOTH = tuple(english + chinese for english, chinese in zip(ENGLISH, CHINESE, strict=True))

words = st.sampled_from(["the ", "cat ", "sat. ", "on ", "a ", "mat\n", "猫", "垫子。"])
texts = st.lists(words, max_size=8).map("".join)
hypotheses = texts | texts.map("<think>hm</think>{}".format)
pairs = st.tuples(hypotheses, texts | st.lists(texts, min_size=1, max_size=3))
batches = st.lists(st.lists(pairs, max_size=4), min_size=1, max_size=4).filter(any)


def columns(batch):
    return [pair[0] for pair in batch], [pair[1] for pair in batch]


def filled(*batches, metrics=METRICS, **options):
    accumulator = Accumulator(metrics, **options)
    for batch in batches:
        accumulator.update(*batch)
    return accumulator


def described(scores):
    return [score.to_dict() for score in scores.values()]


def signatures(scores):
    return [score.signature for score in scores.values()]


@given(batches)
def test_any_batching_equals_evaluate_to_the_last_digit(batches):
    accumulator = Accumulator(METRICS)
    for batch in batches:
        accumulator = pickle.loads(pickle.dumps(accumulator))
        accumulator.update(*columns(batch))
    whole = columns([pair for batch in batches for pair in batch])
    assert described(accumulator.compute()) == described(wenheng.evaluate(*whole, METRICS))
    assert accumulator.segments == len(whole[0])


@given(batches)
def test_combined_parts_equal_evaluate_whatever_each_chose(batches):
    scores = Accumulator.combine(filled(columns(batch)) for batch in batches).compute()
    wanted = wenheng.evaluate(*columns([pair for batch in batches for pair in batch]), METRICS)
    assert scores == pytest.approx(wanted, abs=1e-12)
    assert signatures(scores) == signatures(wanted)


def test_the_first_update_chooses_and_a_misleading_one_does_no_harm():
    accumulator = filled(ENGLISH)
    assert "tokenize=13a" in accumulator.compute()["bleu"].signature
    accumulator.update(*CHINESE)
    assert "tokenize=zh" in accumulator.compute()["bleu"].signature
    accumulator.reset()
    accumulator.update(*ENGLISH)
    assert accumulator.compute() == wenheng.evaluate(*ENGLISH, METRICS)


def test_a_late_script_that_was_not_counted_for_is_refused():
    japanese = (["きょうはいい天気です"], ["きょうはわるい天気です"])
    with pytest.raises(wenheng.InputError, match="call for bleu:tokenize=char"):
        filled(ENGLISH, japanese).compute()
    assert filled(japanese).compute() == wenheng.evaluate(*japanese, METRICS)


def test_references_with_think_tags_keep_the_blocks_or_come_too_late():
    plain, tagged = (["<think>a</think> b"], ["b"]), (["<think>a</think> c"], ["<think>a</think>"])
    whole = [first + second for first, second in zip(tagged, plain, strict=True)]
    assert described(filled(tagged, plain).compute()) == described(
        wenheng.evaluate(*whole, METRICS)
    )
    with pytest.raises(wenheng.InputError, match="keep_think=True"):
        filled(plain, tagged).compute()


def test_merge_adds_and_leaves_the_other_alone():
    other = filled(CHINESE)
    merged = Accumulator(METRICS).merge(other).merge(Accumulator(METRICS)).merge(other)
    merged.merge(merged)
    assert merged.segments == 8
    assert merged.compute() == pytest.approx(wenheng.evaluate(*(4 * c for c in CHINESE), METRICS))
    assert described(other.compute()) == described(wenheng.evaluate(*CHINESE, METRICS))


@pytest.mark.parametrize(
    "other",
    [
        lambda: filled(CHINESE, metrics="bleu"),
        lambda: filled(ENGLISH, metrics="bleu:lowercase=true"),
        lambda: filled(ENGLISH, metrics="bleu", keep_think=True),
        lambda: filled(metrics="chrf"),
    ],
)
def test_merge_refuses_different_signatures(other):
    accumulator = filled(ENGLISH, metrics="bleu")
    with pytest.raises(wenheng.OptionError, match="different signatures"):
        accumulator.merge(other())
    assert accumulator.segments == 2


def test_a_refused_batch_changes_nothing():
    accumulator = filled(ENGLISH)
    with pytest.raises(wenheng.InputError, match="index 1"):
        accumulator.update(["好", None], ["好", "好"])
    assert described(accumulator.compute()) == described(wenheng.evaluate(*ENGLISH, METRICS))


def test_nothing_seen_is_an_error_not_a_zero():
    with pytest.raises(wenheng.InputError, match="nothing to score"):
        filled(([], [])).compute()


def test_its_state_holds_no_text_and_does_not_grow():
    small, large = (pickle.dumps(filled(*[ENGLISH] * times)) for times in (1, 50))
    assert b"bridge" not in small
    assert len(large) == len(small)


def test_ids_weights_and_functions_work_as_in_evaluate():
    ids = ([[1, 2, 3, 4]], [[1, 2, 3, 5]])
    assert filled(ids, metrics="rouge1", pretokenized=True).compute()["rouge1"] == 0.75
    own = ["bleu", lambda hypothesis, reference: len(hypothesis)]
    assert filled(ENGLISH, CHINESE, metrics=own).compute() == wenheng.evaluate(*BOTH, own)
    accumulator = Accumulator("deltableu")
    rated = (["a b c d e"], [["a b c d x", "b c d e"]])
    accumulator.update(*rated, ref_weights=[[1, 0.5]])
    assert accumulator.compute() == wenheng.evaluate(*rated, "deltableu", ref_weights=[[1, 0.5]])


RANK = """
import wenheng

metrics, batches = argument
accumulator = wenheng.Accumulator(metrics)
for batch in batches:
    accumulator.update(*batch)
accumulator.compute(all_ranks=True)  # a second call must not count anything twice
scores = accumulator.compute(all_ranks=True)
try:
    wenheng.Accumulator("bleu" if rank else "chrf").compute(all_ranks=True)
except wenheng.OptionError as error:
    print(json.dumps([scores, [s.signature for s in scores.values()], str(error)]))
"""


@pytest.mark.compiled
def test_ranks_agree_though_one_saw_english_one_chinese_and_one_nothing(ranks):
    printed = ranks(RANK, [[METRICS, own] for own in ([], [ENGLISH], [CHINESE])])
    outputs = list(map(json.loads, printed))
    wanted = wenheng.evaluate(*BOTH, METRICS)
    scores, signed, refusal = outputs[0]
    assert outputs[0] == outputs[1] == outputs[2]
    assert scores == pytest.approx(wanted, abs=1e-12)
    assert signed == signatures(wanted)
    assert "different signatures" in refusal


@pytest.mark.compiled
def test_all_ranks_of_a_single_process_is_that_process():
    assert filled(CHINESE).compute(all_ranks=True) == wenheng.evaluate(*CHINESE, METRICS)
