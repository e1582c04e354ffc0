import pickle
import shutil
from statistics import fmean

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from nltk.translate.meteor_score import meteor_score
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

import wenheng
from tests.nltk_wordnet import PACKAGED, nltk_wordnet
from tests.score.test_real_data import summaries, translations
from tests.strategies import corpora, texts, words
from wenheng import METEOR, InputError, MissingExtraError, OptionError
from wenheng.score import wordnet

# Synonyms, shared stems, irregular forms, and letters that the stemmer does not know.
VOCABULARY = """big large great car cars auto Car machine run runs ran running go went gone quick
fast faster good well better geese goose dying die died sky skies is was be a The the , cafés café
naïvely naïve İs ßßed ßß ééing œuvres 好 天 1 one i us america""".split()
sentences = words(14, VOCABULARY)
options = st.fixed_dictionaries(
    {}, optional={"alpha": st.floats(0, 1), "beta": st.floats(0, 5), "gamma": st.floats(0, 1)}
)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return nltk_wordnet(tmp_path_factory.mktemp("wordnet"))


def nltk(reader, hyps, refs, split=str.split, **options):
    return [
        meteor_score(list(map(split, entry)), split(hyp), wordnet=reader, **options)
        for hyp, entry in zip(hyps, refs, strict=True)
    ]


@given(corpora(sentences | texts), options)
@example((["sky"], [["skies"]]), {})
def test_equals_nltk(reader, corpus, options):
    hyps, refs = corpus
    expected = nltk(reader, hyps, refs, **options)
    metric = METEOR(tokenize="none", **options)
    assert metric.segments(hyps, refs) == pytest.approx(expected, abs=1e-12)
    tokens = [hyp.split() for hyp in hyps], [[text.split() for text in entry] for entry in refs]
    assert METEOR(pretokenized=True, **options).corpus(*tokens) == pytest.approx(fmean(expected))


@pytest.mark.compiled
@pytest.mark.parametrize("name", ["zh-en", "en-zh", "en-de", "dialogsum/*", "realsumm/abs-b*"])
def test_defaults_equal_nltk_on_real_outputs(data, reader, name):
    if "/" in name:
        hyps, refs = summaries(data, name)
    else:
        hyps, _, refs = next(translations(data, name))
    tokenizer = TokenizerZh() if name == "en-zh" else Tokenizer13a()
    expected = nltk(reader, hyps, refs, lambda text: tokenizer(text.lower()).split())
    assert METEOR().segments(hyps, refs) == pytest.approx(expected, abs=1e-12)


@pytest.mark.compiled
def test_synonyms_are_nltks(reader):
    lemmas = sorted(reader.all_lemma_names())[::150]
    forms = [lemma + ending for lemma in lemmas for ending in ("", "s", "es", "ed", "ing", "er")]
    for word in [*forms, *VOCABULARY, "", "s", "wolves", "firemen", "axes"]:
        word = word.lower()
        names = {name for synset in reader.synsets(word) for name in synset.lemma_names()}
        assert set(wordnet.load_wordnet(None).synonyms(word)) == {n for n in names if "_" not in n}


def test_each_stage_matches():
    assert METEOR().sentence("big cats ran", "great cat ran") == pytest.approx(1 - 0.5 / 27)
    assert METEOR(synonyms=False).sentence("big cats ran", "great cat ran").details == (
        pytest.approx({"precision": 2 / 3, "recall": 2 / 3, "penalty": 0.5 / 8})
    )


def test_synonyms_are_looked_up_by_stem_as_in_nltk():
    assert METEOR().sentence("big", "large") == 0


def test_chinese_is_scored_by_character():
    score = METEOR().sentence("今天天气很好", "今天天气不好")
    assert score == pytest.approx(5 / 6 * (1 - 0.5 * (2 / 5) ** 3))


def test_token_ids_match_only_when_equal():
    assert METEOR(pretokenized=True).sentence([1, 2, 3], [1, 2, 4]) == pytest.approx(
        2 / 3 * 15 / 16
    )


@given(st.lists(sentences, min_size=1, max_size=3), st.lists(sentences, min_size=1, max_size=3))
def test_a_matrix_and_company_change_nothing(hyps, refs):
    metric = METEOR(tokenize="unicode")
    expected = [[metric.sentence(hyp, ref) for ref in refs] for hyp in hyps]
    assert metric.pairwise(hyps, refs).tolist() == expected
    together = wenheng.evaluate(hyps[:1], refs[:1], ["rouge1:stem", metric, "rouge2"])
    assert together["meteor"] == expected[0][0]


def test_a_pickled_measure_keeps_its_signature():
    measure = METEOR().bind(wenheng.score.corpus.ReferenceList(["a"]), False)
    assert "|wordnet=3.0-" in pickle.loads(pickle.dumps(measure)).label(1, 1).signature


@pytest.mark.compiled
def test_wordnet_may_be_a_folder_or_a_zip_file_that_the_user_names(tmp_path):
    folder = tmp_path / "corpora/wordnet"
    folder.mkdir(parents=True)
    for path in PACKAGED.iterdir():
        (folder / path.name).write_bytes(path.read_bytes() if "adj" in path.name else b"")
    archive = shutil.make_archive(tmp_path / "wordnet", "zip", folder.parent)
    for location in (folder, tmp_path, archive):
        score = METEOR(wordnet=location).sentence("big car", "great auto")
        assert score.details["precision"] == 0.5
        assert "|wordnet=other-" in score.signature
    (folder / "data.adj").write_bytes(b"")
    with pytest.raises(InputError, match="is damaged: its entry for 'big'"):
        METEOR(wordnet=tmp_path / "corpora").sentence("big car", "great auto")


def test_a_missing_wordnet_says_what_to_do(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="There is no WordNet in"):
        METEOR(wordnet=tmp_path).sentence("a", "a")
    with pytest.raises(OptionError, match="only for synonyms"):
        METEOR(wordnet=tmp_path, synonyms=False)
    monkeypatch.setattr(wordnet, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[meteor\]"'):
        METEOR().sentence("a", "a")
    assert METEOR(synonyms=False).sentence("a", "a") == 0.5
