"""ROUGE as rouge-chinese counts it and NLTK's sentence BLEU, rounded as LLaMA-Factory rounds them.

The formulas run in Python, whose `round` and `fsum` the last digit depends on.
"""

import math

import cython

if not cython.compiled:
    from wenheng.score.kernels.bleu import brevity_penalty
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.memory import Buffer
    from wenheng.score.kernels.rouge import RougeNKernel
    from wenheng.score.kernels.rouge_lcs import RougeLKernel
    from wenheng.score.kernels.tokens import Tokens


def per_cent(share: float) -> float:
    return round(share * 100, 4)


def finish_rouge(precision: float, recall: float, row: "memoryview[float]", at: int) -> None:
    row[at] = 100 * precision
    row[at + 1] = 100 * recall
    row[at + 2] = per_cent(2.0 * (precision * recall / (precision + recall + 1e-8)))
    row[at + 3] = 1


def smoothed_bleu(counts: "memoryview[float]", hypothesis: float, reference: float) -> float:
    """Method 3 of Chen and Cherry (2014), from four counts of matches.

    NLTK gives an order that the hypothesis is too short for a total of 1.
    """
    if counts[0] == 0:
        return 0.0
    logs = []
    floor = 1.0
    for n in range(4):
        if counts[n] == 0:
            floor /= 2
        logs.append(math.log((counts[n] or floor) / max(hypothesis - n, 1.0)) / 4)
    return per_cent(brevity_penalty(hypothesis, reference) * math.exp(math.fsum(logs)))


class SetRougeKernel(RougeNKernel):
    """An n-gram counts once in a text, however often it occurs."""

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        self.record(
            self.distinct(hypothesis, 1),
            self.distinct(hypothesis, 0),
            self.distinct(reference, 0),
            row,
            at,
        )

    def distinct(self, text: int, least: int) -> int:
        """How many different n-grams of this text the held one has at least `least` times."""
        held = self.ngrams.held.ints
        offset = (self.n - 1) * self.ngrams.size
        first = self.ngrams.first(text, self.n)
        count = 0
        for i in range(first, first + self.ngrams.total(text, self.n)):
            if self.ngrams.ranks.ints[i] == 1 and held[offset + self.ngrams.grams.ints[i]] >= least:
                count += 1
        return count

    def finish(self, references: int, row: "memoryview[float]", at: int) -> None:
        finish_rouge(self.share(row[at], row[at + 1]), self.share(row[at], row[at + 2]), row, at)


class RoundedRougeLKernel(RougeLKernel):
    def finish(self, references: int, row: "memoryview[float]", at: int) -> None:
        finish_rouge(self.share(row[at], row[at + 1]), self.share(row[at], row[at + 2]), row, at)


class MeanBleuKernel(Kernel):
    """A row is: the segment's BLEU-4, 1."""

    def __init__(self) -> None:
        Kernel.__init__(self, 2)
        self.matches = Buffer(8)
        self.matches.reserve(4)

    def attach(self, streams: "list[Tokens]") -> None:
        Kernel.attach(self, streams)
        self.ngrams = self.tokens.ngrams
        self.ngrams.require(4)

    def hold(self, reference: int) -> None:
        for n in range(1, 5):
            self.ngrams.hold(reference, n)

    def release(self, reference: int) -> None:
        for n in range(1, 5):
            self.ngrams.release(reference, n)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        for n in range(1, 5):
            self.matches.reals[n - 1] = self.ngrams.matches(hypothesis, n)
        row[at] = smoothed_bleu(
            self.matches.reals, self.tokens.length(hypothesis), self.tokens.length(reference)
        )
        row[at + 1] = 1
