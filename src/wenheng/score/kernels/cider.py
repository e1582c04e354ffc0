"""CIDEr-D (Vedantam et al. 2015), as pycocoevalcap computes it."""

from typing import Any

import cython

if not cython.compiled:
    from math import exp, log, sqrt

    from wenheng.score.kernels.dictionary import Dictionary
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.memory import Buffer, copy_bytes
    from wenheng.score.kernels.tokens import Tokens

ORDER: int = cython.declare(cython.Py_ssize_t, 4)


class Frequencies:
    """In how many segments' references each n-gram occurs. Only read once it is counted."""

    def __init__(self) -> None:
        self.grams = Dictionary()
        self.counts = Buffer(4)
        self.documents = 0

    def __reduce__(self) -> tuple[Any, ...]:
        counts = copy_bytes(self.counts.bytes, 4 * self.grams.count)
        return Frequencies, (), (self.grams, counts, self.documents)

    def __setstate__(self, state: tuple[Dictionary, bytes, int]) -> None:
        self.grams, counts, self.documents = state
        self.counts.reserve(self.grams.count)
        self.counts.store[: len(counts)] = counts


class GramKernel(Kernel):
    """Finds a text's n-grams in the frequencies. A row is: value, 1."""

    def __init__(self, frequencies: Frequencies, adds: bool) -> None:
        Kernel.__init__(self, 2)
        self.frequencies = frequencies
        self.adds = adds
        self.numbers = Buffer(4)
        self.key = Buffer(4)

    def number(self, text: memoryview, start: int, end: int) -> int:
        if self.adds:
            return self.frequencies.grams.add(text, start, end)
        return self.frequencies.grams.find(text, start, end)

    def identify(self, text: int) -> None:
        """Set numbers[(n - 1) * length + i] to the number of the n-gram at token i, or to -1."""
        length = self.tokens.length(text)
        first = self.tokens.starts.ints[text]
        self.numbers.reserve(ORDER * length)
        numbers = self.numbers.ints
        for i in range(length):
            start = 4 * self.tokens.token_start(first + i)
            end = 4 * self.tokens.scanner.ends.ints[first + i]
            numbers[i] = self.number(self.tokens.batch.codes.bytes, start, end)
        # A longer n-gram is its prefix and its last token. The ninth byte sets it apart from
        # any token, whose bytes come in fours.
        for n in range(1, ORDER):
            for i in range(length - n):
                self.key.ints[0] = numbers[(n - 1) * length + i]
                self.key.ints[1] = numbers[i + n]
                numbers[n * length + i] = -1
                if self.key.ints[0] >= 0 and self.key.ints[1] >= 0:
                    numbers[n * length + i] = self.number(self.key.bytes, 0, 9)


class FrequencyKernel(GramKernel):
    """Adds each segment's references to the frequencies, as one document."""

    def __init__(self, frequencies: Frequencies) -> None:
        GramKernel.__init__(self, frequencies, True)
        self.latest = Buffer(4)  # for each n-gram, the last document that had it

    def count(self, first: int, last: int, rows: "memoryview[float]", at: int) -> None:
        self.frequencies.documents += 1
        for reference in range(first, last):
            self.identify(reference)
            self.latest.reserve(self.frequencies.grams.count)
            self.frequencies.counts.reserve(self.frequencies.grams.count)
            counts = self.frequencies.counts.ints
            length = self.tokens.length(reference)
            for n in range(ORDER):
                for i in range(length - n):
                    gram = self.numbers.ints[n * length + i]
                    if self.latest.ints[gram] != self.frequencies.documents:
                        self.latest.ints[gram] = self.frequencies.documents
                        counts[gram] += 1


class CiderKernel(GramKernel):
    def __init__(self, frequencies: Frequencies, sigma: float) -> None:
        GramKernel.__init__(self, frequencies, False)
        self.sigma = sigma
        self.squares = Buffer(8)  # idf² of each n-gram, laid out as in Ngrams
        self.norms = Buffer(8)  # by text, then by n

    def attach(self, streams: "list[Tokens]") -> None:
        Kernel.attach(self, streams)
        self.ngrams = self.tokens.ngrams
        self.ngrams.require(ORDER)

    def count(self, first: int, last: int, rows: "memoryview[float]", at: int) -> None:
        self.squares.reserve(ORDER * self.ngrams.size)
        self.norms.reserve(ORDER * self.tokens.texts)
        for text in range(first, last):
            self.weigh(text)
        # A matrix takes the references one at a time, against the same hypotheses.
        if first == 0:
            for text in range(self.tokens.references, self.tokens.texts):
                self.weigh(text)
        Kernel.count(self, first, last, rows, at)

    def weigh(self, text: int) -> None:
        self.identify(text)
        length = self.tokens.length(text)
        highest = log(self.frequencies.documents)
        for n in range(ORDER):
            first = self.ngrams.first(text, n + 1)
            total = 0.0
            for i in range(length - n):
                gram = self.numbers.ints[n * length + i]
                idf = highest if gram < 0 else highest - log(self.frequencies.counts.ints[gram])
                self.squares.reals[first + i] = idf * idf
                # The first k odd numbers add up to k².
                total += (2 * self.ngrams.ranks.ints[first + i] - 1) * idf * idf
            self.norms.reals[ORDER * text + n] = sqrt(total)

    def hold(self, reference: int) -> None:
        for n in range(ORDER):
            self.ngrams.hold(reference, n + 1)

    def release(self, reference: int) -> None:
        for n in range(ORDER):
            self.ngrams.release(reference, n + 1)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        cosines = 0.0
        for n in range(ORDER):
            first = self.ngrams.first(hypothesis, n + 1)
            product = 0.0
            for i in range(first, first + self.ngrams.total(hypothesis, n + 1)):
                held = self.ngrams.held.ints[n * self.ngrams.size + self.ngrams.grams.ints[i]]
                if self.ngrams.ranks.ints[i] <= held:
                    product += held * self.squares.reals[i]
            if product > 0:
                norms = self.norms.reals
                cosines += product / (norms[ORDER * hypothesis + n] * norms[ORDER * reference + n])
        gap = (self.tokens.length(hypothesis) - self.tokens.length(reference)) / self.sigma
        row[at] = cosines * exp(-gap * gap / 2)

    def combine(self, other: "memoryview[float]", row: "memoryview[float]", at: int) -> None:
        row[at] += other[0]

    def finish(self, references: int, row: "memoryview[float]", at: int) -> None:
        row[at] = 10 * row[at] / (ORDER * references)
        row[at + 1] = 1
