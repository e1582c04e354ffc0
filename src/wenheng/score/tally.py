"""Rows of counts for several systems and measures: what scores, intervals and tests are made of."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wenheng.score.kernels.kernel import add_rows
from wenheng.score.measure import Measure
from wenheng.score.result import Label, Score, Scores, SystemResult

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ALPHA = 0.05  # a difference is significant when its corrected p-value is below this


@dataclass(frozen=True)
class Column:
    """One measure's rows, by segment (or query, or text) and within a segment by system."""

    key: str
    measure: Measure
    labels: list[Label]  # one for each system
    rows: "array[float]"

    def totals(self) -> list[Score]:
        """Each system's score over all segments."""
        width = self.measure.width
        sums = array("d", bytes(8 * width * len(self.labels)))
        add_rows(sums, self.rows)
        return [
            Score.from_row(score, label, sums[i * width : (i + 1) * width])
            for i, (score, label) in enumerate(
                zip(self.measure.scores(sums), self.labels, strict=True)
            )
        ]

    def segment_scores(self) -> "NDArray[np.float64]":
        """A matrix with a line for each segment and a column for each system."""
        import numpy as np

        scores = self.measure.for_segments().scores(self.rows)
        return np.frombuffer(scores).reshape(-1, len(self.labels))

    def select(self, segments: Sequence[int]) -> "Column":
        size = self.measure.width * len(self.labels)
        rows = array("d")
        for segment in segments:
            rows.extend(self.rows[segment * size : (segment + 1) * size])
        # What details a label holds, such as a count of <think> blocks, are of all the segments.
        return replace(
            self, rows=rows, labels=[replace(label, details={}) for label in self.labels]
        )


@dataclass(frozen=True)
class Tally:
    """If only totals were wanted, the columns hold one summed row a system and no more."""

    names: list[str]
    segments: int
    columns: list[Column]

    def results(self) -> list[SystemResult]:
        totals = {column.key: column.totals() for column in self.columns}
        return [
            SystemResult(name, self.segments, Scores({key: totals[key][i] for key in totals}))
            for i, name in enumerate(self.names)
        ]

    def select(self, segments: Sequence[int]) -> "Tally":
        """The tally of these segments alone. Resample afterwards, not before."""
        return Tally(self.names, len(segments), [c.select(segments) for c in self.columns])
