"""Baselines: the precision, recall and F1 that unrelated texts get."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import Source
from wenheng.core.tables.cells import numbers
from wenheng.core.tables.formats import open_table
from wenheng.core.tables.table import Field

Baseline = tuple[float, ...]
MOST_BASELINE_TEXTS = 5000
_FIELDS = ("LAYER", "P", "R", "F")


def _is_baseline(values: Sequence[float | None]) -> bool:
    return len(values) == 3 and all(value is not None and -1 <= value < 1 for value in values)


def as_baseline(values: Any) -> Baseline | None:
    """Three numbers, in a sequence or as P/R/F; None if this is something else, such as a path."""
    try:
        parts = re.split("[/,]", values) if isinstance(values, str) else values
        baseline = tuple(map(float, parts))
    except (TypeError, ValueError):
        return None
    if not _is_baseline(baseline):
        raise OptionError(f"A baseline is three numbers from -1 to below 1, unlike {values}.")
    return baseline


def read_baseline(path: str, layer: int) -> Baseline:
    """One layer's row of a table with the fields LAYER, P, R and F, as bert-score ships them."""
    table = open_table(Source(path), _FIELDS, needs_fields=True)
    if not all(map(table.find, _FIELDS)):
        raise InputError(f"{path} is not a baseline file: it has no header LAYER,P,R,F.")
    for rows, columns in table.read([Field(table.require(name), numbers) for name in _FIELDS]):
        for row, (own_layer, *values) in zip(rows, zip(*columns, strict=True), strict=True):
            if own_layer == layer:
                if not _is_baseline(values):
                    raise InputError(f"{table.place(row)}: P, R and F must be from -1 to below 1.")
                return tuple(values)
    raise InputError(f"{path} has no row for layer {layer}. Is it this model's baseline?")


def unrelated_pairs(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """Each of a seeded sample of the distinct texts, paired with another, whatever their order."""
    distinct = sorted({text.strip() for text in texts} - {""})
    if len(distinct) < 2:
        raise InputError("A baseline needs at least two different texts, and is better with 1,000.")
    sample = random.Random(0).sample(distinct, min(len(distinct), MOST_BASELINE_TEXTS))
    return sample, sample[1:] + sample[:1]
