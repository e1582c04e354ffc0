"""CSV and TSV, streamed. The header shows which separator a file uses."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import LONGEST_LINE, Source
from wenheng.core.tables.grid import HEADER_ROWS, GridTable, Header, Row, find_header

SEPARATORS = {"csv": ",;\t|", "tsv": "\t,;|"}
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')


def _top_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """The first rows, read leniently, since the separator may be the wrong one."""
    cleaned = ("" if line.startswith("sep=") else line.replace("\0", "") for line in lines)
    reader = csv.reader(cleaned, delimiter=separator, skipinitialspace=True)
    for cells in reader:
        yield reader.line_num, cells


def _merit(header: Header | None) -> tuple[int, ...]:
    """Ranks the headers that different separators give. Those further down may be in a text."""
    if header is None:
        return ()
    if header.is_certain:
        return (2, -header.row, header.known)
    return (header.known, header.width > 1, -header.row)


class DelimitedTable(GridTable):
    def __init__(self, source: Source, format: str, known: Collection[str]) -> None:
        self.source = source
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        top = list(islice(self._lines(), HEADER_ROWS))
        choices = [(mark, find_header(_top_rows(top, mark), known)) for mark in SEPARATORS[format]]
        self.separator, header = max(choices, key=lambda choice: _merit(choice[1]))
        self.set_header(header)
        line = top[self.header.row - 1]
        self.is_padded = 0 < line.count(self.separator) == line.count(f"{self.separator} ")
        self.is_quoted = (
            self.separator != "\t" or format == "csv" or '"' in line or self._has_csv_quoting()
        )

    def _lines(self) -> Iterator[str]:
        return chain.from_iterable(io.StringIO(text, newline="") for text in self.source.texts())

    def _has_csv_quoting(self) -> bool:
        """Some programs quote TSV cells as in CSV; for others a quotation mark is just text."""
        if not any('"' in text for text in self.source.texts()):
            return False
        tabs = len(self.header.names) - 1
        is_text = is_needed = has_bare_comma = False
        all_have_commas = True
        for line in islice(self._lines(), self.header.row, None):
            fits = line.rstrip().count("\t") <= tabs <= line.count("\t")
            if not tabs or (not fits and line.strip()):
                return True  # only quoting can explain a row of another width
            if is_text or not ('"' in line or ("," in line and not has_bare_comma)):
                continue
            for cell in line.rstrip("\r\n").split("\t"):
                if '"' not in cell:
                    has_bare_comma |= "," in cell
                elif _QUOTED_CELL.fullmatch(cell):
                    is_needed |= cell == '""' or '"' in cell[1:-1]
                    all_have_commas &= "," in cell
                else:
                    is_text = True
        # Excel quotes every cell that has a comma, even between tabs.
        return not is_text and (is_needed or (all_have_commas and not has_bare_comma))

    def body(self) -> Iterator[Row]:
        above = self.header.row
        reader = csv.reader(
            islice(self._lines(), above, None),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            skipinitialspace=self.is_padded,
            strict=True,
        )
        number = above + 1
        try:
            for cells in reader:
                yield number, cells
                number = above + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.place(number)}: cannot read the row ({error}). A cell that starts with a "
                "quotation mark must end with one, and have those inside it doubled."
            ) from None

    def is_written(self, cells: list[Any]) -> bool:
        return cells == [""]

    def ragged(self, number: int, cells: list[Any]) -> str:
        advice = " Put a text that holds the separator or a line break in quotation marks."
        return super().ragged(number, cells) + advice
