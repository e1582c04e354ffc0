"""Rows of counts for several systems and measures: what scores, intervals and tests are made of."""

from array import array
from dataclasses import dataclass

from wenheng.score.kernels.kernel import add_rows
from wenheng.score.measure import Measure
from wenheng.score.result import Label, Score, Scores, SystemResult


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


@dataclass(frozen=True)
class Tally:
    names: list[str]
    segments: int
    columns: list[Column]

    def results(self) -> list[SystemResult]:
        totals = {column.key: column.totals() for column in self.columns}
        return [
            SystemResult(name, self.segments, Scores({key: totals[key][i] for key in totals}))
            for i, name in enumerate(self.names)
        ]
