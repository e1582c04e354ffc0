"""What every format is read as: numbered records with named fields, a block at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from wenheng.core.errors import EmptyError, InputError, suggest
from wenheng.core.files import Source
from wenheng.core.tables.cells import CellError

BLOCK_RECORDS = 1024
MOST_FIELDS_LISTED = 40


class Block(NamedTuple):
    rows: Sequence[int]  # each record's line or row in the file, from 1
    columns: list[list[Any]]


class Field(NamedTuple):
    """A field to read, and the function of `cells` that checks and converts a list of its cells."""

    name: str
    convert: Callable[[list[Any]], list[Any]]


def plain(name: str) -> str:
    """A field's name without the differences that people ignore: case, width and word breaks."""
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFKC", name).replace("\ufeff", "")
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())


def count_known(names: Iterable[str], known: Collection[str]) -> int:
    """How many of the known names, which are in `plain` form, are among these."""
    return len({plain(name) for name in names if len(name) < 200}.intersection(known))


class Table(ABC):
    source: Source
    fields: list[str]
    unit = "line"  # what a block's `rows` count
    has_header = False  # whether the names come from a row that might really be data

    @abstractmethod
    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        """The cells as stored, for fields that `find` gave. No block is empty."""

    def read(self, fields: Sequence[Field]) -> Iterator[Block]:
        """The converted cells. A fault is reported with its file, line and field."""
        is_empty = True
        for rows, columns in self.cells([field.name for field in fields]):
            is_empty = False
            pairs = zip(fields, columns, strict=True)
            yield Block(rows, [self._convert(field, cells, rows) for field, cells in pairs])
        if is_empty:
            raise EmptyError(f"{self.source.name} has no records.")

    def first_cells(self, field: str) -> list[Any]:
        """The field's first block of cells, as stored."""
        return next(self.read([Field(field, list)])).columns[0]

    def _convert(self, field: Field, cells: list[Any], rows: Sequence[int]) -> list[Any]:
        try:
            return field.convert(cells)
        except CellError as error:
            subject = f'field "{field.name}"' if field.name else "the line"
            raise InputError(f"{self.place(rows[error.index])}: {subject} {error}.") from None

    def place(self, row: int) -> str:
        return f"{self.source.name}, {self.unit} {row}"

    def find(self, name: str) -> str | None:
        """The field that a user means by this name, if there is one."""
        found = [field for field in self.fields if field == name]
        found = found or [field for field in self.fields if plain(field) == plain(name)]
        if len(found) > 1:
            raise InputError(
                f'{self.source.name} has {len(found)} fields called "{name}". Rename all but one.'
            )
        return found[0] if found else None

    def expect(self, name: str) -> str | None:
        """As `find`, for a field that some records may have although the first do not."""
        return self.find(name)

    def require(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            choices = suggest(name, self._listed_fields()) if self.fields else self.listing()
            raise InputError(f'{self.source.name} has no field "{name}". {choices}')
        return found

    def listing(self) -> str:
        """A sentence that names the fields."""
        if not self.fields:
            return (
                "It is read as plain text; name another format with a prefix, "
                f"as in jsonl:{self.source.path}."
            )
        where = "Its header row has" if self.has_header else "Its fields are"
        return f"{where}: {', '.join(self._listed_fields())}."

    def _listed_fields(self) -> list[str]:
        names = [name if len(name) <= 60 else f"{name[:57]}..." for name in self.fields]
        return names if len(names) <= MOST_FIELDS_LISTED else [*names[:MOST_FIELDS_LISTED], "..."]
