"""A metric with every option settled: ready to turn segments into rows, and rows into scores."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from wenheng.score.corpus import Batch
from wenheng.score.kernels.kernel import Kernel
from wenheng.score.result import Label, sign
from wenheng.score.tokenizers.tokenizer import Tokenizer


class Measure(ABC):
    """A segment gives a row of `width` numbers. Any set of segments scores by its summed rows."""

    lower_is_better = False

    def __init__(self, name: str, spec: str, width: int, provenance: str = "") -> None:
        self.name = name
        self.spec = spec
        self.width = width
        self.provenance = provenance

    @abstractmethod
    def scores(self, rows: Any) -> "array[float]":
        """The score of each row, or sum of rows, in a contiguous buffer of doubles."""

    @abstractmethod
    def details(self, row: "array[float]") -> dict[str, Any]: ...

    def add_provenance(self, fact: str) -> None:
        self.provenance = f"{self.provenance}|{fact}" if self.provenance else fact

    def for_segments(self) -> "Measure":
        """The measure that scores a single segment from the same row."""
        return self

    def label(self, fewest_references: int, most_references: int) -> Label:
        count = f"refs={fewest_references}"
        if most_references > fewest_references:
            count += f"-{most_references}"
        return Label(self.name, sign(self.spec, count, self.provenance), self.details)


class MeanMeasure(Measure):
    """The mean of one value a segment. A row is: value, 1."""

    def __init__(self, name: str, spec: str, provenance: str = "") -> None:
        super().__init__(name, spec, 2, provenance)

    def scores(self, rows: Any) -> "array[float]":
        return Kernel(2).scores(rows)

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {}


class KernelMeasure(Measure):
    """Counted by the engine, which shares tokenisation between all such measures."""

    def __init__(
        self,
        name: str,
        spec: str,
        kernel: Callable[[], Kernel],
        tokenizers: Sequence[Tokenizer],
        segment_measure: Measure | None = None,
    ) -> None:
        self._segment_measure = segment_measure
        self.kernel = kernel
        self.tokenizers = tokenizers
        self._formula = kernel()
        super().__init__(name, spec, self._formula.width, tokenizers[0].provenance)
        self.lower_is_better = self._formula.lower_is_better()

    def __reduce__(self) -> tuple[Any, ...]:
        parts = (self.name, self.spec, self.kernel, self.tokenizers, self._segment_measure)
        return KernelMeasure, parts, {"provenance": self.provenance}

    def for_segments(self) -> Measure:
        return self._segment_measure or self

    def scores(self, rows: Any) -> "array[float]":
        return self._formula.scores(rows)

    def details(self, row: "array[float]") -> dict[str, Any]:
        return self._formula.details(row)


class BatchMeasure(Measure):
    """Counts its own rows, as a model does. It gets checked strings, from one thread at a time."""

    @abstractmethod
    def rows(self, batch: Batch) -> "array[float]":
        """Rows by segment and, within a segment, by system. Each reference entry is a list."""
