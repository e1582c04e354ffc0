"""Spreadsheets. The sheet whose header has the fields wanted is held in memory."""

import io
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from wenheng.core.errors import InputError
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


def _rows(sheet: Any, formulas: Formulas) -> Iterator[Row]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    for number, stored in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        cells = list(map(_as_typed, stored))
        for column, text in formulas.get(number, {}).items():
            if 0 <= column - left < len(cells):
                cells[column - left] = text
        yield number, cells


class WorkbookTable(GridTable):
    unit = "row"

    def __init__(self, source: Source, known: Collection[str]) -> None:
        self.source = source
        calamine = require("python_calamine", "tables", f"Reading {source.name}")
        data = source.whole_bytes()
        if not data:
            raise InputError(f"{source.name} is empty.")
        self.formulas = inspect(data, source.name)
        try:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = [
                book.get_sheet_by_name(sheet.name)
                for sheet in book.sheets_metadata
                if sheet.typ == calamine.SheetTypeEnum.WorkSheet
                and sheet.visible == calamine.SheetVisibleEnum.Visible
            ]
        except calamine.CalamineError as error:
            raise InputError(f"Cannot read {source.name} as a spreadsheet: {error}.") from None
        headers = [(find_header(islice(_rows(s, {}), HEADER_ROWS), known), s) for s in sheets]
        found = [(header, sheet) for header, sheet in headers if header]
        if not found:
            raise InputError(f"{source.name} is empty.")
        header, self.sheet = max(found, key=lambda pair: (pair[0].known, pair[1].height))
        rivals = [sheet.name for other, sheet in found if other.known == header.known]
        if header.known and len(rivals) > 1:
            raise InputError(
                f"{source.name} has several sheets that could be meant: {', '.join(rivals)}. "
                "Hide the others, or save each in a file of its own."
            )
        self.set_header(header)

    def body(self) -> Iterator[Row]:
        rows = _rows(self.sheet, self.formulas.get(self.sheet.name, {}))
        return islice(rows, self.header.row, None)
