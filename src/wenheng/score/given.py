"""Scores that users bring: from a learned metric, a judge model or people."""

import math
from array import array
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wenheng.core.errors import InputError
from wenheng.score.columns import as_column
from wenheng.score.measure import MeanMeasure
from wenheng.score.result import Label, sign
from wenheng.score.standings import short_names
from wenheng.score.tally import Column, Tally


def as_matrix(values: Any, title: str, tally: Tally) -> NDArray[np.float64]:
    """A line a segment and a column a system, or one number a system. NaN stands for None.

    `values` is a dict by system name, or a list in the order of the systems.
    """
    if isinstance(values, Mapping):
        missing = [name for name in tally.names if name not in values]
        if missing:
            raise InputError(f"{title} has nothing for the system {missing[0]}.")
        values = [values[name] for name in tally.names]
    values = as_column(values, title)
    if len(values) != len(tally.names):
        raise InputError(f"{title} has {len(values)} entries for {len(tally.names)} systems.")
    if all(value is None or isinstance(value, Real) for value in values):
        return np.array(values, dtype=float)
    columns = [as_column(numbers, title) for numbers in values]
    for name, numbers in zip(tally.names, columns, strict=True):
        if len(numbers) != tally.segments:
            raise InputError(
                f"{title} has {len(numbers)} numbers for the {tally.segments} segments of {name}."
            )
        for i, number in enumerate(numbers):
            if number is not None and not (isinstance(number, Real) and not math.isinf(number)):
                raise InputError(f"{title} of {name} is {number!r} at index {i}, not a number.")
    return np.array(columns, dtype=float).T


def mean_column(
    key: str,
    spec: str,
    values: ArrayLike,
    counted: ArrayLike = 1,
    *,
    systems: int = 1,
    lower_is_better: bool = False,
) -> Column:
    """The mean of values, by segment and then by system, over those that are `counted`."""
    measure = MeanMeasure(key, spec)
    measure.lower_is_better = lower_is_better
    pairs = np.broadcast_arrays(np.multiply(values, counted, dtype=float), counted)
    rows = array("d", np.stack(pairs, axis=-1, dtype=float).tobytes())
    return Column(key, measure, [Label(key, sign(spec))] * systems, rows)


def score_column(title: str, values: Any, tally: Tally, lower_is_better: bool) -> Column:
    """A user's per-segment scores as one more metric, whose corpus score is their mean."""
    matrix = as_matrix(values, title, tally)
    if matrix.ndim != 2:
        raise InputError(f"{title} needs a score for every segment of every system.")
    for segment, system in np.argwhere(np.isnan(matrix))[:1]:
        raise InputError(
            f"{title} has no score for segment {segment + 1} of "
            f"{short_names(tally.names)[system]}. A mean over fewer segments would not compare."
        )
    spec, systems = f"{title}:given=true", len(tally.names)
    return mean_column(title, spec, matrix, systems=systems, lower_is_better=lower_is_better)
