"""What the plots and grids of parts.html are drawn from.

Positions are percentages, so a plot follows the width of the window and its text keeps its size.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wenheng.report.tables import Figure

_FINEST = 1e-4  # figures have at most four decimals


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    @classmethod
    def over(cls, values: Iterable[float], most_steps: int = 5) -> "Axis":
        """An axis that holds every value, with ticks at round numbers."""
        numbers = list(values)
        low, high = min(numbers), max(numbers)
        size = max(abs(low), abs(high))
        margin = (high - low) / 20 if high - low > size * 1e-6 else size / 10 or 1
        margin = max(margin, _FINEST)
        low, high = low - margin, high + margin
        power = math.floor(math.log10((high - low) / most_steps))
        steps = (factor * 10.0**power for factor in (1, 2, 5, 10, 20))
        step = next(step for step in steps if step * most_steps >= high - low)
        places = max(-math.floor(math.log10(step) + 1e-9), 0)
        ticks = (i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1))
        return cls(low, high, [(tick, f"{tick:.{places}f}") for tick in ticks])

    def x(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def y(self, value: float) -> str:
        return self.x(self.low + self.high - value)


class Heading(NamedTuple):
    """The name of a row or a column. All that share a `series` light up together."""

    text: str
    note: str = ""
    series: int | None = None


class Point(NamedTuple):
    """A row of an interval plot."""

    heading: Heading
    figure: Figure

    @property
    def extent(self) -> tuple[float, ...]:
        return (self.figure.value or 0.0, *(self.figure.interval or ()))


class Tile(NamedTuple):
    """A cell of a grid. `tone` shades it, from -4 (worse) through 0 (plain) to 4 (better)."""

    text: str
    tone: int = 0
    mark: str = ""
    note: str = ""
    hint: str = ""


class Grid(NamedTuple):
    columns: Sequence[Heading]
    rows: Sequence[Heading]
    tiles: Sequence[Sequence[Tile]]

    def transposed(self) -> "Grid":
        return Grid(self.rows, self.columns, list(zip(*self.tiles, strict=True)))


def shaded(figures: Sequence[Figure], sign: int = 1) -> list[Tile]:
    """Rivals' figures, darker the nearer the best. `sign` is -1 if lower is better."""
    merits = [sign * (figure.value or 0) for figure in figures]
    worst, spread = min(merits), max(merits) - min(merits)
    return [
        Tile(
            figure.number(figure.value),
            round(3 * (merit - worst) / spread) if spread else 0,
            figure.mark,
            figure.range.strip(),
        )
        for figure, merit in zip(figures, merits, strict=True)
    ]


class Profile(NamedTuple):
    """Each row's values in each column: drawn as a plot, with a grid of the numbers beside it."""

    columns: Sequence[Heading]
    rows: Sequence[Heading]
    values: Sequence[list[float]]
    decimals: int
    sign: int = 1

    def grid(self) -> Grid:
        tiles = [
            shaded([Figure(value, self.decimals) for value in column], self.sign)
            for column in zip(*self.values, strict=True)
        ]
        return Grid(self.rows, self.columns, tiles).transposed()
