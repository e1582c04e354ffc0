"""The n-grams that each system over- and under-produces.

An n-gram counts once a segment, so one output that loops cannot fill the list.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wenheng.score.page.sample import ORDER, Sample

LISTED = 12
_CANDIDATES = 40 * LISTED
_LEAST_GAP = 1.49  # segments; a mean of several references or systems need not be whole

Reals = NDArray[np.float32]


class Habit(NamedTuple):
    text: str
    own: float  # this and the next two count segments
    references: float
    others: float


class Habits(NamedTuple):
    over: list[Habit]
    under: list[Habit]


class _Counts:
    """The n-grams found in several segments: a column each, and a row for each side."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        segment, sides = sample.segment, sample.systems + 1
        room = sample.starts[1:][sample.text] - np.arange(len(sample.text), dtype=np.int32)
        tables, examples = [], []
        for n in range(1, ORDER + 1):
            at = np.flatnonzero((room >= n) & (sample.ranks[n - 1] == 1))
            gram, text = sample.grams[n - 1, at], sample.text[at]
            example = np.zeros(gram.max(initial=0) + 1, np.intp)
            example[gram] = at
            recurs = np.zeros(len(example), bool)
            recurs[gram[segment[text] != segment[sample.text[example[gram]]]]] = True
            kept = recurs[gram]
            column, text, width = np.cumsum(recurs)[gram[kept]] - 1, text[kept], recurs.sum()
            side, weight = sample.side[text], sample.weight[text]
            table = np.empty((sides, width), np.float32)
            for i in range(sides):
                table[i] = np.bincount(column[side == i], weight[side == i], width)
            tables.append(table)
            examples.append(example[recurs])
        self.table: Reals = np.concatenate(tables, axis=1)
        self.example = np.concatenate(examples)
        self.order = np.repeat(np.arange(1, ORDER + 1), list(map(len, examples)))

    def spelled(self, gram: int) -> str:
        return self.sample.spelled(self.example[gram], self.order[gram])

    def _token_ids(self, gram: int) -> list[int]:
        first = self.example[gram]
        return list(self.sample.grams[0, first : first + self.order[gram]].tolist())

    def excess(self, more: Reals, fewer: Reals) -> Iterator[int]:
        """The n-grams that `more` has most clearly more of, less those that repeat an earlier."""
        grams = np.flatnonzero(more - fewer >= _LEAST_GAP)
        more, fewer = more[grams], fewer[grams]
        # The gap in standard deviations, leaning to a whole phrase over a piece of it.
        merit = (more - fewer) / np.sqrt(more + fewer) * (1 + self.order[grams] / 20)
        listed: list[list[int]] = []
        for gram in grams[np.argsort(-merit, kind="stable")[:_CANDIDATES]].tolist():
            ids = self._token_ids(gram)
            if not any(_overlap(ids, earlier) for earlier in listed):
                listed.append(ids)
                yield gram
                if len(listed) == LISTED:
                    return


def _overlap(a: list[int], b: list[int]) -> bool:
    """Whether one holds the other or, if both are long, all but one end of it."""
    short, long = sorted((a, b), key=len)
    pieces = [short] if len(short) < 3 else [short[1:], short[:-1]]
    return any(piece == long[i : i + len(piece)] for piece in pieces for i in range(len(long)))


def find_habits(sample: Sample) -> list[list[Habits]]:
    """For each system: against the references, then against the other systems if there are any."""
    systems, counts = sample.systems, _Counts(sample)
    references, together = counts.table[-1], counts.table[:-1].sum(axis=0)

    def lists(own: Reals) -> list[Habits]:
        others = (together - own) / max(systems - 1, 1)
        sides = (own, references, others)

        def habits(more: Reals, fewer: Reals) -> list[Habit]:
            return [
                Habit(counts.spelled(gram), *(float(c[gram]) for c in sides))
                for gram in counts.excess(more, fewer)
            ]

        baselines = [references, others] if systems > 1 else [references]
        return [Habits(habits(own, baseline), habits(baseline, own)) for baseline in baselines]

    return list(map(lists, counts.table[:-1]))
