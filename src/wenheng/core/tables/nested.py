"""Records whose fields hold objects and lists, reached by dotted paths."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wenheng.core.files import Source
from wenheng.core.tables.cells import MISSING
from wenheng.core.tables.table import Table

SAMPLE_RECORDS = 1000  # the fields are those that these first records have
DEPTH_LISTED = 3
BARE_FIELD = "text"  # the field of a record that is not an object

Path = tuple[str, ...]


def as_record(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {BARE_FIELD: value}


def dig(value: Any, path: Path) -> Any:
    """What a path leads to. In a list, a number picks an item and a key is taken from each."""
    for depth, key in enumerate(path):
        if isinstance(value, dict):
            value = value.get(key, MISSING)
        elif not isinstance(value, list):
            return None if value is None else MISSING
        elif key.removeprefix("-").isdecimal():
            value = value[int(key)] if -len(value) <= int(key) < len(value) else MISSING
        else:
            items = [dig(item, path[depth:]) for item in value if isinstance(item, dict)]
            return items if len(items) == len(value) and MISSING not in items else MISSING
    return value


def _paths(record: dict[str, Any], parent: Path = ()) -> Iterator[Path]:
    for key, value in record.items():
        yield (*parent, key)
        if isinstance(value, dict) and len(parent) + 1 < DEPTH_LISTED:
            yield from _paths(value, (*parent, key))


class NestedTable(Table):
    has_schema = False  # whether every record has the fields of the first

    def __init__(self, source: Source, sample: list[dict[str, Any]]) -> None:
        self.source = source
        self.sample = sample
        found = dict.fromkeys(path for record in sample for path in _paths(record))
        self.paths: dict[str, Path] = {}
        for path in sorted(found, key=len):
            self.paths.setdefault(".".join(path), path)
        self.fields = list(self.paths)

    def find(self, name: str) -> str | None:
        if found := super().find(name):
            return found
        keys = name.replace("[", ".").replace("]", "").split(".")
        for size in range(len(keys) - 1, 0, -1):
            if start := super().find(".".join(keys[:size])):
                path = (*self.paths[start], *keys[size:])
                if any(dig(record, path) not in (MISSING, None, []) for record in self.sample):
                    self.paths[name] = path
                    return name
        return None

    def expect(self, name: str) -> str | None:
        if self.has_schema or self.find(name):
            return self.find(name)
        self.paths[name] = (name,)
        return name

    def columns(self, records: Sequence[dict[str, Any]], fields: Iterable[str]) -> list[list[Any]]:
        paths = [self.paths[field] for field in fields]
        return [descend([r.get(path[0], MISSING) for r in records], path) for path in paths]


def descend(cells: list[Any], path: Path) -> list[Any]:
    """A field's cells, given those of its path's first key."""
    rest = path[1:]
    return [dig(cell, rest) for cell in cells] if rest else cells
