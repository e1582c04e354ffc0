"""How well a metric agrees with human scores: Pearson's r, Spearman's ρ and Kendall's τ-b."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wenheng.score.tally import Tally

Reals = NDArray[np.float64]


@dataclass(frozen=True)
class Correlation:
    """A coefficient is None where it is undefined: fewer than three points, or no variation."""

    metric: str
    level: str  # "segment" or "system"
    points: int
    pearson: float | None
    spearman: float | None
    kendall: float | None


def pearson(x: Reals, y: Reals) -> float:
    return float(np.corrcoef(x, y)[0, 1])


def _ranks(values: Reals) -> Reals:
    """Tied values share their mean rank."""
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Reals = (np.cumsum(counts) - (counts - 1) / 2)[index]
    return ranks


def spearman(x: Reals, y: Reals) -> float:
    return pearson(_ranks(x), _ranks(y))


def _inversions(values: NDArray[np.int64]) -> int:
    """Pairs in falling order, counted at the highest bit in which the two differ."""
    total = 0
    for bit in reversed(range(int(values.max()).bit_length())):
        ones = (values >> bit) & 1
        before = np.cumsum(ones) - ones
        prefixes = values >> (bit + 1)  # sorted by the rounds before
        total += int((before - before[np.searchsorted(prefixes, prefixes)])[ones == 0].sum())
        values = values[np.argsort(values >> bit, kind="stable")]
    return total


def kendall(x: Reals, y: Reals) -> float:
    a, b = (np.unique(values, return_inverse=True)[1] for values in (x, y))

    def tied_pairs(values: NDArray[np.int64]) -> int:
        counts = np.unique(values, return_counts=True)[1]
        return int((counts * (counts - 1) // 2).sum())

    pairs = len(a) * (len(a) - 1) // 2
    untied_a, untied_b = pairs - tied_pairs(a), pairs - tied_pairs(b)
    untied = untied_a + untied_b - pairs + tied_pairs(a * len(a) + b)
    return (untied - 2 * _inversions(b[np.lexsort((b, a))])) / math.sqrt(untied_a * untied_b)


def correlate(metric: str, level: str, x: Reals, y: Reals) -> Correlation:
    """Points without a human score are left out."""
    known = ~np.isnan(y)
    x, y = x[known], y[known]
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Correlation(metric, level, len(x), None, None, None)
    return Correlation(metric, level, len(x), pearson(x, y), spearman(x, y), kendall(x, y))


def system_means(human: Reals) -> Reals:
    """Each system's mean over its rated segments; NaN if it has none."""
    if human.ndim == 1:
        return human
    rated = (~np.isnan(human)).sum(axis=0)
    return np.where(rated, np.nansum(human, axis=0) / np.maximum(rated, 1), np.nan)


def correlations(tally: Tally, human: Reals) -> list[Correlation]:
    """`human` has a number a system, or a line of them a segment; NaN where there is none.

    By segment, all systems' segments are pooled. By system, a corpus score meets the mean human
    score.
    """
    by_system = system_means(human)
    found = []
    for column in tally.columns:
        if human.ndim == 2:
            scores = column.segment_scores()
            found.append(correlate(column.key, "segment", scores.ravel(), human.ravel()))
        if len(tally.names) > 1:
            totals = np.array(column.totals(), dtype=float)
            found.append(correlate(column.key, "system", totals, by_system))
    return found
