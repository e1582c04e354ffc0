"""Exact match and token F1, for short answers."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.rouge import RougeNKernel


def same_items(items: memoryview, bounds: memoryview, a: int, b: int) -> bool:
    length = bounds[a + 1] - bounds[a]
    if length != bounds[b + 1] - bounds[b]:
        return False
    while length and items[bounds[a] + length - 1] == items[bounds[b] + length - 1]:
        length -= 1
    return length == 0


class ExactKernel(Kernel):
    """A row is: matches, segments."""

    def __init__(self) -> None:
        Kernel.__init__(self, 2)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        row[at] = same_items(self.tokens.ids.ints, self.tokens.starts.ints, hypothesis, reference)
        row[at + 1] = 1


class TokenF1Kernel(RougeNKernel):
    """ROUGE-1, except that two equal texts without a token agree, as unanswerable ones must."""

    def __init__(self) -> None:
        RougeNKernel.__init__(self, "best", 1)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        first = self.tokens.first_text
        if self.tokens.length(reference) == 0 and same_items(
            self.tokens.batch.codes.ints,
            self.tokens.batch.bounds.ints,
            first + hypothesis,
            first + reference,
        ):
            self.record(1, 1, 1, row, at)
        else:
            RougeNKernel.compare(self, hypothesis, reference, row, at)
