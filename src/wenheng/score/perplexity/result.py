"""The corpus figures, together with each text's."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from wenheng.core.files import StrPath
from wenheng.score.perplexity.measures import TOKENS, WIDTH
from wenheng.score.result import Score, Scores
from wenheng.score.segment_file import write_records
from wenheng.score.significance import resample
from wenheng.score.tally import Tally

FORMAT_VERSION = 1


def with_intervals(tally: Tally, **resampling: Any) -> Tally:
    """Only texts with a scored token are drawn: a resample of the others would have no score."""
    tokens = tally.columns[0].rows[TOKENS::WIDTH]
    drawn = resample(tally.select([i for i, count in enumerate(tokens) if count]), **resampling)
    pairs = zip(tally.columns, drawn.columns, strict=True)
    return replace(tally, columns=[replace(own, labels=new.labels) for own, new in pairs])


class Perplexities(Scores):
    """Corpus scores by name. `tally` has the row of each text."""

    def __init__(self, tally: Tally, ci: bool = False) -> None:
        super().__init__((with_intervals(tally) if ci else tally).results()[0].scores)
        self.tally = tally

    @cached_property
    def segments(self) -> dict[str, list[Score]]:
        """Each text's scores, which are NaN if it has no token to score."""
        return {
            column.key: [
                Score.from_row(score, column.labels[0], column.rows[i * WIDTH : (i + 1) * WIDTH])
                for i, score in enumerate(column.measure.scores(column.rows))
            ]
            for column in self.tally.columns
        }

    def _records(self) -> Iterator[dict[str, Any]]:
        columns = self.tally.columns
        scores = {column.key: column.measure.scores(column.rows) for column in columns}
        for i in range(self.tally.segments):
            details = columns[0].measure.details(columns[0].rows[i * WIDTH : (i + 1) * WIDTH])
            del details["unscored_texts"]
            details.pop("note", None)
            own = {key: None if math.isnan(row[i]) else row[i] for key, row in scores.items()}
            yield {"segment": i + 1, **own, **details, "format_version": FORMAT_VERSION}

    def write_segments(self, path: StrPath) -> None:
        """Each text's scores and counts, as JSON Lines or, by its suffix, CSV."""
        write_records(self._records(), path)
