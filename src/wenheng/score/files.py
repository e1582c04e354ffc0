"""A corpus that streams from users' files."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import Source, StrPath
from wenheng.core.tables.cells import numbers, optional_texts, texts
from wenheng.core.tables.formats import header_names, json_keys, open_table
from wenheng.core.tables.table import Field, Table, count_known, plain
from wenheng.score import fields
from wenheng.score.alignment import ById, ByPosition, Column, first_difference, loose_ids
from wenheng.score.corpus import Batch, Corpus
from wenheng.score.fields import HYPOTHESIS, REFERENCE, Role
from wenheng.score.references import as_list, merge, merge_weights, reference_field, weight_lists

NO_IDS = "none"  # as `id_field`: pair records by position, whatever their ids say


def several(values: Any) -> list[Any]:
    if values is None:
        return []
    return [values] if isinstance(values, str | os.PathLike | int | float) else list(values)


class FileCorpus(Corpus):
    """Each file of hypotheses is a system. Without `references`, those files hold them too.

    docs/files.md has the formats, and what each option does.
    """

    def __init__(
        self,
        hypotheses: StrPath | Iterable[StrPath],
        references: StrPath | Iterable[StrPath] = (),
        *,
        hyp_field: str | Iterable[str] | None = None,
        ref_field: str | Iterable[str] | None = None,
        id_field: str | None = None,
        ref_weights: StrPath | float | Iterable[StrPath | float] | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self._encoding = encoding
        self._sources: dict[str, Source] = {}
        self.id_field = None if id_field == NO_IDS else id_field
        self._asked = {HYPOTHESIS: several(hyp_field), REFERENCE: several(ref_field)}
        hyp_paths, ref_paths = (list(map(os.fspath, several(p))) for p in (hypotheses, references))
        if not hyp_paths:
            raise InputError("No file of hypotheses was given.")

        roles = [HYPOTHESIS] if ref_paths else [HYPOTHESIS, REFERENCE]
        hyp_tables = self._open(hyp_paths, roles)
        ref_tables = self._open(ref_paths, [REFERENCE])
        self._refuse_records_as_text(hyp_tables, ref_tables)
        self.names: list[str] = []
        self._systems: list[Column] = []
        for path, table in zip(hyp_paths, hyp_tables, strict=True):
            chosen = self._choose(table, HYPOTHESIS)
            self.names += [f"{path}:{field}" if chosen[1:] else path for field in chosen]
            self._systems += [Column(table, Field(field, texts)) for field in chosen]
        if ref_tables:
            self._references = [
                Column(table, reference_field(table, field, self._systems))
                for table in ref_tables
                for field in self._choose(table, REFERENCE)
            ]
            self._copies: list[list[Column]] = []
        else:
            self._references, *self._copies = self._own_references(hyp_tables)

        self._anchor = self._references[0].table
        self._tables = list(dict.fromkeys([self._anchor, *ref_tables, *hyp_tables]))
        self._alignment = (
            ById(self.id_field, self._anchor)
            if self.id_field
            else ByPosition(check_ids=id_field != NO_IDS)
        )
        self._weights = self._weight_columns(several(ref_weights))

    @property
    def paths(self) -> list[str]:
        """Every file that has been opened, so that no output overwrites one."""
        return ["/dev/stdin" if s.path == "-" else s.path for s in self._sources.values()]

    def source(self, path: StrPath) -> Source:
        """A further file, in the corpus's encoding. From now on it is one of `paths`."""
        return self._sources.setdefault(os.fspath(path), Source(path, self._encoding))

    def _open(self, paths: list[str], roles: list[Role]) -> list[Table]:
        asked = [name for role in roles for name in self._asked[role]]
        known = {*asked, *fields.known_names(role for role in roles if not self._asked[role])}
        if self.id_field and not asked:
            known |= HYPOTHESIS.usual | REFERENCE.usual
        tables: dict[str, Table] = {}
        for path in dict.fromkeys(paths):
            source = self.source(path)
            needs_fields = bool(asked or self.id_field or len(roles) > 1)
            table = open_table(source, known, needs_fields=needs_fields)
            is_unnamed_text = source.format is None and not table.fields
            if is_unnamed_text and count_known(
                json_keys(source) or header_names(source), roles[0].certain
            ):
                table = open_table(source, known, needs_fields=True)
            tables[path] = table
        if asked and paths and not any(table.fields for table in tables.values()):
            tables[paths[0]].require(asked[0])
        return [tables[path] for path in paths]

    @staticmethod
    def _refuse_records_as_text(hypotheses: list[Table], references: list[Table]) -> None:
        """Lines of JSON are text when the task is to write JSON, and then both sides have them."""
        keys = {t: set() if t.fields else json_keys(t.source) for t in [*hypotheses, *references]}
        sides = (HYPOTHESIS, hypotheses, references), (REFERENCE, references, hypotheses)
        for role, tables, others in sides:
            for table in tables:
                own = keys[table].difference(*(keys[other] for other in others))
                is_suspect = count_known(own, role.usual) if table.source.format else own
                if is_suspect and not table.source.has_prefix:
                    raise InputError(
                        f"The lines of {table.source.name} are JSON records. Write "
                        f"jsonl:{table.source.path} to score a field of them, or "
                        f"text:{table.source.path} to score the lines as they are."
                    )

    def _choose(self, table: Table, role: Role) -> list[str]:
        return fields.choose_fields(table, role, self._asked[role], self.id_field)

    def _own_references(self, tables: list[Table]) -> list[list[Column]]:
        """The columns of references in each file of hypotheses that has some."""
        asked = self._asked[REFERENCE]
        holders = []
        for table in dict.fromkeys(tables):
            if asked:
                names = self._choose(table, REFERENCE) if any(map(table.find, asked)) else []
            else:
                names = fields.usual_fields(table, REFERENCE)
                used = [column.field.name for column in self._systems if column.table is table]
                names = [name for name in names if name not in used]
            if names:
                found = [reference_field(table, name, self._systems) for name in names]
                holders.append([Column(table, field) for field in found])
        if holders:
            gold = {plain(column.field.name) for holder in holders for column in holder}
            for column in () if self._asked[HYPOTHESIS] else self._systems:
                if plain(column.field.name) in gold:
                    raise fields.wrong_side(column.table, column.field.name, HYPOTHESIS)
            return holders
        table = max(tables, key=lambda table: bool(table.fields))
        if not table.fields:
            raise InputError("Name the references with -r FILE.")
        if asked:
            table.require(asked[0])
        raise InputError(
            f"Found no references in {table.source.name}. Name their field with --ref-field, "
            f"or their file with -r. {table.listing()}"
        )

    def _weight_columns(self, specs: list[Any]) -> list[Column | float]:
        """A constant or a column for each column of references, or one column for them all."""
        tables = [column.table for column in self._references]
        if len(specs) == 1 < len(tables):
            spec = specs[0]
            is_in_each = len(set(tables)) == len(tables) and all(t.find(str(spec)) for t in tables)
            if is_in_each or isinstance(self._weight(spec, tables[0]), float):
                specs = specs * len(tables)
        if len(specs) not in (0, 1, len(tables)):
            raise OptionError(
                f"--ref-weights is given {len(specs)} times for {len(tables)} references. "
                "Give it once for each, or once with a field that lists a segment's weights."
            )
        return [self._weight(spec, table) for spec, table in zip(specs, tables, strict=False)]

    def _weight(self, spec: Any, table: Table) -> Column | float:
        try:
            weight = float(spec)
        except (TypeError, ValueError):
            holder, name = self._field_or_file(
                spec, [table, *self._tables], fields.SCORES, "weight"
            )
            return Column(holder, Field(name, weight_lists))
        if not -1 <= weight <= 1:
            raise OptionError(f"--ref-weights {spec} is not a number from -1 to 1.")
        return weight

    def _field_or_file(
        self, name: StrPath, tables: list[Table], usual: frozenset[str], preferred: str
    ) -> tuple[Table, str]:
        """A field of the first table that has it, or else a file in the order of the first."""
        name = os.fspath(name)
        for table in tables:
            if field := table.find(name):
                return table, field
        path = Source(name).path
        if path != "-" and not os.path.exists(path):
            table = max(tables, key=lambda table: bool(table.fields))
            nor = f", nor such a field in {table.source.name}. {table.listing()}"
            raise InputError(f'There is no file "{name}"{nor if table.fields else "."}')
        return self._separate_file(name, tables[0], usual, preferred)

    def _separate_file(
        self, path: StrPath, leader: Table, usual: frozenset[str], preferred: str
    ) -> tuple[Table, str]:
        known = usual | fields.NEUTRAL | {self.id_field or "id", preferred}
        table = open_table(self.source(path), known)
        field = table.find(preferred) or fields.only_field(table, self.id_field, usual)
        if field is None:
            named = [name for name in table.fields if plain(name) in usual]
            if len(named) != 1:
                raise InputError(
                    f"Cannot tell which field of {table.source.name} to read; "
                    f'call it "{preferred}". {table.listing()}'
                )
            field = named[0]
        if isinstance(self._alignment, ById) and not table.find(self._alignment.id_field):
            self._alignment.follow(table, leader)
        return table, field

    def _optional(self, columns: list[Column]) -> list[bool]:
        return [bool(column.table.fields) for column in columns]

    def reference_batches(self) -> Iterator[list[Any]]:
        optional = self._optional(self._references)
        return (merge(cells, optional) for cells in self._alignment.read(self._references))

    def batches(self) -> Iterator[Batch]:
        weighted = [weight for weight in self._weights if isinstance(weight, Column)]
        copied = [column for copy in self._copies for column in copy]
        columns = [*self._systems, *copied, *weighted, *self._references]
        optional = self._optional(self._references)
        start = 0
        for batch in self._alignment.read(columns):
            cells = dict(zip(columns, batch, strict=True))
            parts = [cells[column] for column in self._references]
            references = merge(parts, optional)
            for copy in self._copies:
                theirs = merge([cells[column] for column in copy], self._optional(copy))
                if theirs != references:
                    self._check_same(references, theirs, copy[0].table, start)
            weights = None
            if self._weights:
                given = [cells[w] if isinstance(w, Column) else w for w in self._weights]
                weights = merge_weights(given, parts, optional)
            yield Batch(start, batch[: len(self._systems)], references, weights)
            start += len(references)

    def _check_same(self, ours: list[Any], theirs: list[Any], table: Table, start: int) -> None:
        ours, theirs = (
            [sorted(text.strip() for text in as_list(entry)) for entry in entries]
            for entries in (ours, theirs)
        )
        if ours != theirs:
            index = start + first_difference(ours, theirs)
            raise InputError(
                f"{self._alignment.place(table, index)}: the reference differs from that at "
                f"{self._alignment.place(self._anchor, index)}. Systems must share their "
                "references: join the files with --id-field, or name one set with -r."
            )

    def place(self, index: int) -> str:
        """The segment's line in the references and, if there is one system, in its file."""
        tables = [column.table for column in self._systems if len(self._systems) == 1]
        tables += [self._anchor, *(w.table for w in self._weights if isinstance(w, Column))]
        return " and ".join(dict.fromkeys(self._alignment.place(t, index) for t in tables))

    def _whole(self, column: Column, beside: Table) -> list[Any]:
        """All of a column, checked against a table of the corpus for its length and its ids."""
        companion = Column(beside, Field(beside.fields[0] if beside.fields else "", list))
        columns = [column] if column.table is beside else [column, companion]
        return [value for batch in self._alignment.read(columns) for value in batch[0]]

    def ids(self) -> list[str] | None:
        """Each segment's id, if the files have ids."""
        if isinstance(self._alignment, ById):
            return list(self._alignment.index)
        for table in self._tables:
            for name in fields.id_fields(table):
                ids = self._whole(Column(table, Field(name, loose_ids)), table)
                if plain(name) in fields.CERTAIN_IDS or len(set(ids)) == len(ids):
                    return ids
        return None

    def shared_column(self, name_or_path: StrPath) -> list[str]:
        """One text a segment: a field of the references or hypotheses, or a file of its own."""
        table, name = self._field_or_file(name_or_path, self._tables, fields.SOURCES, "source")
        return self._whole(Column(table, Field(name, optional_texts)), self._anchor)

    def has_system_field(self, field: str) -> bool:
        """Whether any file of hypotheses has this field."""
        return any(column.table.find(field) for column in self._systems)

    def system_numbers(self, field: str) -> list[list[float | None]]:
        """For each system, one number a segment from its own file; None for an empty cell."""
        if len(self._asked[HYPOTHESIS]) > 1:
            raise InputError(
                f'The systems share a file, so its field "{field}" cannot be each one\'s own. '
                "Repeat the option, with a field for each system in their order."
            )
        tables = [column.table for column in self._systems]
        return [self._whole(Column(t, Field(t.require(field), numbers)), t) for t in tables]

    def file_numbers(self, path: StrPath, system: int, name: str = "score") -> list[float | None]:
        """One number a segment, from a field of that system's file or a file in its order.

        In a file with several fields, the one called `name` is read, or else one with a usual name.
        """
        leader = self._systems[system].table
        table, field = self._field_or_file(path, [leader], fields.SCORES, name)
        return self._whole(Column(table, Field(field, numbers)), leader)
