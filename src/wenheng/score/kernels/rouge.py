"""What the ROUGE measures (Lin 2004) share, and ROUGE-N.

While references are compared, a row is: hits, hypothesis total, reference total, and the total
that ranks references by recall. The finished row is: precision, recall, F, 1.
"""

from array import array
from typing import Any

import cython

if not cython.compiled:
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.tokens import Tokens


def f_measure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall > 0 else 0.0


class RougeKernel(Kernel):
    def __init__(self, references: str) -> None:
        Kernel.__init__(self, 4)
        self.pooled = references == "pooled"
        self.by_recall = references == "recall"

    def record(
        self, hits: float, hypothesis: float, reference: float, row: "memoryview[float]", at: int
    ) -> None:
        row[at] = hits
        row[at + 1] = hypothesis
        row[at + 2] = row[at + 3] = reference

    def share(self, hits: float, total: float) -> float:
        return hits / total if total > 0 else 0.0

    def combine(self, other: "memoryview[float]", row: "memoryview[float]", at: int) -> None:
        if self.pooled:
            for column in range(self.width):
                row[at + column] += other[column]
        else:
            Kernel.combine(self, other, row, at)

    def merit(self, row: "memoryview[float]", at: int) -> float:
        if self.by_recall:
            return self.share(row[at], row[at + 3])
        return f_measure(self.share(row[at], row[at + 1]), self.share(row[at], row[at + 2]))

    def finish(self, references: int, row: "memoryview[float]", at: int) -> None:
        precision = self.share(row[at], row[at + 1])
        recall = self.share(row[at], row[at + 2])
        row[at] = precision
        row[at + 1] = recall
        row[at + 2] = f_measure(precision, recall)
        row[at + 3] = 1

    def score(self, row: "memoryview[float]", at: int) -> float:
        return row[at + 2] / row[at + 3]

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {"precision": row[0] / row[3], "recall": row[1] / row[3]}


class RougeNKernel(RougeKernel):
    def __init__(self, references: str, n: int) -> None:
        RougeKernel.__init__(self, references)
        self.n = n

    def attach(self, streams: "list[Tokens]") -> None:
        Kernel.attach(self, streams)
        self.ngrams = self.tokens.ngrams
        self.ngrams.require(self.n)

    def hold(self, reference: int) -> None:
        self.ngrams.hold(reference, self.n)

    def release(self, reference: int) -> None:
        self.ngrams.release(reference, self.n)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        self.record(
            self.ngrams.matches(hypothesis, self.n),
            self.ngrams.total(hypothesis, self.n),
            self.ngrams.total(reference, self.n),
            row,
            at,
        )
