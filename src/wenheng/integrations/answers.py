"""Datasets often store an answer such as 42 as a number."""

from numbers import Integral
from typing import Any


def as_digits(entry: Any) -> Any:
    """A cell with its integer, or each one in its list, as text."""
    if isinstance(entry, list | tuple):
        return list(map(as_digits, entry))
    return str(entry) if isinstance(entry, Integral) and not isinstance(entry, bool) else entry
