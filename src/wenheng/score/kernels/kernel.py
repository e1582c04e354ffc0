"""What every metric's kernel does: texts to a row of counts, and a summed row to a score."""

from array import array
from typing import Any

import cython

from wenheng.core.errors import SegmentError

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer, as_reals
    from wenheng.score.kernels.tokens import Tokens


def refuse_pair(m: int, n: int, limit: float) -> None:
    raise SegmentError(
        f"texts of {m:,} and {n:,} tokens are too long for this metric, which takes lengths "
        f"whose product is at most {limit:,.0f}; split them into shorter segments"
    )


def limit_pair(m: int, n: int, limit: float) -> None:
    """Refuse a pair that a quadratic algorithm would work on for minutes."""
    if 1.0 * m * n > limit:
        refuse_pair(m, n, limit)


def add_rows(totals: "array[float]", rows: "array[float]") -> None:
    """Add consecutive rows to `totals`, strictly in order, so that batching cannot move a sum."""
    width = cython.declare(cython.Py_ssize_t, len(totals))
    count = cython.declare(cython.Py_ssize_t, len(rows) // width)
    sums = as_reals(totals)
    cells = as_reals(rows)
    for row in range(count):
        for column in range(width):
            sums[column] += cells[row * width + column]


class Kernel:
    """A subclass gives `compare` and `score`. With several references the best row is kept."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.rows = Buffer(8)
        self.spare = Buffer(8)
        self.spare.reserve(width)
        self.weights = self.spare  # the engine puts the batch's reference weights here
        self.next: Kernel | None = None

    def attach(self, streams: list[Tokens]) -> None:
        """Take one stream of tokens for each of the metric's tokenisers."""
        self.tokens = streams[0]

    def fill(self, segment: int) -> None:
        """Count the current segment, here and in every later kernel of the chain."""
        cells = (self.tokens.texts - self.tokens.references) * self.width
        self.rows.reserve((segment + 1) * cells)
        self.count(0, self.tokens.references, self.rows.reals, segment * cells)
        if self.next is not None:
            self.next.fill(segment)

    def count(self, first: int, last: int, rows: "memoryview[float]", at: int) -> None:
        """Write a row for each hypothesis against the references from `first` up to `last`."""
        for reference in range(first, last):
            self.hold(reference)
            row = at
            for hypothesis in range(self.tokens.references, self.tokens.texts):
                if reference == first:
                    self.compare(hypothesis, reference, rows, row)
                else:
                    self.compare(hypothesis, reference, self.spare.reals, 0)
                    self.combine(self.spare.reals, rows, row)
                if reference == last - 1:
                    self.finish(last - first, rows, row)
                row += self.width
            self.release(reference)

    def hold(self, reference: int) -> None:
        """Prepare a reference that every hypothesis is about to be compared with."""

    def release(self, reference: int) -> None:
        """Undo `hold`."""

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        raise NotImplementedError

    def combine(self, other: "memoryview[float]", row: "memoryview[float]", at: int) -> None:
        """Fold in the row of a further reference. The first wins a tie."""
        if self.merit(other, 0) > self.merit(row, at):
            for column in range(self.width):
                row[at + column] = other[column]

    def merit(self, row: "memoryview[float]", at: int) -> float:
        return self.score(row, at)

    def finish(self, references: int, row: "memoryview[float]", at: int) -> None:
        """Turn the combined row into one that can be summed over segments."""

    def score(self, row: "memoryview[float]", at: int) -> float:
        """A ratio of the first two sums, unless a subclass has another formula."""
        return row[at] / row[at + 1] if row[at + 1] > 0 else row[at]

    def scores(self, rows: Any) -> "array[float]":
        """The score of each row in a contiguous buffer of doubles."""
        count = cython.declare(cython.Py_ssize_t, memoryview(rows).nbytes // (8 * self.width))
        scores = array("d", bytes(8 * count))
        cells = as_reals(rows)
        out = as_reals(scores)
        for i in range(count):
            out[i] = self.score(cells, i * self.width)
        return scores

    def lower_is_better(self) -> bool:
        return False

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {}
