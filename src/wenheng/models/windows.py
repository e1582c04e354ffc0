"""Cover a text that is longer than a model's context, so that each token counts exactly once."""

from collections.abc import Iterator
from typing import NamedTuple


class Window(NamedTuple):
    """The model reads tokens [start, end); this window answers for tokens [first, last)."""

    start: int
    end: int
    first: int
    last: int


def sliding_windows(length: int, size: int, stride: int) -> Iterator[Window]:
    """For a causal model: each window answers for the tokens that no earlier one reached.

    Token 0 has nothing before it, so no window answers for it.
    """
    start, reached = 0, 1
    while reached < length:
        end = min(start + size, length)
        yield Window(start, end, reached, end)
        start, reached = start + stride, end


def centred_windows(length: int, size: int) -> Iterator[Window]:
    """For an encoder: a token has a quarter of a window on each side, where the text has."""
    margin = size // 4
    reached = 0
    while reached < length:
        start = max(min(reached - margin, length - size), 0)
        end = min(start + size, length)
        last = length if end == length else end - margin
        yield Window(start, end, reached, last)
        reached = last
