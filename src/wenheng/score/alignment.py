"""Read fields of several files in step: by position, with their ids checked, or joined by id."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.files import MOST_HELD
from wenheng.core.tables.cells import MISSING, CellError, as_text, each
from wenheng.core.tables.table import BLOCK_RECORDS, Block, Field, Table, plain
from wenheng.score.corpus import batch_size
from wenheng.score.fields import CERTAIN_IDS, id_fields

MOST_JOINED_SEGMENTS = 10_000_000


class Column(NamedTuple):
    table: Table
    field: Field


def _as_id(cell: Any) -> str:
    text = as_text(cell).strip()
    if not text:
        raise CellError("is empty, but must hold an id")
    return _whole(text)


def _whole(text: str) -> str:
    """pandas writes 7 as 7.0 once its column has had a gap."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def ids(cells: list[Any]) -> list[str]:
    return each(_as_id, cells)


def loose_ids(cells: list[Any]) -> list[str]:
    """Ids that the user did not ask for, and that therefore never fail to be read."""
    if not set(map(type, cells)) <= {str, int}:
        cells = ["" if cell is None or cell is MISSING else cell for cell in cells]
    found = list(map(str.strip, map(str, cells)))
    return list(map(_whole, found)) if ".0" in "".join(found) else found


def _values(table: Table, field: Field) -> Iterator[Any]:
    return chain.from_iterable(block.columns[0] for block in table.read([field]))


class _Reader:
    """One table's columns, handed out in pieces of any size."""

    def __init__(self, table: Table, blocks: Iterator[Block]) -> None:
        self.table = table
        self.blocks = (block.columns for block in blocks)
        self.held: list[list[Any]] = []
        self.size = 0

    def fill(self, wanted: int) -> None:
        if self.size < wanted and (columns := next(self.blocks, None)):
            if self.size:
                columns = [old + new for old, new in zip(self.held, columns, strict=True)]
            self.held, self.size = columns, len(columns[0])

    def take(self, size: int) -> list[list[Any]]:
        taken = [column[:size] for column in self.held]
        self.held = [column[size:] for column in self.held]
        self.size -= size
        return taken

    def remaining(self) -> int:
        return self.size + sum(len(columns[0]) for columns in self.blocks)


class ByPosition:
    """Segment i is record i of every file. Ids, where files have them, must bear that out."""

    def __init__(self, check_ids: bool) -> None:
        self.check_ids = check_ids

    def blocks(self, table: Table, fields: Sequence[Field]) -> Iterator[Block]:
        return table.read(fields)

    def place(self, table: Table, index: int) -> str:
        field = table.fields[0] if table.fields else ""
        rows = chain.from_iterable(block.rows for block in table.cells([field]))
        return table.place(next(islice(rows, self.position(table, index), None)))

    def position(self, table: Table, index: int) -> int:
        """Which of a table's records a segment is."""
        return index

    def read(self, columns: Sequence[Column]) -> Iterator[list[list[Any]]]:
        """Batches with the same segments of each column. Every file is passed over once."""
        pairs = _id_pairs([column.table for column in columns]) if self.check_ids else []
        wanted = list(dict.fromkeys([*columns, *chain.from_iterable(pairs)]))
        by_table: dict[Table, list[Column]] = {}
        for column in wanted:
            by_table.setdefault(column.table, []).append(column)
        readers = [
            _Reader(table, self.blocks(table, [column.field for column in own]))
            for table, own in by_table.items()
        ]
        order = list(chain.from_iterable(by_table.values()))
        done, size = 0, 1
        while True:
            for reader in readers:
                reader.fill(size)
            available = min(reader.size for reader in readers)
            if not available:
                break
            size = batch_size([cells for reader in readers for cells in reader.held])
            taken = (cells for reader in readers for cells in reader.take(min(size, available)))
            batch = dict(zip(order, taken, strict=True))
            pairs = [pair for pair in pairs if self._ids_agree(pair, batch, done)]
            yield [batch[column] for column in columns]
            done += min(size, available)
        _check_counts({reader.table: done + reader.remaining() for reader in readers})

    def _ids_agree(
        self, pair: tuple[Column, Column], batch: dict[Column, list[Any]], start: int
    ) -> bool:
        """False if two fields turn out not to be the same ids; an error if rows are misaligned."""
        first, second = pair
        if batch[first] == batch[second]:
            return True
        if not _are_same_ids(first, second, batch[first]):
            return False
        i = first_difference(batch[first], batch[second])
        here, there = (
            f'{self.place(column.table, start + i)} has {column.field.name} "{batch[column][i]}"'
            for column in (second, first)
        )
        raise InputError(
            f"{here} but {there}. Join the files with --id-field {first.field.name}, "
            "or pair their rows as they stand with --id-field none."
        )


def _are_same_ids(first: Column, second: Column, sample: list[str]) -> bool:
    """Whether two fields that differ still name segments, and not, say, requests or raters."""
    name = plain(first.field.name)
    if name == plain(second.field.name):
        distinct = set(sample)
        is_unique = len(distinct) == len(sample)
        if name in CERTAIN_IDS or (is_unique and not distinct.isdisjoint(_values(*second))):
            return True
    return sum(map(hash, _values(*first))) == sum(map(hash, _values(*second)))  # only reordered


def first_difference(first: list[Any], second: list[Any]) -> int:
    return next(i for i, (a, b) in enumerate(zip(first, second, strict=True)) if a != b)


def _id_pairs(tables: Sequence[Table]) -> list[tuple[Column, Column]]:
    """Fields to compare: ids of the same name, and each file's likeliest id whatever its name."""
    firsts: dict[str | None, Column] = {}
    pairs = []
    for table in dict.fromkeys(tables):
        fields = id_fields(table)
        for key, field in [*((plain(f), f) for f in fields), *((None, f) for f in fields[:1])]:
            column = Column(table, Field(field, loose_ids))
            if firsts.setdefault(key, column).table is not table:
                pairs.append((firsts[key], column))
    return list(dict.fromkeys(pairs))


def _check_counts(counts: dict[Table, int]) -> None:
    def amount(table: Table) -> str:
        return f"{counts[table]} {'record' if table.fields else 'line'}{'s' * (counts[table] != 1)}"

    *others, last = counts
    for table in others:
        if counts[table] != counts[last]:
            longer = table if counts[table] > counts[last] else last
            unit = "record" if table.fields else "line"
            theirs = counts[last] if bool(table.fields) == bool(last.fields) else amount(last)
            raise InputError(
                f"{table.source.name} has {amount(table)} but {last.source.name} has {theirs}. "
                f"Each {unit} must be one segment.{_blank_lines(longer)}"
            )


def _blank_lines(table: Table) -> str:
    """The usual reason why a plain-text file is too long, if it applies."""
    lines = () if table.fields else _values(table, Field("", list))
    blank = next((number for number, line in enumerate(lines, 1) if not line.strip()), None)
    return f" A blank line is one too, such as {table.place(blank)}." if blank else ""


class ById(ByPosition):
    """Segments are in the anchor's order. A file in another order is held in memory."""

    def __init__(self, id_field: str, anchor: Table) -> None:
        super().__init__(check_ids=False)
        self.id_field = id_field
        self.anchor = anchor
        self.index = self._positions(anchor)
        self.orders: dict[Table, list[int] | None] = {anchor: None}

    def _positions(self, table: Table) -> dict[str, int]:
        field = Field(table.require(self.id_field), ids)
        positions: dict[str, int] = {}
        for position, key in enumerate(_values(table, field)):
            if positions.setdefault(key, position) != position:
                raise InputError(
                    f'{self._record(table, position)}: the id "{key}" is repeated; '
                    f"it is also at {self._record(table, positions[key])}."
                )
            if position == MOST_JOINED_SEGMENTS:
                raise InputError(
                    f"{table.source.name} passes the limit of {MOST_JOINED_SEGMENTS:,} records for "
                    "--id-field. Sort the files alike and leave that option out."
                )
        return positions

    @staticmethod
    def _record(table: Table, position: int) -> str:
        return ByPosition(check_ids=False).place(table, position)

    def _order(self, table: Table) -> list[int] | None:
        """For each segment, its position in the table; None if they are the same."""
        if table not in self.orders:
            positions = self._positions(table)
            self._check_covered(self.anchor, self.index, table, positions)
            self._check_covered(table, positions, self.anchor, self.index)
            is_same = positions == self.index
            self.orders[table] = None if is_same else [positions[key] for key in self.index]
        return self.orders[table]

    def _check_covered(
        self, table: Table, positions: dict[str, int], other: Table, others: dict[str, int]
    ) -> None:
        if absent := [key for key in positions if key not in others]:
            more = f", nor {len(absent) - 1:,} more of that file's ids" if absent[1:] else ""
            raise InputError(
                f'{other.source.name} has no record with the id "{absent[0]}" '
                f"({self._record(table, positions[absent[0]])}){more}."
            )

    def follow(self, table: Table, leader: Table) -> None:
        """Take a file without ids to be in the order of another."""
        self.orders[table] = self._order(leader)
        count = sum(1 for _ in _values(table, Field(table.fields[0] if table.fields else "", list)))
        _check_counts({table: count, leader: len(self.index)})

    def position(self, table: Table, index: int) -> int:
        order = self._order(table)
        return index if order is None else order[index]

    def blocks(self, table: Table, fields: Sequence[Field]) -> Iterator[Block]:
        order = self._order(table)
        if order is None:
            yield from table.read(fields)
            return
        held: list[list[Any]] = [[] for _ in fields]
        size = 0
        for block in table.read(fields):
            for column, cells in zip(held, block.columns, strict=True):
                column += cells
                size += sum(map(len, map(str, cells)))
            if size > MOST_HELD:
                raise InputError(
                    f"{table.source.name} is in another order than {self.anchor.source.name}, and "
                    f"passes the limit of {MOST_HELD / 1e9:g} GB for a join. Sort the files alike."
                )
        for start in range(0, len(order), BLOCK_RECORDS):
            positions = order[start : start + BLOCK_RECORDS]
            yield Block((), [[column[i] for i in positions] for column in held])
