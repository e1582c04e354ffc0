"""chrF and chrF++ (Popović 2015, 2017).

A row has, for each order: hypothesis n-grams, reference n-grams, matches.
"""

from array import array
from typing import Any

import cython

if not cython.compiled:
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.memory import as_reals
    from wenheng.score.kernels.ngrams import Ngrams
    from wenheng.score.kernels.tokens import Tokens

EPSILON: float = cython.declare(cython.double, 1e-16)


def count_orders(
    ngrams: Ngrams, orders: int, hypothesis: int, reference: int, row: "memoryview[float]", at: int
) -> None:
    for n in range(1, orders + 1):
        in_reference = ngrams.total(reference, n)
        row[at] = ngrams.total(hypothesis, n) if in_reference else 0
        row[at + 1] = in_reference
        row[at + 2] = ngrams.matches(hypothesis, n)
        at += 3


class ChrfKernel(Kernel):
    def __init__(self, char_order: int, word_order: int, beta: float, eps_smoothing: bool) -> None:
        Kernel.__init__(self, 3 * (char_order + word_order))
        self.char_order = char_order
        self.word_order = word_order
        self.factor = beta * beta
        self.eps_smoothing = eps_smoothing

    def attach(self, streams: list[Tokens]) -> None:
        """The streams are characters and, if there are word orders, words."""
        Kernel.attach(self, streams)
        words = cython.declare(Tokens, streams[len(streams) - 1])
        self.characters = self.tokens.ngrams
        self.characters.require(self.char_order)
        self.words = words.ngrams
        self.words.require(self.word_order)

    def hold(self, reference: int) -> None:
        for n in range(1, self.char_order + 1):
            self.characters.hold(reference, n)
        for n in range(1, self.word_order + 1):
            self.words.hold(reference, n)

    def release(self, reference: int) -> None:
        for n in range(1, self.char_order + 1):
            self.characters.release(reference, n)
        for n in range(1, self.word_order + 1):
            self.words.release(reference, n)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        count_orders(self.characters, self.char_order, hypothesis, reference, row, at)
        at += 3 * self.char_order
        count_orders(self.words, self.word_order, hypothesis, reference, row, at)

    def average(self, row: "memoryview[float]", at: int, side: int) -> float:
        """Precision (side 0) or recall (side 1) over the orders that both texts have."""
        total = 0.0
        orders = 0
        for cell in range(at, at + self.width, 3):
            if row[cell] > 0 and row[cell + 1] > 0:
                total += row[cell + 2] / row[cell + side]
                orders += 1
        return total / orders if orders else 0.0

    def smoothed(self, row: "memoryview[float]", at: int) -> float:
        """The mean of every order's F, as the original chrF++ script takes it."""
        total = 0.0
        for cell in range(at, at + self.width, 3):
            precision = row[cell + 2] / row[cell] if row[cell] > 0 else EPSILON
            recall = row[cell + 2] / row[cell + 1] if row[cell + 1] > 0 else EPSILON
            divisor = self.factor * precision + recall
            total += (1 + self.factor) * precision * recall / divisor if divisor > 0 else EPSILON
        return 100 * total / (self.char_order + self.word_order)

    def score(self, row: "memoryview[float]", at: int) -> float:
        if self.eps_smoothing:
            return self.smoothed(row, at)
        precision = self.average(row, at, 0)
        recall = self.average(row, at, 1)
        if recall == 0:
            return 0.0
        return 100 * ((1 + self.factor) * precision * recall / (self.factor * precision + recall))

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {
            "precision": 100 * self.average(as_reals(row), 0, 0),
            "recall": 100 * self.average(as_reals(row), 0, 1),
        }
