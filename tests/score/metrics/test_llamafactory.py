import json
import pickle
from pathlib import Path
from statistics import fmean

import jieba
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
from rouge_chinese import Rouge

import wenheng
from wenheng.score.presets import find_preset

EXAMPLE = Path(__file__).parents[3] / "examples/llamafactory/generated_predictions.jsonl"
PRESET = find_preset("llamafactory")
SCORER = wenheng.Scorer(PRESET.metrics, keep_think=PRESET.keep_think)
PIECES = [
    *"今天气很好。！？?”’，….  \n\n\r\t\u3000aB1-%😀",
    "天气",
    "......",
    "北京大学",
    "3.5",
    "</think>",
]
texts = st.lists(st.sampled_from(PIECES), max_size=24).map("".join)


def expected(hypothesis, reference):
    """The three libraries, called as LLaMA-Factory 0.9.5 calls them."""
    smooth = SmoothingFunction().method3
    shares = {"bleu-4": sentence_bleu([[*reference]], [*hypothesis], smoothing_function=smooth)}
    words = [" ".join(jieba.cut(text)) for text in (hypothesis, reference)]
    [rouge] = Rouge().get_scores(*words) if all(map(str.split, words)) else [None]
    for key in ("rouge-1", "rouge-2", "rouge-l"):
        shares[key] = rouge[key]["f"] if rouge else 0.0
    return {key: round(share * 100, 4) for key, share in shares.items()}


def check_corpus(hyps, refs, scores):
    wanted = list(map(expected, hyps, refs))
    means = {key: fmean(row[key] for row in wanted) for key in wanted[0]}
    assert scores == pytest.approx(means, abs=1e-10)
    return wanted


@given(texts, texts)
@example("好。\n\n很好", "好。\n\n不好")  # a blank sentence is a word
@example("等........啊", "等......啊")  # six dots end a sentence, even inside a word
@example("好", "好")  # orders that the text is too short for are smoothed, not skipped
@example(" \n", " \n")
@example("", "好")
def test_a_segment_equals_the_real_libraries_to_the_last_digit(hypothesis, reference):
    assert SCORER.sentence(hypothesis, reference) == expected(hypothesis, reference)


@pytest.mark.compiled
def test_real_translations_equal_the_real_libraries(data):
    hyps, refs = (
        (data / "wmt23/en-zh" / name).read_text(encoding="utf-8").splitlines()[:500]
        for name in ("systems/GPT4-5shot.txt", "ref.txt")
    )
    wanted = check_corpus(hyps, refs, SCORER.corpus(hyps, refs))
    assert SCORER.segments(hyps, refs) == {key: [row[key] for row in wanted] for key in wanted[0]}


def test_repeats_count_once_unlike_in_our_rouge():
    pair = ("猫 猫 猫 猫", "猫")
    assert SCORER.sentence(*pair)["rouge-1"] == 100
    assert wenheng.ROUGE(1).sentence(*pair) == pytest.approx(0.4)


def test_a_signature_reads_back_as_the_same_metric():
    pair = (["今天天气很好，很好。"], ["今天天气不好。"])
    for key, score in pickle.loads(pickle.dumps(SCORER)).corpus(*pair).items():
        again = wenheng.evaluate(*pair, score.signature)[key]
        assert (again, again.signature) == (score, score.signature)
        assert ("|jieba=0.42.1|" in score.signature) == key.startswith("rouge")


def test_words_added_to_the_callers_jieba_change_nothing(monkeypatch):
    pair = ("蓝猫红狗", "蓝猫 红狗")
    before = SCORER.sentence(*pair)
    jieba.initialize()
    for prefix, frequency in (("蓝猫", 0), ("蓝猫红", 0), ("蓝猫红狗", 10**6)):
        monkeypatch.setitem(jieba.dt.FREQ, prefix, frequency)
    assert expected(*pair) != before
    assert SCORER.sentence(*pair) == before


def test_a_preset_is_named_as_people_write_it():
    assert find_preset("LLaMA-Factory") is PRESET
    with pytest.raises(wenheng.OptionError, match="Did you mean llamafactory"):
        find_preset("lamafactory")


@pytest.mark.compiled
def test_the_command_gives_the_four_numbers_of_a_predictions_file(cli):
    rows = [json.loads(line) for line in EXAMPLE.read_text(encoding="utf-8").splitlines()]
    rows.append({"prompt": "", "predict": "<think>\n想想\n</think>\n\n好的", "label": "好的\n"})
    Path("p.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    result = cli("score", "p.jsonl", "--preset", "llamafactory", "--ci", "--json")
    scores = json.loads(result.stdout)["systems"][0]["scores"]
    hyps, refs = ([row[key] for row in rows] for key in ("predict", "label"))
    check_corpus(hyps, refs, {score["metric"]: score["score"] for score in scores})
    assert all(score["ci"][0] < score["score"] < score["ci"][1] for score in scores)
