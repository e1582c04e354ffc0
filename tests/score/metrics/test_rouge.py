import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import wenheng
from tests import perl_rouge
from tests.strategies import ascii_texts, corpora, texts, words
from wenheng import ROUGE

TYPES = ["rouge1", "rouge2", "rouge3", "rouge9", "rougeL", "rougeLsum"]


def prf(score):
    return score.details["precision"], score.details["recall"], score.score


def assert_equals_rouge_score(hyps, refs, stem=False, options=""):
    peer = RougeScorer(TYPES, use_stemmer=stem)
    expected = [peer.score_multi(entry, hyp) for hyp, entry in zip(hyps, refs, strict=True)]
    scorer = wenheng.Scorer([f"{name}:stem={stem}{options}" for name in TYPES])
    corpus = scorer.corpus(hyps, refs)
    for name, scores in scorer.segments(hyps, refs).items():
        for score, pair in zip(scores, expected, strict=True):
            assert prf(score) == pytest.approx(tuple(pair[name]), abs=1e-9)
        mean = sum(pair[name].fmeasure for pair in expected) / len(hyps)
        assert corpus[name] == pytest.approx(mean, abs=1e-9)


@given(corpora(ascii_texts), st.booleans())
def test_the_default_equals_rouge_score_on_ascii(corpus, stem):
    assert_equals_rouge_score(*corpus, stem)


@given(corpora(texts), st.booleans())
def test_the_ascii_tokeniser_equals_rouge_score_on_any_text(corpus, stem):
    assert_equals_rouge_score(*corpus, stem, ",tokenize=ascii")


@given(corpora(st.lists(words(80), min_size=1, max_size=3).map("\n".join), most_references=1))
def test_sentences_longer_than_a_machine_word_equal_rouge_score(corpus):
    assert_equals_rouge_score(*corpus)


def test_textbook_pair():
    scores = wenheng.evaluate(
        ["the cat lay on the mat"],
        ["the cat sat on the mat"],
        ["rouge1", "rouge2", "rougeL", "rougeS", "rougeSU", "rougeSU:follow=script"],
    )
    assert list(scores.values()) == pytest.approx([5 / 6, 3 / 5, 5 / 6, 10 / 15, 15 / 21, 14 / 20])


def test_a_reversed_sentence_has_no_skip_bigrams_but_has_unigrams():
    assert ROUGE("S").sentence("d c b a", "a b c d") == 0
    assert ROUGE("SU").sentence("d c b a", "a b c d") == pytest.approx(4 / 10)


@pytest.mark.parametrize(("hyp", "weighted_lcs"), [("A B C D H I K", 16), ("A H B K C I D", 4)])
def test_weighted_lcs_rewards_runs(hyp, weighted_lcs):
    recall = ROUGE("W", weight=2).sentence(hyp, "A B C D E F G").details["recall"]
    assert (7 * recall) ** 2 == pytest.approx(weighted_lcs)


def test_a_copy_has_rouge_w_1_except_in_the_script():
    text = "red kites fly high"
    assert ROUGE("W").sentence(text, text) == pytest.approx(1)
    assert round(ROUGE("W", follow="script").sentence(text, text).details["recall"], 5) == 0.75786


@given(words(20, fewest=1), words(20, fewest=1), st.sampled_from([1, 1.2, 2]))
def test_rouge_w_equals_the_papers_table(hyp, ref, weight):
    x, y = ref.split(), hyp.split()
    table = {}
    for i, a in enumerate(x):
        for j, b in enumerate(y):
            value, run = table.get((i - 1, j - 1), (0, 0))
            best = max(table.get((i - 1, j), (0,))[0], table.get((i, j - 1), (0,))[0])
            table[i, j] = (
                (value + (run + 1) ** weight - run**weight, run + 1) if a == b else (best, 0)
            )
    length = table[len(x) - 1, len(y) - 1][0] ** (1 / weight)
    score = ROUGE("W", weight=weight).sentence(hyp, ref)
    assert prf(score)[:2] == pytest.approx((length / len(y), length / len(x)))


@given(words(20), words(20), st.integers(-1, 5), st.booleans())
def test_skip_bigrams_equal_a_count_of_all_pairs(hyp, ref, skip, unigrams):
    def units(text):
        pairs = combinations(enumerate(text.split()), 2)
        near = [(a, b) for (i, a), (j, b) in pairs if skip < 0 or j - i - 1 <= skip]
        return Counter(near + (text.split() if unigrams else []))

    hits = (units(hyp) & units(ref)).total()
    expected = [hits / max(units(text).total(), 1) for text in (hyp, ref)]
    score = ROUGE("SU" if unigrams else "S", skip=skip).sentence(hyp, ref)
    assert prf(score)[:2] == pytest.approx(expected)


@pytest.mark.skipif(not perl_rouge.is_available(), reason="needs Perl with XML::DOM")
@pytest.mark.parametrize(("references", "flag"), [("auto", "A"), ("recall", "B")])
@pytest.mark.parametrize(
    ("variant", "options", "flags"),
    [
        ("W", {}, ["-w", "1.2"]),
        ("W", {"weight": 2}, ["-w", "2"]),
        ("S", {}, ["-2", "-1"]),
        ("S", {"skip": 0}, ["-2", "0"]),
        ("SU", {"skip": 4}, ["-2", "4", "-u"]),
    ],
)
def test_following_the_script_equals_it(tmp_path, variant, options, flags, references, flag):
    generator = random.Random(5)

    def summary():
        sizes = generator.choices(range(2, 12), k=generator.randint(1, 3))
        return "\n".join(" ".join(generator.choices("abcdefg", k=size)) for size in sizes)

    hyps = [summary() for _ in range(40)]
    refs = [[summary() for _ in range(generator.randint(1, 3))] for _ in hyps]
    job = perl_rouge.write_job(tmp_path, hyps, refs)
    expected = perl_rouge.run(job, variant, "-x", "-f", flag, *flags)
    metric = ROUGE(variant, follow="script", references=references, **options)
    for score, values in zip(metric.segments(hyps, refs), expected, strict=True):
        assert prf(score) == pytest.approx(values, abs=2e-5)


@pytest.mark.parametrize(("references", "recall"), [("pooled", 0.625), ("recall", 1), ("best", 1)])
def test_ways_to_use_several_references(references, recall):
    score = ROUGE(1, references=references).sentence("a b c", ["a b", "a b c d e f"])
    assert score.details["recall"] == recall


@pytest.mark.parametrize(
    ("hyp", "ref", "expected"),
    [
        ("今天天气很好", "今天天气不好", 5 / 6),
        ("用GPT4写诗。", "用 gpt4 写歌", 3 / 4),
        ("किताब", "किताब", 1),
        ("किताब", "कताब", 0),
        ("Möller", "Müller", 0),
        ("Привет, МИР", "привет мир", 1),
        ("ありがとう", "ありがとね", 4 / 5),
        ("กินข้าว", "กินขาว", 4 / 5),
        ("می\u200cروم", "می روم", 0),
        ("𠀀𠀁", "𠀀𠀂", 1 / 2),
    ],
)
def test_the_default_keeps_every_script(hyp, ref, expected):
    assert ROUGE(1).sentence(hyp, ref) == pytest.approx(expected)


def test_the_corpus_score_is_the_plain_mean():
    refs = ["a b c d"] * 3
    assert ROUGE(1).corpus(["a b c d", "a b x y", "a x y z"], refs) == pytest.approx(7 / 12)


@pytest.mark.parametrize(
    ("between", "options", "expected"),
    [
        ("\n", {}, 1),
        (" ", {}, 0.5),
        (" ", {"sentences": "punct"}, 1),
        (" <n> ", {"sentences": "<n>"}, 1),
        ("\\n", {"sentences": "\\n"}, 1),
        ("\n", {"tokenize": str.split}, 1),
        ("\n", {"tokenize": "13a"}, 1),
    ],
)
def test_lsum_finds_sentences_as_told(between, options, expected):
    sentences = ["cats purr.", "dogs bark."]
    score = ROUGE("Lsum", **options).sentence(
        between.join(sentences), between.join(sentences[::-1])
    )
    assert score == expected


def test_lsum_splits_chinese_at_its_full_stops_by_default():
    pair = ("猫在叫。狗很好！", "狗很好！猫在叫。")
    assert (ROUGE("L").sentence(*pair), ROUGE("Lsum").sentence(*pair)) == (0.5, 1)


def test_lsum_of_tokens_splits_at_a_line_feed_token():
    hyp, ref = ["a", "b", "\n", "c", "d"], ["c", "d", "\n", "a", "b"]
    assert ROUGE("Lsum", pretokenized=True).sentence(hyp, ref) == 1


def test_stemming_is_nltks():
    assert ROUGE(1, stem=True).sentence("dying days", "die day") == 1


def test_a_pair_too_long_for_a_quadratic_measure_is_refused():
    text = "a b " * 80_000
    with pytest.raises(wenheng.InputError, match="index 0: texts of 160,000 and 160,000 tokens"):
        ROUGE("W").corpus([text], [text])
