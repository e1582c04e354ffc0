import re
import sys

import pytest
import sacrebleu
from hypothesis import example, given
from hypothesis import strategies as st

from wenheng import BLEU, ROUGE, MissingExtraError, OptionError, evaluate
from wenheng.score.tokenizers import external

ENGLISH = "The committee met on Tuesday and approved the plan."
CHINESE = "委员会周二开会，批准了这项计划。"


@pytest.mark.parametrize(
    ("refs", "tokenize"),
    [
        ([ENGLISH], "13a"),
        (["The name 文衡 means a balance for weighing writing."], "13a"),
        ([ENGLISH] * 50 + [CHINESE], "13a"),
        (["위원회는 화요일에 계획을 승인했다."], "13a"),
        (["", "12"], "13a"),
        ([CHINESE], "zh"),
        (["我用Python和PyTorch训练"], "zh"),
        (["约翰・史密斯"], "zh"),
        ([ENGLISH] * 4 + [CHINESE], "zh"),
        (["委員会は火曜日に計画を承認した。"], "char"),
        (["คณะกรรมการอนุมัติแผน"], "char"),
        (["គណៈកម្មាធិការ"], "char"),
    ],
)
@pytest.mark.parametrize("hyp", [ENGLISH, CHINESE])
def test_the_references_alone_choose_the_tokeniser(refs, tokenize, hyp):
    assert BLEU().corpus([hyp] * len(refs), refs).signature.startswith(f"bleu:tokenize={tokenize},")


def test_chinese_is_right_by_default():
    scores = evaluate(["今天天气很好"], ["今天天气不好"], ["bleu", "ter", "wer", "rouge1", "f1"])
    assert list(scores.values()) == pytest.approx([53.728, 16.667, 1 / 6, 5 / 6, 5 / 6], abs=1e-3)


@pytest.mark.parametrize("metric", ["bleu", "chrf", "cer", "wer", "exact"])
@pytest.mark.parametrize(
    ("option", "hyp"),
    [("nfkc", "ａ ｂ c d ﬁ"), ("lowercase", "A b C d FI"), ("strip_punct", "a, b。 “c” d fi")],
)
def test_each_normalisation_undoes_its_difference_and_is_signed(metric, option, hyp):
    ref = "a b c d fi"
    perfect = evaluate([ref], [ref], metric)[metric]
    score = evaluate([hyp], [ref], f"{metric}:{option}=true")[metric]
    assert score == perfect != evaluate([hyp], [ref], metric)[metric]
    assert f"{option}=true" in score.signature


def test_jieba_finds_words():
    score = ROUGE(1, tokenize="jieba").sentence("我们 喜欢北京", "我们喜欢上海")
    assert score == pytest.approx(2 / 3)
    assert "|rjieba=" in score.signature


@pytest.fixture(scope="module")
def jieba(tmp_path_factory):
    import jieba

    cutter = jieba.Tokenizer()
    cutter.tmp_dir = tmp_path_factory.mktemp("jieba")
    return cutter


@pytest.mark.compiled
@example(["COVID-19", "疫情", "nami.org", "1.5a_2%", "𠮷野家"])
@given(st.lists(st.sampled_from([*CHINESE, *"ab19._-%+#& C２٣é𠮷㐀鿖\n", "北京", "T恤", "c++"])))
def test_jieba_equals_the_jieba_package_but_for_ties(jieba, parts):
    text = re.sub(r"([一-鿕]+)\1+", r"\1", "".join(parts))
    assert external.LOADERS["jieba"]().split(text).split() == " ".join(jieba.cut(text)).split()


@pytest.mark.parametrize("tokenize", ["jieba", "ja-mecab", "unicode"])
def test_half_an_emoji_is_scored(tokenize):
    assert ROUGE(1, tokenize=tokenize).sentence("北京\ud83d", "北京").details["recall"] == 1


def test_a_callable_may_return_tokens_or_a_spaced_string():
    for tokenize in (lambda text: text.split("/"), lambda text: text.replace("/", " ")):
        assert ROUGE(1, tokenize=tokenize).sentence("a/B", "a/b") == 0.5


def test_a_sentencepiece_file_gives_spbleu(tmp_path):
    import sentencepiece

    path = tmp_path / "Pieces.model"
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([ENGLISH, CHINESE]),
            model_writer=file,
            vocab_size=45,
            minloglevel=2,
            hard_vocab_limit=False,
        )
    processor = sentencepiece.SentencePieceProcessor(model_file=str(path))
    pair = ["The committee approved 这项计划", ENGLISH + CHINESE]
    hyp, ref = (" ".join(processor.encode(text, out_type=str)) for text in pair)
    score = evaluate(pair[:1], pair[1:], f"bleu:tokenize={path}")["bleu"]
    assert 0 < score == pytest.approx(sacrebleu.corpus_bleu([hyp], [[ref]], tokenize="none").score)
    assert "|sha256=" in score.signature
    path.write_text("not a model")
    with pytest.raises(OptionError, match="as a SentencePiece model"):
        BLEU(tokenize=path).corpus(["a"], ["a"])


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    external.LOADERS["jieba"].cache_clear()
    monkeypatch.setitem(sys.modules, "rjieba", None)
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[tokenizers\]"'):
        BLEU(tokenize="jieba").corpus(["a"], ["a"])
