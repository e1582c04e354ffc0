"""Find each system's given scores: in a field of its file, a file of its own, or one for all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from os.path import exists
from pathlib import PurePath
from typing import Any, NamedTuple

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import Source
from wenheng.core.tables.cells import numbers, texts
from wenheng.core.tables.formats import open_table
from wenheng.core.tables.table import Field, Table, plain
from wenheng.score.alignment import ids
from wenheng.score.fields import CERTAIN_IDS, SCORES
from wenheng.score.files import FileCorpus
from wenheng.score.groups import loosely
from wenheng.score.standings import short_names

_SYSTEM_FIELDS = ("system", "model", "system name", "model name", "系统", "模型")
_NUMBER_FIELDS = ("segment", "line", "行号")  # these count segments, whatever their ids are
_ID_FIELDS = (*CERTAIN_IDS, "seg id", "idx", "index", "序号")


class _Rating(NamedTuple):
    row: int
    value: float | None
    segment: str = ""


def read_ratings(corpus: FileCorpus, places: Sequence[str], name: str = "human") -> list[Any]:
    """For each system, a number a segment or, from a table that has no more, a single number."""
    reader = _Reader(corpus, name)
    systems = len(corpus.names)
    if len(places) == 1:
        if corpus.has_system_field(places[0]) or not _is_file(places[0]):
            return corpus.system_numbers(places[0])  # whose error lists the fields
        table = reader.open(places[0], needs_fields=systems > 1)
        if systems > 1 or (_find(table, _SYSTEM_FIELDS) and len(table.fields) > 1):
            return reader.joint(table)
    if len(places) != systems:
        raise OptionError(
            f"{name} is given {len(places)} times for {systems} system{'s' * (systems > 1)}. "
            "Give it once for each system, in their order, or once for all."
        )
    return [reader.own(place, system) for system, place in enumerate(places)]


def read_named_ratings(corpus: FileCorpus, specs: Sequence[str]) -> dict[str, list[Any]]:
    """Each spec is NAME=WHERE, or WHERE alone: a field lends its name, and files are "scores"."""
    places: dict[str, list[str]] = {}
    for spec in specs:
        name, is_named, place = spec.partition("=")
        if not is_named or exists(spec):
            name, place = spec if corpus.has_system_field(spec) else "scores", spec
        places.setdefault(name, []).append(place)
    return {name: read_ratings(corpus, own, name) for name, own in places.items()}


def _is_file(place: str) -> bool:
    path = Source(place).path
    return path == "-" or exists(path) or bool(PurePath(path).suffix)


def _find(table: Table, names: Iterable[str]) -> str | None:
    return next(filter(None, map(table.find, names)), None)


def _ratings(table: Table, field: str, key: str | None) -> list[_Rating]:
    blocks = table.read([Field(field, numbers), *([Field(key, ids)] if key else [])])
    return [_Rating(*row) for rows, columns in blocks for row in zip(rows, *columns, strict=True)]


class _Reader:
    """Reads the scores called `name` for a corpus."""

    def __init__(self, corpus: FileCorpus, name: str) -> None:
        self.corpus = corpus
        self.name = name

    @cached_property
    def segments(self) -> int:
        return sum(map(len, self.corpus.reference_batches()))

    @cached_property
    def ids(self) -> list[str] | None:
        return self.corpus.ids()

    def open(self, path: str, *, needs_fields: bool) -> Table:
        known = [self.name, *SCORES, *_SYSTEM_FIELDS, *short_names(self.corpus.names)]
        return open_table(self.corpus.source(path), known, needs_fields=needs_fields)

    def _key(self, table: Table) -> str | None:
        """The field that says which segment a row is about."""
        return _find(table, [self.corpus.id_field or "id", *_NUMBER_FIELDS, *_ID_FIELDS])

    def _score_field(self, table: Table, *others: str | None) -> str:
        if found := table.find(self.name):
            return found
        rest = [field for field in table.fields if field not in others]
        named = [field for field in rest if plain(field) in SCORES] or rest
        if len(named) != 1:
            raise InputError(
                f'Cannot tell which field of {table.source.name} to read; call it "{self.name}". '
                + table.listing()
            )
        return named[0]

    def own(self, place: str, system: int) -> list[float | None]:
        """One system's scores, from a field of its file or from a file that has no other's."""
        if _is_file(place) and not self.corpus.has_system_field(place):
            table = self.open(place, needs_fields=True)
            key = self._key(table)
            if key and (self.ids or plain(key) in _NUMBER_FIELDS):
                ratings = _ratings(table, self._score_field(table, key), key)
                return self._by_segment(table, key, [ratings])[0]
        return self.corpus.file_numbers(place, system, self.name)

    def joint(self, table: Table) -> list[Any]:
        """A table with a `system` field and a score field, or with a field for each system."""
        names = self.corpus.names
        shorts = short_names(names)
        # The last is for systems that share a file, and are called FILE:FIELD.
        spellings = [
            dict.fromkeys([n, short, PurePath(n).name, PurePath(n).stem, n.rpartition(":")[2]])
            for n, short in zip(names, shorts, strict=True)
        ]
        distinct = dict(zip(names, spellings, strict=True)).values()
        uses = Counter(alias for own in distinct for alias in own)
        aliases = [[alias for alias in own if uses[alias] == 1] for own in spellings]
        key = self._key(table)
        if system_field := _find(table, _SYSTEM_FIELDS):
            ratings = _ratings(table, self._score_field(table, system_field, key), key)
            found = _by_system(table, system_field, ratings, aliases)
        else:
            fields = [_find(table, own) for own in aliases]
            found = [_ratings(table, field, key) if field else [] for field in fields]
        for short, ratings in zip(shorts, found, strict=True):
            if not ratings:
                raise InputError(
                    f"{table.source.name} has no scores for {short}. It needs a system field that "
                    "names it, or a field for each system; or else give one file for each system, "
                    "in their order."
                )
        if key:
            return self._by_segment(table, key, found)
        if all(len(ratings) == 1 for ratings in found):
            return [ratings[0].value for ratings in found]
        for short, ratings in sorted(zip(shorts, found, strict=True), key=lambda p: len(p[1]) == 1):
            if len(ratings) != self.segments:
                raise InputError(
                    f"{table.place(ratings[-1].row)}: this is the last of {len(ratings)} for "
                    f"{short}. Give every system one score, or one for each of the "
                    f"{self.segments} segments, or add a segment field that numbers them from 1."
                )
        return [[rating.value for rating in ratings] for ratings in found]

    def _positions(self, key: str, found: list[list[_Rating]]) -> dict[str, int]:
        if not self.ids or plain(key) in _NUMBER_FIELDS:
            first = 0 if any(r.segment == "0" for ratings in found for r in ratings) else 1
            return {str(first + i): i for i in range(self.segments)}
        positions: dict[str, int] = {}
        for i, segment in enumerate(self.ids):
            if positions.setdefault(segment, i) != i:
                raise InputError(
                    f'{self.corpus.place(i)}: the id "{segment}" is repeated, so it cannot say '
                    "which segment a score is for."
                )
        return positions

    def _by_segment(
        self, table: Table, key: str, found: list[list[_Rating]]
    ) -> list[list[float | None]]:
        """Several ratings of one segment are averaged; a segment may have none."""
        positions = self._positions(key, found)
        means: list[list[float | None]] = []
        for ratings in found:
            values: list[list[float]] = [[] for _ in range(self.segments)]
            for row, value, segment in ratings:
                if segment not in positions:
                    raise InputError(
                        f'{table.place(row)}: there is no segment "{segment[:40]}". '
                        f'The first is "{next(iter(positions))}".'
                    )
                if value is not None:
                    values[positions[segment]].append(value)
            means.append([sum(own) / len(own) if own else None for own in values])
        return means


def _by_system(
    table: Table, field: str, ratings: list[_Rating], aliases: list[list[str]]
) -> list[list[_Rating]]:
    """Each system's ratings. Those of systems that are not being compared are left out."""
    labels = (label for block in table.read([Field(field, texts)]) for label in block.columns[0])
    by_label: dict[str, list[_Rating]] = {}
    for label, rating in zip(labels, ratings, strict=True):
        if not label.strip():
            raise InputError(f'{table.place(rating.row)}: field "{field}" is empty.')
        by_label.setdefault(label, []).append(rating)
    exact = {alias for own in aliases for alias in own}
    found = []
    for own in aliases:
        loose = set(map(loosely, own))
        labels_meant = [
            label
            for label in by_label
            if label in own or (label not in exact and loosely(label) in loose)
        ]
        found.append(
            sorted((r for label in labels_meant for r in by_label[label]), key=lambda r: r.row)
        )
    return found
