from collections import Counter
from functools import reduce
from operator import or_

from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import texts, words
from wenheng.score.kernels.marks import Marker
from wenheng.score.page.texts import PageTokenizer


def marked(hypotheses, references, lowercase=False):
    """The marked pieces of each text."""
    tokenizer = PageTokenizer("none", lowercase=lowercase)
    every = [*hypotheses, *references]
    runs, _ = Marker(tokenizer, 3).mark(tokenizer.readable(every), len(hypotheses))
    pieces = []
    for text, own in zip(every, runs.split(b"\0")[:-1], strict=True):
        at, cuts = 0, []
        for byte in own:
            at += byte - 1
            cuts += [at] if byte < 255 else []
        assert at <= len(text)
        pieces.append([text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)])
    return pieces


def tokens(text):
    return Counter(text.split())


@given(st.lists(words(12), min_size=1, max_size=3), st.lists(words(12), min_size=1, max_size=3))
def test_marks_are_the_clipped_matches_and_what_no_hypothesis_has(hypotheses, references):
    written, wanted = (reduce(or_, map(tokens, side)) for side in (hypotheses, references))
    expected = [tokens(text) & wanted for text in hypotheses]
    expected += [tokens(text) - written for text in references]
    assert [tokens(" ".join(pieces)) for pieces in marked(hypotheses, references)] == expected


@given(texts, st.booleans())
def test_any_text_matches_itself_from_end_to_end(text, lowercase):
    text = f"a{text}z"  # a combining mark with nothing before it is no token
    assert list(marked([text], [text], lowercase)) == [[text], []]


def test_a_repeated_word_is_spent_on_the_longest_match():
    assert marked(["the dog saw the cat"], ["the cat ran"]) == [["the cat"], ["ran"]]


def test_a_change_of_order_breaks_the_highlight():
    assert marked(["天气今天好"], ["今天天气好"])[0] == ["天气", "今天", "好"]


def test_runs_longer_than_a_byte_can_count():
    for size in (253, 254, 255, 508, 1000):
        word = "a" * size
        assert marked([f"{'b' * size} {word}"], [word]) == [[word], []]
