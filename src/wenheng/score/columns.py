"""Check what Python callers pass: lists, arrays and data-frame columns of text."""

from collections.abc import Mapping, Set
from numbers import Integral, Real
from typing import Any

from wenheng.core.errors import InputError, SegmentError


def _unwrap(values: Any) -> Any:
    """Arrow, Polars, pandas, NumPy and torch each name their conversion to a list differently."""
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, method):
            return getattr(values, method)()
    return values


def _describe(value: Any) -> str:
    if value is None or isinstance(value, Real):
        return "NaN" if value != value else str(value)
    return f"of type {type(value).__name__}"


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    is_nan = isinstance(value, Real) and value != value
    return bool(is_nan) or value is None or type(value).__name__ in ("NAType", "NaTType")


def as_column(values: Any, name: str) -> list[Any]:
    """A list with one entry a segment."""
    if type(values) is list:
        return values
    if isinstance(values, str | bytes):
        raise InputError(
            f"{name} is a single string, but must be a list with one entry a segment. "
            "Put it in a list, or call sentence() for one pair."
        )
    if isinstance(values, Mapping | Set) or hasattr(values, "columns"):
        raise InputError(f"{name} is a {type(values).__name__}; pass one list or column.")
    values = _unwrap(values)
    if not hasattr(values, "__iter__"):
        raise InputError(f"{name} is {_describe(values)}, but must be a list.")
    return list(values)


def as_text(value: Any, is_reference: bool) -> str:
    if isinstance(value, str):
        return str.__str__(value)
    side = "a reference" if is_reference else "the hypothesis"
    if isinstance(value, Integral) or (hasattr(value, "__len__") and not isinstance(value, bytes)):
        advice = "for lists of tokens or ids, set pretokenized=True"
    else:
        advice = 'write a missing text as ""'
    raise SegmentError(f"{side} is {_describe(value)}, not a string; {advice}")


def as_tokens(value: Any, is_reference: bool) -> list[Any]:
    tokens = value if type(value) is list else _unwrap(value)
    if not isinstance(tokens, list | tuple):
        side = "a reference" if is_reference else "the hypothesis"
        raise SegmentError(
            f"{side} is {_describe(value)}, but pretokenized=True needs a list of tokens or ids"
        )
    return tokens if type(tokens) is list else list(tokens)


def as_references(entry: Any, pretokenized: bool) -> list[Any]:
    """One segment's references, given as one or as several."""
    entry = entry if type(entry) is list else _unwrap(entry)
    if not isinstance(entry, list | tuple):
        return [entry]
    if pretokenized:
        first = _unwrap(entry[0]) if entry else None
        return list(entry) if isinstance(first, list | tuple) else [entry]
    if not entry:
        raise SegmentError("its list of references is empty")
    return list(entry)


def as_weights(entry: Any, references: int) -> list[float]:
    """One segment's reference weights, for ΔBLEU."""
    entry = _unwrap(entry)
    weights = list(entry) if isinstance(entry, list | tuple) else [entry]
    if len(weights) != references:
        raise SegmentError(f"it has {references} references but {len(weights)} weights")
    for weight in weights:
        if not isinstance(weight, Real) or not -1 <= float(weight) <= 1:
            raise SegmentError(f"the weight {weight!r} is not a number from -1 to 1")
    if max(weights) <= 0:
        raise SegmentError("no reference has a weight above 0")
    return weights
