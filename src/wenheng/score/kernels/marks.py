"""Where in a text its matches are, and where its n-grams are: what a report shows of a segment."""

from array import array

import cython

from wenheng.score.tokenizers.tokenizer import Tokenizer

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer, copy_bytes
    from wenheng.score.kernels.tokens import Tokens


def as_array(buffer: Buffer, count: int) -> "array[int]":
    return array("i", copy_bytes(buffer.bytes, 4 * count))


class Marker:
    """The tokeniser must leave every character in its place. One thread at a time."""

    def __init__(self, tokenizer: Tokenizer, order: int) -> None:
        self.tokens = Tokens(tokenizer)
        self.ngrams = self.tokens.ngrams
        self.ngrams.require(order)
        self.matched = Buffer(1)
        self.runs = Buffer(1)
        self.size = 0

    def encode(self, texts: list[str]) -> None:
        self.tokens.batch.clear()
        for text in texts:
            self.tokens.batch.add(text, False)
        self.tokens.encode(0, 0, len(texts))

    def locate(self, texts: list[str]) -> "tuple[array[int], ...]":
        """By text: its first token and first character. By token: its end and its length.

        Then, by order and token, the number and the rank of the n-gram that starts there.
        """
        self.encode(texts)
        size = self.ngrams.size
        return (
            as_array(self.tokens.starts, len(texts) + 1),
            as_array(self.tokens.batch.bounds, len(texts)),
            as_array(self.tokens.scanner.ends, size),
            as_array(self.tokens.scanner.lengths, size),
            as_array(self.ngrams.grams, size * self.ngrams.order),
            as_array(self.ngrams.ranks, size * self.ngrams.order),
        )

    def mark(self, texts: list[str], hypotheses: int) -> "tuple[bytes, array[int]]":
        """The runs of one segment's texts, hypotheses first; then each text's first token.

        Runs are lengths in characters, plain and marked in turn, and a zero byte ends a text's.
        A hypothesis has its matches marked; a reference, the tokens that no hypothesis has.
        """
        self.encode(texts)
        count = cython.declare(cython.Py_ssize_t, len(texts))
        self.matched.reserve(self.ngrams.size)
        self.runs.reserve(2 * self.ngrams.size + self.tokens.batch.size // 254 + count)
        self.size = 0
        self.mark_side(0, hypotheses, hypotheses, count, True)
        self.mark_side(hypotheses, count, 0, hypotheses, False)
        return copy_bytes(self.runs.bytes, self.size), as_array(self.tokens.starts, count + 1)

    def mark_side(self, first: int, last: int, other: int, other_last: int, wanted: bool) -> None:
        for n in range(2, self.ngrams.order + 1):
            for text in range(other, other_last):
                self.ngrams.hold(text, n)
        for own in range(first, last):
            for text in range(other, other_last):
                self.ngrams.hold(text, 1)
            self.match(own)
            self.write(own, wanted)
        for n in range(1, self.ngrams.order + 1):
            for text in range(other, other_last):
                self.ngrams.release(text, n)

    def is_held(self, token: int, n: int) -> bool:
        offset = (n - 1) * self.ngrams.size
        return self.ngrams.held.ints[offset + self.ngrams.grams.ints[offset + token]] > 0

    def match(self, text: int) -> None:
        """Clip as BLEU does, but spend a token's held count on the longest matches first."""
        ids = self.tokens.ids.ints
        unspent = self.ngrams.held.ints
        matched = self.matched.bytes
        first = self.ngrams.first(text, 1)
        for i in range(first, first + self.ngrams.total(text, 1)):
            matched[i] = 0
        for n in range(self.ngrams.order, 0, -1):
            for start in range(first, first + self.ngrams.total(text, n)):
                if self.is_held(start, n):
                    for i in range(start, start + n):
                        if not matched[i] and unspent[ids[i]] > 0:
                            unspent[ids[i]] -= 1
                            matched[i] = 1

    def write(self, text: int, wanted: bool) -> None:
        """Matches are one run only where they are also neighbours on the other side."""
        ends = self.tokens.scanner.ends.ints
        matched = self.matched.bytes
        at = self.tokens.batch.bounds.ints[text]
        i = self.ngrams.first(text, 1)
        last = i + self.ngrams.total(text, 1)
        while i < last:
            if matched[i] == wanted:
                start = ends[i] - self.tokens.scanner.lengths.ints[i]
                while i + 1 < last and matched[i + 1] == wanted:
                    if wanted and not self.is_held(i, 2):
                        break
                    i += 1
                self.put(start - at)
                self.put(ends[i] - start)
                at = ends[i]
            i += 1
        self.runs.bytes[self.size] = 0
        self.size += 1

    def put(self, length: int) -> None:
        """A byte of 255 for each 254 characters, then one more than the rest."""
        while length >= 254:
            self.runs.bytes[self.size] = 255
            self.size += 1
            length -= 254
        self.runs.bytes[self.size] = length + 1
        self.size += 1
