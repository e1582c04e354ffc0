"""Rows under a header, as CSV files and spreadsheets have them."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from wenheng.core.errors import EmptyError, InputError
from wenheng.core.tables.cells import CellError, as_number
from wenheng.core.tables.table import BLOCK_RECORDS, Block, Table, count_known, plain

HEADER_ROWS = 50  # the header is among a file's first rows
TOTALS = ("total", "totals", "sum", "average", "avg", "mean", "合计", "总计", "平均", "平均值")

Row = tuple[int, list[Any]]


class Header(NamedTuple):
    known: int  # how many of its names the caller is looking for
    row: int
    names: list[str]
    wanted: list[int]  # where those are

    @property
    def width(self) -> int:
        return max(i for i, name in enumerate(self.names, 1) if name)

    @property
    def is_certain(self) -> bool:
        return self.known > 0 and self.width > 1


def _filled(cells: list[Any]) -> int:
    return sum(1 for cell in cells if not isinstance(cell, str) or cell.strip())


def find_header(rows: Iterable[Row], known: Collection[str]) -> Header | None:
    """The first row that has a known name and is no title; or else the first that is no title."""
    best = None
    widest = 0
    filled = [0, 0]
    for number, cells in rows:
        names = [cell.strip() if isinstance(cell, str) else "" for cell in cells]
        # Two rows as full as this one, right above it, are a table that has already begun.
        filled.append(_filled(cells))
        is_data = 1 < filled[-1] <= min(filled[-3:-1])
        if not any(names) or names[0].startswith(("# ", "##")):
            continue
        wanted = [i for i, name in enumerate(names) if count_known([name], known)]
        header = Header(count_known(names, known), number, names, wanted)
        # Below the first row, one known name could be data, unless the rows above are narrower.
        follows_title = widest == 1 and best is not None and not best.known
        is_wider = header.width > widest
        is_named = header.known > 1 and not is_data
        if best is None or is_named or (is_wider and (header.known or follows_title)):
            best = header
        widest = max(widest, header.width)
        if best.is_certain:
            break
    return best


def _is_totals(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if cell != ""]
    if not isinstance(filled[0], str) or plain(filled[0]).rstrip(":") not in TOTALS:
        return False
    try:
        return len(filled) < len(cells) and None not in map(as_number, filled[1:])
    except CellError:
        return False


class GridTable(Table):
    has_header = True

    def set_header(self, header: Header | None) -> None:
        if header is None:
            raise EmptyError(f"{self.source.name} is empty.")
        self.header = header
        self.fields = [name for name in header.names if name]

    @abstractmethod
    def body(self) -> Iterator[Row]:
        """The rows below the header."""

    def _records(self) -> Iterator[Row]:
        """Skip empty rows, except in a lone column, where they are its empty cells."""
        width = len(self.header.names)
        is_lone = len(self.fields) == 1
        first_name = self.header.names[0]
        header_starts = () if is_lone else (first_name, "\ufeff" + first_name)
        blank: list[Row] = []
        last = None
        for row in self.body():
            number, cells = row
            if not (cells and cells[0] != "" and len(cells) == width and width > 1):
                if not _filled(cells) and not (width == 1 and self.is_written(cells)):
                    if is_lone:
                        blank.append((number, [""] * width))
                    continue
                if len(cells) < width or _filled(cells[width:]):
                    raise InputError(self.ragged(number, cells))
                if last is None and self._is_units(cells):
                    raise InputError(
                        f"{self.place(number)}: the row under the header has no texts, only "
                        "units or notes. Delete it."
                    )
            if cells[0] in header_starts and self._is_header(cells):
                continue
            if blank:
                yield from blank
                blank = []
            yield row
            last = row
        if last and not is_lone and _filled(last[1]) and _is_totals(last[1][:width]):
            raise InputError(f"{self.place(last[0])}: this is a row of totals. Delete it.")

    def _is_header(self, cells: list[Any]) -> bool:
        """Files joined end to end repeat their header."""
        return cells[1:] == self.header.names[1:]

    def _is_units(self, cells: list[Any]) -> bool:
        wanted = self.header.wanted
        return len(wanted) > 1 and 0 not in wanted and not _filled([cells[i] for i in (0, *wanted)])

    def is_written(self, cells: list[Any]) -> bool:
        """Whether an empty row of a lone column was written out, and so counts even at the end."""
        return False

    def ragged(self, number: int, cells: list[Any]) -> str:
        return (
            f"{self.place(number)}: the row that starts {cells[0][:20]!r} has {len(cells)} "
            f"cell{'s' * (len(cells) != 1)} but the header, on {self.unit} {self.header.row}, "
            f"has {len(self.header.names)}."
        )

    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        indexes = [self.header.names.index(field) for field in fields]
        records = self._records()
        size = 16  # grows to suit the rows, which may be whole documents
        while block := list(islice(records, size)):
            numbers, rows = zip(*block, strict=True)
            yield Block(numbers, [[row[i] for row in rows] for i in indexes])
            characters = sum(len(str(cell)) for cell in rows[-1]) + 1
            size = min(2 * size, BLOCK_RECORDS, 1 + (1 << 20) // characters)
