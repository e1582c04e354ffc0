"""A batch of texts as one array of code points, so that the rest can run without the GIL."""

from collections.abc import Iterable
from operator import index
from typing import Any

import cython

from wenheng.core.errors import SegmentError
from wenheng.score.tokenizers import kinds
from wenheng.score.tokenizers.tokenizer import Tokenizer

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer

TOKEN_END: int = cython.declare(cython.int, kinds.TOKEN_END)
SENTENCE_END: int = cython.declare(cython.int, kinds.SENTENCE_END)
MOST_CHARACTERS: int = cython.declare(cython.Py_ssize_t, 100_000_000)


def fold_ascii(codes: memoryview, start: int, end: int) -> bool:
    """Lower-case A to Z, and say whether any other character might have a lower case."""
    highest = cython.declare(cython.int, 0)
    for i in range(start, end):
        code = codes[i]
        highest |= code
        codes[i] = code | 32 if (code >= 65) & (code <= 90) else code
    if highest < 0x80:
        return False
    cased = cython.declare(cython.int, 0)
    for i in range(start, end):
        code = codes[i]
        # Punctuation, currency signs and the CJK blocks have no case.
        cased |= (
            (code >= 0xC0)
            & ((code < 0x2000) | (code >= 0x2100))
            & ((code < 0x2D00) | (code >= 0xA640))
            & ((code < 0xFE00) | (code > 0xFF20))
        )
    return bool(cased != 0)


class Texts:
    """Text t is codes[bounds[t] : bounds[t + 1]], after the tokeniser's rewriting."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.rewrite_hypothesis = tokenizer.rewriter(is_reference=False)
        self.rewrite_reference = tokenizer.rewriter(is_reference=True)
        self.markup_only = tokenizer.rewrites_markup_only
        self.lowercase = tokenizer.lowercase
        self.codes = Buffer(4)
        self.bounds = Buffer(4)
        self.clear()

    def clear(self) -> None:
        self.count = 0
        self.size = 0
        self.has_ids = False
        self.has_strings = False

    def add(self, text: Any, is_reference: bool) -> None:
        rewrite = self.rewrite_reference if is_reference else self.rewrite_hypothesis
        if rewrite is not None and (not self.markup_only or has_markup(text)):
            text = rewrite(text)
            if type(text) is str:
                self.copy(text)
            else:
                self.copy_tokens(text)
        elif self.lowercase:
            self.copy_lower(text)
        else:
            self.copy(text)
        self.count += 1
        self.bounds.reserve(self.count + 1)
        self.bounds.ints[self.count] = self.size

    def room(self, length: int) -> None:
        if self.size + length > MOST_CHARACTERS:
            raise SegmentError(f"its texts pass the limit of {MOST_CHARACTERS:,} characters")
        self.codes.reserve(self.size + length + 1)

    def copy(self, text: str) -> None:
        self.room(len(text))
        codes = self.codes.ints
        at = self.size
        for character in text:
            codes[at] = ord(character)
            at += 1
        self.size = at

    def copy_lower(self, text: str) -> None:
        start = self.size
        self.copy(text)
        if fold_ascii(self.codes.ints, start, self.size):
            self.size = start
            self.copy(text.lower())

    def copy_tokens(self, tokens: Iterable[Any]) -> None:
        """Write ready-made tokens, which may hold spaces, with a mark after each."""
        for token in tokens:
            end = TOKEN_END
            if isinstance(token, str):
                self.has_strings = True
                self.copy(token if type(token) is str else str.__str__(token))
            elif token is Ellipsis:
                self.room(0)
                end = SENTENCE_END
            else:
                self.has_ids = True
                try:
                    self.copy_id(index(token))
                except (TypeError, OverflowError):
                    raise SegmentError(f"{token!r} is neither a token nor a token id") from None
            self.codes.ints[self.size] = end
            self.size += 1
        if self.has_ids and self.has_strings:
            raise SegmentError("token ids are mixed with string tokens; use one kind on both sides")

    def copy_id(self, value: int) -> None:
        """Spell an id in base 64, with the codes 1 to 64 as digits."""
        if value < 0:
            raise SegmentError(f"{value} is not a token id; remove padding and ignored labels")
        self.room(11)
        while True:
            self.codes.ints[self.size] = (value & 63) + 1
            self.size += 1
            value >>= 6
            if value == 0:
                break


def has_markup(text: str) -> bool:
    return "&" in text or "<" in text or "\n" in text
