"""Texts made to trip tokenisers: few distinct pieces, so that n-grams also match and repeat."""

from hypothesis import strategies as st

SPACES = [chr(code) for code in range(0x3001) if chr(code).isspace()]
PIECES = [
    *"a b c the The cat dying days 0 1 25 x9 it's 's regularisation regularisations".split(),
    *". , - ' \" ( ) ! ? & ; / _ $ .. ., 1.5 2020. .5 3-4 a.,1".split(),
    *["&amp;", "&quot;", "&lt;", "&amp;lt;", "&AMP;", "<skipped>", "-\n", "\n-", "\n", "\0"],
    *"今 天 气 。 ， （ “ — € ５ の カ ก ั é É İ ß Σ ΟΣ K ½ ٣ ¿ 𠀀 😀 𝟙 Ａ Ⅷ Ⓐ".split(),
    *["\u200b", "\ufeff", "\u0301", "\u212a", "\ud800"],
    *[" "] * 30,
]

texts = st.lists(
    st.one_of(*[st.sampled_from(PIECES)] * 8, st.sampled_from(SPACES), st.characters()), max_size=24
).map("".join)

ascii_texts = st.lists(
    st.sampled_from([piece for piece in PIECES if piece.isascii()]), max_size=40
).map("".join)


def words(most, vocabulary="abcde", fewest=0):
    """Lengths spread evenly up to `most`, which Hypothesis's own lists are not."""

    def draw(length, generator):
        return " ".join(generator.choices(vocabulary, k=length))

    return st.builds(draw, st.integers(fewest, most), st.randoms(use_true_random=True))


def corpora(text, most_references=3):
    """(hypotheses, references), with a varying number of references a segment."""
    segment = st.tuples(text, st.lists(text, min_size=1, max_size=most_references))
    return st.lists(segment, min_size=1, max_size=4).map(
        lambda segments: tuple(map(list, zip(*segments, strict=True)))
    )


def streams(references):
    """The references as sacreBLEU takes them: transposed, with None for an absent one."""
    most = max(map(len, references))
    return [[entry[i] if i < len(entry) else None for entry in references] for i in range(most)]
