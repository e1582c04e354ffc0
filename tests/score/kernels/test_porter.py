from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from wenheng import ROUGE
from wenheng.score.kernels.porter import RULES

ENDINGS = [
    part
    for step in RULES
    for _, pairs in step
    for pair in pairs.split()
    for part in pair.split(">")
]
STEMS = [
    "",
    *"a y b ab by yy ay tr hop fil oat tree cont gener rel hiss fall 19 bow".split(),
]
NLTK = PorterStemmer()
STEMMED = ROUGE(1, stem=True, pretokenized=True)


def assert_stems_as_nltk(word):
    """Stems are seen only through matches, so compare with a word of each candidate stem."""
    stem = NLTK.stem(word) if len(word) > 3 else word
    for other in {stem, stem + "s", stem + "e", stem[:-1], word[:-1], word[:-2], word[:-3]} - {""}:
        expected = (NLTK.stem(other) if len(other) > 3 else other) == stem
        assert STEMMED.sentence([word], [other]) == expected, (word, other)


@settings(max_examples=10 * settings.default.max_examples)
@given(
    st.sampled_from(STEMS), st.sampled_from(STEMS), st.lists(st.sampled_from(ENDINGS), max_size=3)
)
def test_made_up_words_stem_as_in_nltk(first, second, endings):
    assert_stems_as_nltk(first + second + "".join(endings) or "word")


def test_nltks_own_extensions():
    for word in [
        "dying",
        "skies",
        "news",
        "ties",
        "died",
        "spied",
        "additionally",
        "geology",
        "hopefully",
        "agreed",
    ]:
        assert_stems_as_nltk(word)
