import re

import pytest

from wenheng import BLEU, CHRF, ROUGE, TER, OptionError, evaluate
from wenheng.score.registry import parse_metric


@pytest.mark.parametrize(
    ("spec", "metric"),
    [
        ("BLEU:Tokenize=ZH", BLEU(tokenize="zh")),
        ("bleu: lowercase, smooth-method = Add-K", BLEU(lowercase=True, smooth_method="add-k")),
        ("bleu:weights=0.7,0.3,nfkc=yes", BLEU(weights=[0.7, 0.3], nfkc=True)),
        ("bleu:weights=0.7/0.3", BLEU(weights=(0.7, 0.3))),
        ("chrF++:beta=1", CHRF(word_order=2, beta=1)),
        ("ROUGE-L:stem=TRUE", ROUGE("L", stem=True)),
        ("rougesu:skip=4", ROUGE("rougeSU", skip=4)),
        ("rougeLsum:sentences=<N>", ROUGE("Lsum", sentences="<N>")),
        ("ter:normalized=auto", TER()),
    ],
)
def test_a_spec_names_a_metric_with_its_options(spec, metric):
    assert parse_metric(spec) == metric


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("blue", "Did you mean bleu?"),
        ("rouge", "Name a variant"),
        ("ROUGE-SU4", "Did you mean rougeSU:skip=4?"),
        ("bleu-2", "Did you mean bleu:max_ngram_order=2?"),
        ("rougeLsun", "Did you mean rougeLsum?"),
        ("bleu:tokenise=zh", "Did you mean tokenize?"),
        ("bleu:order=2", "Did you mean max_ngram_order?"),
        ("bleu:tokenize=jeiba", "Did you mean jieba?"),
        ("bleu:smooth_method=addk", "Did you mean add-k?"),
        ("bleu:max_ngram_order=four", "must be a whole number, not 'four'"),
        ("bleu:max_ngram_order=0", "must be from 1 to 100"),
        ("bleu:lowercase=maybe", "must be true or false"),
        ("bleu:weights=1/1", "add up to 1"),
        ("bleu:weights=0.5/0.5,max_ngram_order=3", "needs 3 weights"),
        ("bleu:smooth_value=1", "needs smooth_method"),
        ("chrf:beta=nan", "must be a number"),
        ("rougeL:skip=4", "skip is an option of rougeS, rougeSU, not of rougeL"),
        ("rougeLsum:sentences=newlines", "Did you mean newline?"),
    ],
)
def test_a_bad_spec_says_what_would_do(spec, message):
    with pytest.raises(OptionError, match=re.escape(message)):
        parse_metric(spec)


def test_a_string_is_not_taken_for_a_switch():
    with pytest.raises(OptionError, match="lowercase must be true or false"):
        BLEU(lowercase="false")


def test_a_mistyped_keyword_gets_the_nearest():
    with pytest.raises(OptionError, match="Did you mean tokenize"):
        BLEU(tokenise="zh")


@pytest.mark.parametrize("asked", ["ROUGE-L", "rouge_l:stem", "chrf:word_order=2"])
def test_a_score_is_found_by_the_name_that_asked_for_it(asked):
    scores = evaluate(["a b"], ["a c"], [asked, "ter"])
    assert scores[asked] is next(iter(scores.values()))


def test_a_signature_that_kept_think_blocks_keeps_them_again():
    pair = ["<think>hm</think>yes"], ["yes"]
    kept, stripped = (evaluate(*pair, "exact", keep_think=keep)["exact"] for keep in (True, False))
    assert evaluate(*pair, kept.signature)["exact"] == kept == 0
    with pytest.raises(OptionError, match="think=stripped"):
        evaluate(*pair, stripped.signature, keep_think=True)
