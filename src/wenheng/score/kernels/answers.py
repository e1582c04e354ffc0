"""Exact match and token F1, for short answers."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.rouge import RougeNKernel


def same_items(items: memoryview, bounds: memoryview, a: int, b: int, lowest: int) -> bool:
    """Whether texts a and b have the same items, passing over those below `lowest`."""
    i = bounds[a]
    j = bounds[b]
    while True:
        while i < bounds[a + 1] and items[i] < lowest:
            i += 1
        while j < bounds[b + 1] and items[j] < lowest:
            j += 1
        if i == bounds[a + 1] or j == bounds[b + 1] or items[i] != items[j]:
            return i == bounds[a + 1] and j == bounds[b + 1]
        i += 1
        j += 1


class ExactKernel(Kernel):
    """A row is: matches, segments."""

    def __init__(self) -> None:
        Kernel.__init__(self, 2)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        row[at] = same_items(
            self.tokens.ids.ints, self.tokens.starts.ints, hypothesis, reference, 0
        )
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
            33,  # spaces and line ends do not count
        ):
            self.record(1, 1, 1, row, at)
        else:
            RougeNKernel.compare(self, hypothesis, reference, row, at)
