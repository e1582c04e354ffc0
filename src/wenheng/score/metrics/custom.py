"""A user's own metric: a function of a hypothesis and a reference."""

import math
from array import array
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

from wenheng.core.errors import SegmentError
from wenheng.score.corpus import Batch, References
from wenheng.score.measure import BatchMeasure, MeanMeasure
from wenheng.score.metrics.metric import Metric


@dataclass(frozen=True)
class CustomMetric(Metric):
    """The mean of function(hypothesis, reference), taking the best of several references."""

    function: Callable[[str, str], float]
    _: KW_ONLY
    title: str = field(default="", metadata={"option": False})
    lower_is_better: bool = False

    @property
    def name(self) -> str:
        return self.title or getattr(self.function, "__name__", "custom").strip("<>")

    def bind(self, references: References, per_segment: bool) -> BatchMeasure:
        return _CustomMeasure(self)


class _CustomMeasure(MeanMeasure, BatchMeasure):
    def __init__(self, metric: CustomMetric) -> None:
        super().__init__(metric.name, metric.spec())
        self.function = metric.function
        self.lower_is_better = metric.lower_is_better

    def _value(self, hypothesis: str, reference: str, index: int) -> float:
        value = self.function(hypothesis, reference)
        if hasattr(value, "__float__") and math.isfinite(value):
            return float(value)
        error = SegmentError(f"{self.name} returned {value!r}, not a finite number")
        error.index = index
        raise error

    def rows(self, batch: Batch) -> "array[float]":
        best = min if self.lower_is_better else max
        rows = array("d")
        for i, references in enumerate(batch.references):
            for system in batch.systems:
                rows.extend((best(self._value(system[i], text, i) for text in references), 1))
        return rows
