"""BLEU (Papineni et al. 2002) and ΔBLEU (Galley et al. 2015).

A row is: hypothesis length, reference length, matches of each order, totals of each order.
"""

from array import array
from collections.abc import Sequence
from typing import Any

import cython

if not cython.compiled:
    from math import exp, log, pow

    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.memory import Buffer, as_reals
    from wenheng.score.kernels.tokens import Tokens


def brevity_penalty(hypothesis: float, reference: float) -> float:
    if hypothesis >= reference:
        return 1.0
    return exp(1.0 - reference / hypothesis) if hypothesis > 0 else 0.0


class BleuKernel(Kernel):
    def __init__(
        self,
        order: int,
        weights: Sequence[float] | None,
        smoothing: str,
        value: float,
        effective_order: bool,
    ) -> None:
        self.order = order
        self.weight_sum = sum(weights) if weights else 1.0
        Kernel.__init__(self, 2 + 2 * self.order)
        self.order_weights = Buffer(8)
        self.order_weights.reserve(self.order)
        for n, weight in enumerate(weights or [1.0] * order):
            self.order_weights.reals[n] = weight
        self.halving = smoothing == "exp"
        self.floor = value if smoothing == "floor" else 0.0
        self.added = value if smoothing == "add-k" else 0.0
        self.effective_order = effective_order

    def attach(self, streams: "list[Tokens]") -> None:
        Kernel.attach(self, streams)
        self.ngrams = self.tokens.ngrams
        self.ngrams.require(self.order)

    def count(self, first: int, last: int, rows: "memoryview[float]", at: int) -> None:
        hypotheses = self.tokens.references
        for hypothesis in range(hypotheses, self.tokens.texts):
            row = at + (hypothesis - hypotheses) * self.width
            length = self.tokens.length(hypothesis)
            rows[row] = length
            rows[row + 1] = self.closest_length(length, first, last)
        for n in range(1, self.order + 1):
            self.weigh(first, last, n)
            for reference in range(first, last):
                self.ngrams.hold(reference, n)
            for hypothesis in range(hypotheses, self.tokens.texts):
                row = at + (hypothesis - hypotheses) * self.width
                rows[row + 1 + n] = self.matches(hypothesis, n)
                rows[row + 1 + self.order + n] = self.total(hypothesis, n)
            for reference in range(first, last):
                self.ngrams.release(reference, n)

    def closest_length(self, length: int, first: int, last: int) -> int:
        """The reference length nearest the hypothesis's; the shorter one on a tie."""
        best = self.tokens.length(first)
        for reference in range(first + 1, last):
            other = self.tokens.length(reference)
            nearer = (best - length) * (best - length) - (other - length) * (other - length)
            if nearer > 0 or (nearer == 0 and other < best):
                best = other
        return best

    def weigh(self, first: int, last: int, n: int) -> None:
        """In BLEU every reference weighs the same."""

    def matches(self, hypothesis: int, n: int) -> float:
        return self.ngrams.matches(hypothesis, n)

    def total(self, hypothesis: int, n: int) -> float:
        return self.ngrams.total(hypothesis, n)

    def usable_orders(self, row: "memoryview[float]", at: int) -> int:
        """How many orders have hypothesis n-grams; none if nothing matches at any order."""
        matched = False
        for n in range(self.order):
            matched |= row[at + 2 + n] > 0
        if not matched:
            return 0
        if self.added > 0:
            return self.order
        usable = 0
        while usable < self.order and row[at + 2 + self.order + usable] > 0:
            usable += 1
        return usable

    def precision(self, row: "memoryview[float]", at: int, n: int) -> float:
        """The smoothed precision of a usable order, in per cent (Chen and Cherry 2014)."""
        added = self.added if n > 1 else 0.0
        matches = max(row[at + 1 + n], 0.0) + added
        total = row[at + 1 + self.order + n] + added
        if matches > 0:
            return 100.0 * matches / total
        if not self.halving:
            return 100.0 * self.floor / total
        for lower in range(1, n + 1):
            if row[at + 1 + lower] <= 0:
                total *= 2.0
        return 100.0 / total

    def score(self, row: "memoryview[float]", at: int) -> float:
        usable = self.usable_orders(row, at)
        logs = used = 0.0
        for n in range(1, self.order + 1):
            weight = self.order_weights.reals[n - 1]
            if weight == 0 or (n > usable and self.effective_order):
                continue
            precision = self.precision(row, at, n) if n <= usable else 0.0
            if precision == 0:
                return 0.0
            logs += weight * log(precision)
            used += weight
        if used == 0:
            return 0.0
        mean = exp(logs / used)
        if self.weight_sum != 1:  # rounded weights, such as 0.33 three times, count as given
            mean = 100 * pow(mean / 100, self.weight_sum)
        return brevity_penalty(row[at], row[at + 1]) * mean

    def details(self, row: "array[float]") -> dict[str, Any]:
        cells = as_reals(row)
        usable = self.usable_orders(cells, 0)
        precisions = [0.0] * self.order
        for n in range(1, usable + 1):
            precisions[n - 1] = self.precision(cells, 0, n)
        sums = [int(cell) if cell.is_integer() else cell for cell in row]
        details = {
            "precisions": precisions,
            "brevity_penalty": brevity_penalty(row[0], row[1]),
            "hypothesis_length": sums[0],
            "reference_length": sums[1],
            "matches": [max(matches, 0) for matches in sums[2 : 2 + self.order]],
            "totals": sums[2 + self.order :],
        }
        if 0 < usable < self.order and self.score(cells, 0) == 0 and not self.effective_order:
            details["note"] = (
                f"BLEU is 0 because no hypothesis has {usable + 1} tokens or more. "
                "For such short texts set effective_order=true."
            )
        return details


class DeltaBleuKernel(BleuKernel):
    """A match earns the highest weight among the references that have the n-gram."""

    def attach(self, streams: "list[Tokens]") -> None:
        BleuKernel.attach(self, streams)
        self.best = Buffer(8)

    def weigh(self, first: int, last: int, n: int) -> None:
        self.best.reserve(self.ngrams.size)
        best = self.best.reals
        grams = self.ngrams.grams.ints
        self.highest = -1.0
        for reference in range(first, last):
            start = self.ngrams.first(reference, n)
            for i in range(start, start + self.ngrams.total(reference, n)):
                best[grams[i]] = -1.0
        for reference in range(first, last):
            weight = self.weights.reals[self.tokens.first_text + reference]
            self.highest = max(self.highest, weight)
            start = self.ngrams.first(reference, n)
            for i in range(start, start + self.ngrams.total(reference, n)):
                best[grams[i]] = max(best[grams[i]], weight)

    def matches(self, hypothesis: int, n: int) -> float:
        grams = self.ngrams.grams.ints
        offset = (n - 1) * self.ngrams.size
        start = self.ngrams.first(hypothesis, n)
        earned = 0.0
        for i in range(start, start + self.ngrams.total(hypothesis, n)):
            if self.ngrams.ranks.ints[i] <= self.ngrams.held.ints[offset + grams[i]]:
                earned += self.best.reals[grams[i]]
        return earned

    def total(self, hypothesis: int, n: int) -> float:
        return self.highest * self.ngrams.total(hypothesis, n)
