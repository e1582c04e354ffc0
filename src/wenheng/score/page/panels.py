"""What the report shows of one metric: scores, wins and losses, and how they break down."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wenheng.report.plots import Grid, Heading, Point, Profile, Tile, shaded
from wenheng.report.tables import Figure
from wenheng.score.significance import MOST_SYSTEMS
from wenheng.score.standings import decimals, figures, ranking
from wenheng.score.tally import ALPHA, Column

_MOST_BUCKETS = 6
_FEWEST_IN_BUCKET = 5  # on average
_MOST_NAMED_COLUMNS = 6


class Bucket(NamedTuple):
    shortest: int
    longest: int
    segments: list[int]

    @property
    def heading(self) -> Heading:
        name = f"{self.shortest}–{self.longest}" if self.longest > self.shortest else self.longest
        return Heading(str(name), f"n = {len(self.segments):,}")


def length_buckets(lengths: Sequence[float]) -> list[Bucket]:
    """Ranges of length that hold about equally many segments."""
    sizes = np.rint(lengths).astype(int)
    count = min(max(len(sizes) // _FEWEST_IN_BUCKET, 2), _MOST_BUCKETS)
    tops = np.unique(np.quantile(sizes, np.arange(1, count + 1) / count, method="lower"))
    return [
        Bucket(int(low), int(high), np.flatnonzero((sizes >= low) & (sizes <= high)).tolist())
        for low, high in zip([sizes.min(), *(tops[:-1] + 1)], tops, strict=True)
    ]


class Panel:
    """`systems` are headings in the order given; `groups` hold this metric's column of each."""

    def __init__(
        self,
        column: Column,
        systems: Sequence[Heading],
        buckets: Sequence[Bucket],
        groups: Mapping[Heading, Column],
    ) -> None:
        self.column = column
        self.buckets = buckets
        self.groups = groups
        self.order = ranking(column)
        self.systems = [systems[i] for i in self.order]
        self.sign = -1 if column.measure.lower_is_better else 1
        self.places = decimals(column)

    def _ranked(self, column: Column) -> list[Figure]:
        found = figures(column)
        return [found[i]._replace(decimals=self.places) for i in self.order]

    @cached_property
    def points(self) -> list[Point]:
        return list(map(Point, self.systems, self._ranked(self.column)))

    def marked(self, mark: str) -> list[str]:
        return [heading.text for heading, figure in self.points if figure.mark == mark]

    @property
    def is_tested(self) -> bool:
        return any(label.p_value is not None for label in self.column.labels)

    def matrix(self) -> Grid:
        """Each system's score minus each other's, shaded where the difference is significant."""
        order, systems = self.order[:MOST_SYSTEMS], self.systems[:MOST_SYSTEMS]
        totals = self.column.totals()
        merits = self.sign * self.column.segment_scores().T[order]
        wins = [(own > merits).sum(axis=1).tolist() for own in merits]
        widest = abs(totals[order[0]] - totals[order[-1]])

        def tile(a: int, b: int, p_values: list[float] | None) -> Tile:
            gap = totals[order[a]] - totals[order[b]]
            text = f"{gap:+.{self.places}f}".replace("-", "−") if gap else "0"
            hint = f"{systems[a].text} against {systems[b].text}: {text}"
            counts = gap != 0
            if p_values:
                counts &= p_values[order[b]] < ALPHA
                hint += f", p = {p_values[order[b]]:.3g}, {'' if counts else 'not '}significant"
            ties = merits.shape[1] - wins[a][b] - wins[b][a]
            hint += f". Segments: {wins[a][b]:,} won, {wins[b][a]:,} lost, {ties:,} tied."
            depth = math.ceil(4 * abs(gap) / widest) if counts else 0
            mark = "best" if counts and p_values else ""
            return Tile(text, depth if self.sign * gap > 0 else -depth, mark, hint=hint)

        tiles, rows, columns = [], [], []
        for a, system in enumerate(systems):
            p_values = totals[order[a]].details.get("p_values")
            row = [Tile("") if a == b else tile(a, b, p_values) for b in range(len(order))]
            record = f"{sum(t.tone > 0 for t in row)} – {sum(t.tone < 0 for t in row)}"
            tiles.append([*row, Tile(record)])
            is_named = len(order) <= _MOST_NAMED_COLUMNS
            rows.append(system if is_named else system._replace(text=f"{a + 1}. {system.text}"))
            columns.append(system if is_named else system._replace(text=str(a + 1)))
        return Grid([*columns, Heading("Won – lost")], rows, tiles)

    def by_length(self) -> Profile:
        totals = [self.column.select(bucket.segments).totals() for bucket in self.buckets]
        scores = [[bucket[i].score for bucket in totals] for i in self.order]
        headings = [bucket.heading for bucket in self.buckets]
        return Profile(headings, self.systems, scores, self.places, self.sign)

    def against(self, human: Sequence[float]) -> tuple[Grid, list[tuple[float, float]]]:
        """Each rated system's score and mean human score, as a grid and as points."""
        rated = [
            (heading, (figure.value or 0.0, human[i]))
            for i, (heading, figure) in zip(self.order, self.points, strict=True)
            if not math.isnan(human[i])
        ]
        points = [point for _, point in rated]
        places = 2 if max(abs(mean) for _, mean in points) >= 10 else 4
        tiles = [
            shaded([Figure(score, self.places) for score, _ in points], self.sign),
            shaded([Figure(mean, places) for _, mean in points]),
        ]
        columns = [Heading(self.column.key), Heading("Human")]
        return Grid([heading for heading, _ in rated], columns, tiles).transposed(), points

    def by_group(self) -> Grid:
        """The longer side runs down the page."""
        tiles = [shaded(self._ranked(column), self.sign) for column in self.groups.values()]
        grid = Grid(self.systems, list(self.groups), tiles)
        return grid if len(self.groups) > len(self.systems) else grid.transposed()

    def group_points(self) -> list[Point]:
        """The groups of a lone system, best first."""
        points = [Point(name, self._ranked(column)[0]) for name, column in self.groups.items()]
        return sorted(points, key=lambda point: -self.sign * point.extent[0])
