"""A JSON file, in any of the shapes that pipelines give a table. Its text is held in memory."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from wenheng.core.errors import EmptyError, InputError
from wenheng.core.files import Source
from wenheng.core.tables.json_values import JsonText, skip_space
from wenheng.core.tables.nested import SAMPLE_RECORDS, NestedTable, as_record
from wenheng.core.tables.table import BLOCK_RECORDS, Block, count_known

KEY_FIELD = "id"  # the field that an object's keys become


def _is_record_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_split(document: dict[str, Any]) -> bool:
    """Whether it is pandas' "split" layout: a list of names and a list of rows."""
    names, rows = document.get("columns"), document.get("data")
    return (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(name, str) for name in names)
        and all(isinstance(row, list) and len(row) == len(names) for row in rows)
    )


def _from_columns(columns: dict[str, Any], name: str) -> list[Any]:
    if len(set(map(len, columns.values()))) > 1:
        sizes = ", ".join(f"{key} has {len(column)}" for key, column in columns.items())
        raise InputError(f"{name}: its lists differ in length ({sizes}).")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _records_of(document: dict[str, Any], known: Collection[str], json: JsonText) -> list[Any]:
    """The records of a file that is one object."""
    name = json.name
    lists = {key: value for key, value in document.items() if _is_record_list(value)}
    named = {key: value for key, value in document.items() if count_known([key], known)}
    holders = [key for key, value in lists.items() if count_known(value[0], known)]
    holders = holders or ([] if named else list(lists))
    if len(holders) > 1:
        raise InputError(
            f"{name} has several lists of records ({', '.join(holders[:10])}). "
            "Save the one to score in a file of its own."
        )
    if holders:  # {"settings": {...}, "results": [...]}
        return lists[holders[0]]  # type: ignore[no-any-return]
    if _is_split(document):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    if not named:  # {"q1": "text"} or {"q1": {"prediction": "text"}}
        if (key := json.repeated_key()) is not None:
            raise InputError(f'{name}: the id "{key}" is repeated.')
        return [{KEY_FIELD: key} | as_record(value) for key, value in document.items()]
    if all(isinstance(value, list) for value in named.values()):  # {"predictions": [...]}
        size = len(next(iter(named.values())))
        others = {k: v for k, v in document.items() if isinstance(v, list) and len(v) == size}
        return _from_columns(others | named, name)
    if all(isinstance(value, dict) for value in document.values()):  # pandas' default
        keys = dict.fromkeys(key for column in document.values() for key in column)
        columns = document.items()
        return [{"index": k} | {f: cells[k] for f, cells in columns if k in cells} for k in keys]
    return [document]


class JsonDocumentTable(NestedTable):
    def __init__(self, source: Source, known: Collection[str]) -> None:
        self.json = JsonText(source.whole_text(), source.name)
        self.is_array = self.json.text.startswith("[", skip_space(self.json.text, 0))
        self.held: list[Any] | None = None
        if not self.is_array:
            values = [value for _at, value in islice(self.json.values(), 2)]
            if len(values) == 1 and isinstance(values[0], dict):
                self.held, self.unit = _records_of(values[0], known, self.json), "record"
        sample = [as_record(value) for _, value in islice(self._numbered(), SAMPLE_RECORDS)]
        if not sample:
            raise EmptyError(f"{source.name} has no records.")
        super().__init__(source, sample)

    def _numbered(self) -> Iterator[tuple[int, Any]]:
        if self.held is not None:
            return enumerate(self.held, 1)
        return self.json.numbered(self.json.items() if self.is_array else self.json.values())

    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        numbered = self._numbered()
        while block := list(islice(numbered, BLOCK_RECORDS)):
            rows, values = zip(*block, strict=True)
            yield Block(rows, self.columns(list(map(as_record, values)), fields))
