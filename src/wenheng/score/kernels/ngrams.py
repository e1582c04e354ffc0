"""The n-grams of all the texts of a segment, numbered once for every metric that counts them."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.interner import Interner
    from wenheng.score.kernels.memory import Buffer


class Ngrams:
    """For the n-gram at token i, entry (n - 1) * size + i holds its number and its rank.

    The rank is how often the n-gram has occurred in its text so far, this one included. With a
    reference's counts held, a clipped match is then just a rank within the held count.
    """

    def __init__(self) -> None:
        self.interner = Interner()
        self.keys = Buffer(8)
        self.grams = Buffer(4)
        self.ranks = Buffer(4)
        self.held = Buffer(4)
        self.seen = Buffer(4)
        self.order = 0
        self.size = 0

    def require(self, order: int) -> None:
        self.order = max(self.order, order)

    def index(self, ids: memoryview, starts: memoryview, texts: int, distinct: int) -> None:
        self.starts = starts
        self.size = size = starts[texts]
        self.keys.reserve(size)
        self.seen.reserve(size)
        self.grams.reserve(size * self.order)
        self.ranks.reserve(size * self.order)
        self.held.reserve(size * self.order)
        keys = self.keys.words
        grams = self.grams.ints
        for i in range(size):
            grams[i] = ids[i]
        self.rank(1, texts, distinct)
        # An n-gram is an (n - 1)-gram and a token. Those that cross from one text into the next
        # are numbered too, which is cheaper than leaving them out, and are never read.
        for n in range(2, min(self.order, size) + 1):
            count = size - n + 1
            shorter = (n - 2) * size
            for i in range(count):
                prefix = grams[shorter + i]
                keys[i] = (prefix << 32) | ids[i + n - 1]
            self.interner.reset(count)
            self.interner.intern(keys, 0, count, grams, shorter + size)
            self.rank(n, texts, self.interner.count)

    def rank(self, n: int, texts: int, distinct: int) -> None:
        grams = self.grams.ints
        ranks = self.ranks.ints
        seen = self.seen.ints
        for gram in range(distinct):
            seen[gram] = 0
        for text in range(texts):
            floor = self.starts[text]  # above every count from earlier texts: no need to clear
            first = self.first(text, n)
            for i in range(first, first + self.total(text, n)):
                count = max(seen[grams[i]], floor) + 1
                seen[grams[i]] = count
                ranks[i] = count - floor

    def first(self, text: int, n: int) -> int:
        return (n - 1) * self.size + self.starts[text]

    def total(self, text: int, n: int) -> int:
        return max(self.starts[text + 1] - self.starts[text] - n + 1, 0)

    def hold(self, text: int, n: int) -> None:
        """Raise the held count of each n-gram to its count in this text."""
        grams = self.grams.ints
        ranks = self.ranks.ints
        held = self.held.ints
        offset = (n - 1) * self.size
        first = self.first(text, n)
        for i in range(first, first + self.total(text, n)):
            held[offset + grams[i]] = max(held[offset + grams[i]], ranks[i])

    def release(self, text: int, n: int) -> None:
        grams = self.grams.ints
        held = self.held.ints
        offset = (n - 1) * self.size
        first = self.first(text, n)
        for i in range(first, first + self.total(text, n)):
            held[offset + grams[i]] = 0

    def matches(self, text: int, n: int) -> int:
        """The n-grams of this text, each clipped at its held count."""
        grams = self.grams.ints
        ranks = self.ranks.ints
        held = self.held.ints
        offset = (n - 1) * self.size
        first = self.first(text, n)
        matches = 0
        for i in range(first, first + self.total(text, n)):
            matches += ranks[i] <= held[offset + grams[i]]
        return matches
