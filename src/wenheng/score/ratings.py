"""Find each system's given scores: in a field of its file, a file of its own, or one for all."""

from collections.abc import Sequence
from os.path import exists
from pathlib import PurePath
from typing import Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.tables.cells import numbers, texts
from wenheng.core.tables.formats import open_table
from wenheng.core.tables.table import Field, Table, plain
from wenheng.score.fields import SCORES
from wenheng.score.files import FileCorpus
from wenheng.score.standings import short_names

_SYSTEM_FIELDS = ("system", "model", "系统", "模型")
_SEGMENT_FIELDS = ("segment", "line")  # these count from 1


def read_ratings(corpus: FileCorpus, places: Sequence[str]) -> list[Any]:
    """For each system, a number a segment or, from a table that has no more, a single number."""
    systems = len(corpus.names)
    if len(places) == 1:
        if corpus.has_system_field(places[0]):
            return corpus.system_numbers(places[0])
        known = [*_SYSTEM_FIELDS, *short_names(corpus.names), *SCORES]
        source = corpus.source(places[0])
        if not PurePath(source.path).suffix and source.path != "-" and not exists(source.path):
            return corpus.system_numbers(places[0])  # whose error lists the fields
        table = open_table(source, known, needs_fields=systems > 1)
        if systems > 1 or (_find(table, _SYSTEM_FIELDS) and len(table.fields) > 1):
            return _read_joint_table(corpus, table)
    if len(places) != systems:
        raise OptionError(f"{len(places)} files of scores do not go with {systems} systems.")
    return [corpus.file_numbers(path, system) for system, path in enumerate(places)]


def read_named_ratings(corpus: FileCorpus, specs: Sequence[str]) -> dict[str, list[Any]]:
    """Each spec is NAME=WHERE, or WHERE alone: a field lends its name, and files are "scores"."""
    places: dict[str, list[str]] = {}
    for spec in specs:
        name, is_named, place = spec.partition("=")
        if not is_named or exists(spec):
            name, place = spec if corpus.has_system_field(spec) else "scores", spec
        places.setdefault(name, []).append(place)
    return {name: read_ratings(corpus, own) for name, own in places.items()}


def _find(table: Table, names: Sequence[str]) -> str | None:
    return next(filter(None, map(table.find, names)), None)


def _records(table: Table, fields: list[Field]) -> list[tuple[Any, ...]]:
    """Each record's line, then its cells."""
    return [r for rows, columns in table.read(fields) for r in zip(rows, *columns, strict=True)]


def _read_joint_table(corpus: FileCorpus, table: Table) -> list[Any]:
    """A table with a `system` field and a score field, or with a field for each system."""
    aliases = [
        (name, short, PurePath(name).name, PurePath(name).stem)
        for name, short in zip(corpus.names, short_names(corpus.names), strict=True)
    ]
    id_field = _find(table, [corpus.id_field or "id"])
    key = id_field or _find(table, _SEGMENT_FIELDS)
    keys = [Field(key, texts)] if key else []
    if system_field := _find(table, _SYSTEM_FIELDS):
        named = [name for name in table.fields if plain(name) in SCORES]
        named = named or [name for name in table.fields if name not in (system_field, key)]
        if len(named) != 1:
            raise InputError(
                f'Cannot tell which field of {table.source.name} to read; call it "score". '
                + table.listing()
            )
        by_system: dict[str, list[tuple[Any, ...]]] = {}
        wanted = [Field(system_field, texts), Field(named[0], numbers), *keys]
        for row, system, *cells in _records(table, wanted):
            by_system.setdefault(system.strip().casefold(), []).append((row, *cells))
        found = [
            next(filter(None, (by_system.get(a.casefold()) for a in own)), []) for own in aliases
        ]
    else:
        fields = [_find(table, own) for own in aliases]
        found = [_records(table, [Field(f, numbers), *keys]) if f else [] for f in fields]
    for own, records in zip(aliases, found, strict=True):
        if not records:
            raise InputError(
                f"{table.source.name} has no scores for {own[1]}. It needs a system field or a "
                "field for each system; or else give one file for each system, in their order."
            )
    if not key:
        if all(len(records) == 1 for records in found):
            return [records[0][1] for records in found]
        return [[value for _, value in records] for records in found]
    segments = sum(map(len, corpus.reference_batches()))
    ids = (corpus.ids() if id_field else None) or [str(i + 1) for i in range(segments)]
    positions = {segment: i for i, segment in enumerate(ids)}
    return [_by_segment(table, records, positions, segments) for records in found]


def _by_segment(
    table: Table, records: list[tuple[Any, ...]], positions: dict[str, int], segments: int
) -> list[float | None]:
    """Several ratings of one segment are averaged; a segment may have none."""
    ratings: list[list[float]] = [[] for _ in range(segments)]
    for row, value, segment in records:
        if segment.strip() not in positions:
            raise InputError(
                f'{table.place(row)}: there is no segment "{segment}". '
                f'The first is "{next(iter(positions))}".'
            )
        if value is not None:
            ratings[positions[segment.strip()]].append(value)
    return [sum(values) / len(values) if values else None for values in ratings]
