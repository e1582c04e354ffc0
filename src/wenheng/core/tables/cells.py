"""Turn stored cells into the texts and numbers that the user wrote."""

from collections.abc import Callable
from math import isfinite
from typing import Any

MISSING: Any = object()  # the cell of a record that lacks the field


class CellError(Exception):
    """Its text completes a sentence that starts with the field's name."""

    index = 0


class Unreadable:
    """A cell that is a fault only if its field is used."""

    def __init__(self, problem: str) -> None:
        self.problem = problem


def each(convert: Callable[[Any], Any], cells: list[Any]) -> list[Any]:
    values: list[Any] = []
    try:
        for cell in cells:
            values.append(convert(cell))
    except CellError as error:
        error.index = len(values)
        raise
    return values


def are_texts(cells: list[Any]) -> bool:
    return set(map(type, cells)) == {str}


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if cell is MISSING:
        raise CellError("is missing")
    if cell is None or cell != cell:
        raise CellError(f'is {"null" if cell is None else "NaN"}; write an empty text as ""')
    if isinstance(cell, Unreadable):
        raise CellError(cell.problem)
    if isinstance(cell, dict):
        keys = ", ".join(list(cell)[:10])
        raise CellError(f"is an object, not a text; name one of its keys ({keys}) by a dotted path")
    if isinstance(cell, list):
        if len(cell) == 1 and isinstance(cell[0], str):
            return cell[0]
        raise CellError(
            f"is a list of {len(cell)}, not a text; name an item by a dotted path, as in FIELD.0"
        )
    if isinstance(cell, bytes):
        raise CellError("holds bytes, not text")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def texts(cells: list[Any]) -> list[str]:
    return cells if are_texts(cells) else each(as_text, cells)


def optional_texts(cells: list[Any]) -> list[str]:
    """As `texts`, with "" for null, NaN and a missing field."""
    return texts(["" if _is_absent(cell) else cell for cell in cells])


def _is_absent(cell: Any) -> bool:
    return cell is None or cell is MISSING or bool(cell != cell)


def as_number(cell: Any) -> float | None:
    """None for an empty cell, which is also what null, NaN and a missing field stand for."""
    if _is_absent(cell):
        return None
    text = as_text(cell).strip()
    if not text:
        return None
    try:
        number = float(text)
    except ValueError:
        number = _spelled_otherwise(text)
    if number != number:
        return None
    if not isfinite(number) or "_" in text:
        raise CellError(f"is {text[:40]!r}, which is not a finite number")
    return number


def _spelled_otherwise(text: str) -> float:
    from unicodedata import normalize

    spelling = normalize("NFKC", text).replace("\u2212", "-").lower()
    if spelling in ("true", "false"):
        return float(spelling == "true")
    whole, comma, fraction = spelling.partition(",")
    digits = whole.lstrip("+-")
    if len(fraction) == 3 and digits.isdigit() and len(digits) <= 3 and digits[0] != "0":
        raise CellError(
            f"is {text!r}, whose comma may mark decimals or thousands; "
            f"write {whole}.{fraction} or {whole}{fraction}"
        )
    try:
        return float(f"{whole}.{fraction}" if comma else spelling)
    except ValueError:
        raise CellError(
            f"is {text[:40]!r}, which is not a number; if there is none, leave it empty"
        ) from None


def numbers(cells: list[Any]) -> list[float | None]:
    return each(as_number, cells)
