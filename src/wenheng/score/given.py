"""Scores that users bring: from a learned metric, a judge model or people."""

import math
from array import array
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    measure = MeanMeasure(title, f"{title}:given=true")
    measure.lower_is_better = lower_is_better
    rows = array("d", np.stack([matrix, np.ones_like(matrix)], axis=-1).tobytes())
    label = Label(title, sign(measure.spec))
    return Column(title, measure, [label] * len(tally.names), rows)
