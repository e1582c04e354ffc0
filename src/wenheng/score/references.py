"""A segment's references and their weights, gathered from cells of one or more files."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from wenheng.core.tables.cells import CellError, are_texts, as_number, as_text, each
from wenheng.core.tables.table import Field, Table, plain
from wenheng.score.alignment import Column

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""


def _as_entry(cell: Any) -> str | list[str]:
    if not isinstance(cell, list):
        return as_text(cell)
    if not cell:
        raise CellError("is an empty list, but a segment needs a reference")
    try:
        return as_text(cell[0]) if len(cell) == 1 else list(map(as_text, cell))
    except CellError as error:
        raise CellError(f"has an item that {error}") from None


def _entries(cells: list[Any]) -> list[Any]:
    if are_texts(cells):
        return cells
    are_lists = set(map(type, cells)) == {list} and min(map(len, cells)) > 1
    if are_lists and are_texts(list(chain.from_iterable(cells))):
        return cells
    return each(_as_entry, cells)


def _is_written_list(cell: Any) -> bool:
    """Whether the cell is a list of texts, as JSON, Python or NumPy prints one."""
    return bool(re.fullmatch(rf"\[\s*(?:{_STRING}\s*(?:,\s*)?)*\]", str(cell).strip()))


def _as_written_list(cell: Any) -> str | list[str]:
    text = as_text(cell)
    if not _is_written_list(text):
        return text
    import json
    from ast import literal_eval

    try:
        return _as_entry(json.loads(text))
    except ValueError:
        pass
    try:
        return _as_entry([literal_eval(item) for item in re.findall(_STRING, text)])
    except (SyntaxError, ValueError):
        raise CellError("is a list with a broken escape in it") from None


def _written_lists(cells: list[Any]) -> list[Any]:
    return each(_as_written_list, cells)


def reference_field(table: Table, name: str, systems: Sequence[Column]) -> Field:
    """In a CSV file or spreadsheet, a cell may spell out a list of references.

    Under a singular name it could be one answer, when the task is to write a list.
    """
    if not table.has_header:
        return Field(name, _entries)
    outputs = (cell for column in systems for cell in column.table.first_cells(column.field.name))
    has_lists = plain(name).endswith("s") or (
        all(map(_is_written_list, table.first_cells(name)))
        and not any(str(cell).lstrip().startswith("[") for cell in outputs)
    )
    return Field(name, _written_lists if has_lists else _entries)


def _as_weights(cell: Any) -> list[float | None]:
    if isinstance(cell, str):
        is_bracketed = cell.lstrip().startswith("[")
        cell = (cell.replace(",", " ") if is_bracketed else cell).strip(" []").split() or ""
    return list(map(as_number, cell if isinstance(cell, list) else [cell]))


def weight_lists(cells: list[Any]) -> list[list[float | None]]:
    return each(_as_weights, cells)


def as_list(entry: Any) -> list[Any]:
    return entry if isinstance(entry, list) else [entry]


def merge(columns: Sequence[list[Any]], optional: Sequence[bool]) -> list[Any]:
    """One entry a segment. An empty cell of an optional column is no reference, if others are."""
    if len(columns) == 1:
        return columns[0]
    rows = zip(*columns, strict=True)
    if all(map(are_texts, columns)) and not (any(optional) and any("" in c for c in columns)):
        return list(map(list, rows))
    return [[text for i in kept(row, optional) for text in as_list(row[i])] for row in rows]


def kept(row: Sequence[Any], optional: Sequence[bool]) -> list[int]:
    return [i for i, entry in enumerate(row) if entry or not optional[i]] or [0]


def merge_weights(
    weights: Sequence[list[Any] | float], columns: Sequence[list[Any]], optional: Sequence[bool]
) -> list[Any]:
    """One list a segment, from a constant or a column for each column of references."""
    if len(weights) < len(columns) and isinstance(weights[0], list):
        return weights[0]
    merged = []
    for segment, row in enumerate(zip(*columns, strict=True)):
        own: list[Any] = []
        for i in kept(row, optional):
            weight = weights[i]
            own += weight[segment] if isinstance(weight, list) else [weight] * len(as_list(row[i]))
        merged.append(own)
    return merged
