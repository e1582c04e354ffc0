"""Find the tokens of a text in one pass, by a table of what each code point is."""

import cython

from wenheng.score.tokenizers import kinds as _kinds
from wenheng.score.tokenizers.kinds import Rules

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer, as_bytes

SPACE: int = cython.declare(cython.int, _kinds.SPACE)
ALONE: int = cython.declare(cython.int, _kinds.ALONE)
WORD: int = cython.declare(cython.int, _kinds.WORD)
DIGIT: int = cython.declare(cython.int, _kinds.DIGIT)
STOP: int = cython.declare(cython.int, _kinds.STOP)
DASH: int = cython.declare(cython.int, _kinds.DASH)
MARK: int = cython.declare(cython.int, _kinds.MARK)
EDGE: int = cython.declare(cython.int, _kinds.EDGE)
UNKNOWN: int = cython.declare(cython.int, _kinds.UNKNOWN)
GLUED: int = cython.declare(cython.int, 32)
ONES: int = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)


class Scanner:
    """Fills `ends`, `lengths` and `keys`, one entry a token.

    A key packs seven bits a character. It spells the token exactly if the token has at most
    nine characters and the top bit is clear; a character outside ASCII sets that bit.
    """

    def __init__(self, rules: Rules) -> None:
        self.classify = rules.classify
        self.table = rules.table
        self.kinds = as_bytes(self.table)
        self.padded = rules.padded
        self.single = rules.single
        self.keys = Buffer(8)
        self.ends = Buffer(4)
        self.lengths = Buffer(4)
        self.split_stop = 0

    def reserve(self, characters: int) -> None:
        if characters + 2 > self.lengths.capacity:
            self.keys.reserve(characters + 2)
            self.ends.reserve(characters + 2)
            self.lengths.reserve(characters + 2)

    def learn(self, code: int) -> int:
        self.kinds[code] = self.classify(code)
        return self.kinds[code]

    def kind(self, code: int) -> int:
        return self.learn(code) if self.kinds[code] == UNKNOWN else self.kinds[code]

    def scan(self, codes: memoryview, start: int, end: int, count: int) -> int:
        """Append the tokens of codes[start:end] after the first `count`; return the new count."""
        if self.single:
            return self.scan_characters(codes, start, end, count)
        kinds = self.kinds
        keys = self.keys.words
        ends = self.ends.ints
        lengths = self.lengths.ints
        self.split_stop = -2
        previous = key = length = 0
        # Word boundaries are unpredictable, so this loop does not branch on them: it writes the
        # token so far at every character, and moves on to the next entry when that token is over.
        for at in range(start, end):
            code = codes[at]
            kind = kinds[code]
            if kind > 15:
                kind = self.settle(codes, start, end, at, previous)
                previous |= (kind & GLUED) >> 3
            keys[count] = key
            ends[count] = at
            lengths[count] = length
            keep = -(((kind + kind) & previous & 4) >> 2)  # all ones if the token goes on
            count += previous & ~keep & 1
            key = ((key << 7) & keep & ONES) | (code if (code > 0) & (code < 128) else ONES)
            length = (length & keep) + 1
            previous = kind
        keys[count] = key
        ends[count] = end
        lengths[count] = length
        return count + (previous & 1)

    def scan_characters(self, codes: memoryview, start: int, end: int, count: int) -> int:
        """Where no token is longer than a character, the code point is the key."""
        kinds = self.kinds
        keys = self.keys.words
        ends = self.ends.ints
        for at in range(start, end):
            code = codes[at]
            if kinds[code] > 15:
                self.learn(code)
            keys[count] = code
            ends[count] = at + 1
            count += kinds[code]
        return count

    def settle(self, codes: memoryview, start: int, end: int, at: int, previous: int) -> int:
        """Decide a character whose kind depends on its neighbours."""
        kind = self.kind(codes[at])
        if kind == STOP:
            return self.settle_stop(codes, start, end, at, previous)
        if kind == DASH:
            return ALONE if previous == DIGIT else WORD
        if kind == MARK:
            # It joins whatever token it follows, and leaves that as open as it was.
            return GLUED | 3 | (previous & 4) if previous & 1 else SPACE
        if kind == EDGE:
            return self.settle_edge(codes, start, end, at)
        return kind

    def settle_stop(self, codes: memoryview, start: int, end: int, at: int, previous: int) -> int:
        """The rule of mteval: split a stop after a non-digit, then one before a non-digit.

        Its regular expression consumes both characters of a match, so a stop that the first
        rule split off cannot be the non-digit for the next stop: `a.,1` gives `a . ,1`.
        """
        if (at > start or self.padded) and previous != DIGIT and self.split_stop != at - 1:
            self.split_stop = at
            return ALONE
        if at + 1 == end:
            return ALONE if self.padded else WORD
        return WORD if self.kind(codes[at + 1]) == DIGIT else ALONE

    def settle_edge(self, codes: memoryview, start: int, end: int, at: int) -> int:
        """The rule of chrF++: a word sheds its last mark or, if it ends in none, its first."""
        if at + 1 == end or self.kind(codes[at + 1]) == SPACE:
            return ALONE
        if at > start and self.kind(codes[at - 1]) != SPACE:
            return WORD
        while at + 1 < end and self.kind(codes[at + 1]) != SPACE:
            at += 1
        return WORD if self.kind(codes[at]) == EDGE else ALONE

    def split(self, text: str) -> list[str]:
        """The tokens as strings, for tokenisers that rewrite the text again afterwards."""
        codes = Buffer(4)
        codes.reserve(len(text))
        for at in range(len(text)):
            codes.ints[at] = ord(text[at])
        self.reserve(len(text))
        tokens = []
        for i in range(self.scan(codes.ints, 0, len(text), 0)):
            end = self.ends.ints[i]
            tokens.append(text[end - (1 if self.single else self.lengths.ints[i]) : end])
        return tokens
