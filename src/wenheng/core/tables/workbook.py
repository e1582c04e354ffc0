"""Spreadsheets. The sheet whose header has the fields wanted is held in memory."""

import io
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from wenheng.core.errors import EmptyError, InputError
from wenheng.core.extras import require
from wenheng.core.files import Source
from wenheng.core.tables.cells import Unreadable
from wenheng.core.tables.grid import HEADER_ROWS, GridTable, Row, find_header
from wenheng.core.tables.xlsx_archive import Formulas, inspect


def _as_typed(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return _number_as_typed(cell)
    if type(cell).__name__ == "CellError":
        return Unreadable(f"holds the spreadsheet error {cell.value}")
    return str(cell)


def _number_as_typed(number: float) -> str:
    """The 15 digits that a spreadsheet keeps, without an exponent where it would show none."""
    if number.is_integer() and abs(number) < 1e16:
        return str(int(number))
    text = f"{number:.15g}"
    if "e-" in text and abs(number) >= 1e-9:
        from decimal import Decimal

        return f"{Decimal(text):f}"
    return text


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By their first row, the column and last row of merged cells that span rows."""
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges:
        if bottom > top:
            spans.setdefault(top + 1, []).append((column, bottom + 1))
    return spans


def _rows(sheet: Any, formulas: Formulas, has_merges: bool) -> Iterator[Row]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    spans = _merged_downwards(sheet) if has_merges else {}
    merged: dict[int, tuple[int, Any]] = {}  # by index in a row: the last row, and the value
    for number, stored in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        cells = list(map(_as_typed, stored))
        for column, text in formulas.get(number, {}).items():
            if 0 <= column - left < len(cells):
                cells[column - left] = text
        for column, last in spans.get(number, ()):
            if 0 <= column - left < len(cells):
                merged[column - left] = last, cells[column - left]
        for index, (last, value) in merged.items():
            if number <= last:
                cells[index] = value
        yield number, cells


class WorkbookTable(GridTable):
    unit = "row"

    def __init__(self, source: Source, known: Collection[str]) -> None:
        self.source = source
        calamine = require("python_calamine", "tables", f"Reading {source.name}")
        data = source.whole_bytes()
        if not data:
            raise EmptyError(f"{source.name} is empty.")
        self.formulas = inspect(data, source.name)
        self.has_merges = not data.startswith(b"mimetype", 30)  # the library has none for ODS
        try:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=self.has_merges)
                for sheet in book.sheets_metadata
                if sheet.typ == calamine.SheetTypeEnum.WorkSheet
                and sheet.visible == calamine.SheetVisibleEnum.Visible
            ]
        except calamine.CalamineError as error:
            raise InputError(f"Cannot read {source.name} as a spreadsheet: {error}.") from None
        headers = [(find_header(islice(self._rows(s), HEADER_ROWS), known), s) for s in sheets]
        found = [(header, sheet) for header, sheet in headers if header]
        if not found:
            raise EmptyError(f"{source.name} is empty.")
        header, self.sheet = max(found, key=lambda pair: (pair[0].known, pair[1].height))
        rivals = [sheet.name for other, sheet in found if other.known == header.known]
        if header.known and len(rivals) > 1:
            raise InputError(
                f"{source.name} has several sheets that could be meant: {', '.join(rivals)}. "
                "Hide the others, or save each in a file of its own."
            )
        self.set_header(header)

    def _rows(self, sheet: Any) -> Iterator[Row]:
        return _rows(sheet, self.formulas.get(sheet.name, {}), self.has_merges)

    def body(self) -> Iterator[Row]:
        return islice(self._rows(self.sheet), self.header.row, None)
