"""Word and character error rate. A row is: edits, reference length."""

from array import array
from typing import Any

import cython

if not cython.compiled:
    from wenheng.score.kernels.bitparallel import Aligner
    from wenheng.score.kernels.kernel import Kernel, limit_pair


class ErrorRateKernel(Kernel):
    def __init__(self) -> None:
        Kernel.__init__(self, 2)
        self.aligner = Aligner()

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        starts = self.tokens.starts.ints
        m = starts[reference + 1] - starts[reference]
        n = starts[hypothesis + 1] - starts[hypothesis]
        limit_pair(m, n, 1e12)
        self.aligner.reserve(self.tokens.distinct, m + n)
        row[at] = self.aligner.edit_distance(
            self.tokens.ids.ints,
            starts[reference],
            starts[reference + 1],
            starts[hypothesis],
            starts[hypothesis + 1],
        )
        row[at + 1] = m

    def merit(self, row: "memoryview[float]", at: int) -> float:
        return -self.score(row, at)

    def lower_is_better(self) -> bool:
        return True

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {"edits": int(row[0]), "reference_length": int(row[1])}
