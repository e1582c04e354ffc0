"""Small lists that people type: seeds, labels, dictionaries and questions."""

import csv
from collections.abc import Collection, Iterator
from itertools import chain

from wenheng.core.files import Source
from wenheng.core.tables.table import plain

_SEPARATORS = "\t,，;"
_ROWS_ABOVE_HEADER = 5


def numbered_lines(source: Source) -> Iterator[tuple[str, str]]:
    """Each line with its place, less blank lines and # comments."""
    for number, line in enumerate(chain.from_iterable(source.lines()), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield f"{source.name}, line {number}", line


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in _SEPARATORS if mark in line), None)
    if separator is None:
        return line.split()
    cells = next(
        csv.reader(
            [line.replace("\r", "").replace("\0", "")], delimiter=separator, skipinitialspace=True
        )
    )
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def read_rows(source: Source, header: Collection[str] = ()) -> list[tuple[str, list[str]]]:
    """Cells are split by a tab, a comma, a semicolon or, failing those, spaces.

    A row near the top that starts with one of the `header` names is dropped, with all above it.
    """
    rows = [(place, cells) for place, line in numbered_lines(source) if (cells := _cells(line))]
    for index, (_, cells) in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        if len(cells) > 1 and plain(cells[0]) in header and plain(cells[1]) in header:
            return rows[index + 1 :]
    return rows
