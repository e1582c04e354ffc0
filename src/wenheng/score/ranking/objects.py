"""Runs and qrels as Python callers have them: paths, dicts, data frames and lists."""

import os
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from numbers import Real
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import Source
from wenheng.core.tables.table import Block, Table, count_known
from wenheng.score.columns import as_column, is_missing
from wenheng.score.kernels.postings import Postings
from wenheng.score.ranking import names
from wenheng.score.ranking.entries import Entries, Keyed, add_documents
from wenheng.score.ranking.files import file_entries
from wenheng.score.ranking.metrics import Outcome

MOST_COLUMNS = 20  # a dict with more keys is one of queries
FRAME_ROWS = 65_536  # converted to Python objects at a time


def _is_rank(value: Any) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return bool(is_number and 1 <= value < 2**53 and value % 1 == 0)


class Listed(Entries):
    """One entry for each query, in order."""

    def __init__(self, entries: list[Any], name: str, is_run: bool) -> None:
        super().__init__(name, is_run)
        self.entries = entries
        self.numbered = len(entries)

    def place(self, line: int) -> str:
        return f"{self.name}[{line}]"

    def feed(self, postings: Postings) -> None:
        for index, entry in enumerate(self.entries):
            add_documents(postings, b"%d" % (index + 1), entry, self.is_run, index)

    @property
    def holds_ranks(self) -> bool:
        return any(isinstance(entry, Real) or is_missing(entry) for entry in self.entries)

    def outcomes(self) -> dict[bytes, Outcome]:
        """Read each entry as the rank of the query's one relevant document."""
        outcomes = {}
        for index, rank in enumerate(self.entries):
            if is_missing(rank) or (isinstance(rank, float) and rank == inf):
                outcome = Outcome([], 0)
            elif _is_rank(rank):
                whole = int(float(rank))
                outcome = Outcome([(whole, 1, whole, whole)], whole)
            else:
                raise InputError(
                    f"{self.place(index)} is {rank!r}, but ranks are whole numbers from 1. "
                    "Write None where nothing relevant was found."
                )
            outcomes[b"%d" % (index + 1)] = outcome
        return outcomes


class _Columns(Table):
    """A data frame, or a dict of lists, as a table."""

    unit = "row"

    def __init__(self, frame: Any, fields: Sequence[Any], name: str) -> None:
        self.frame = frame
        self.fields = [field for field in fields if isinstance(field, str)]
        self.source = Source(name)

    def listing(self) -> str:
        return super().listing() if self.fields else "Its columns have no names."

    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        columns = [self.frame[field] for field in fields]
        for start in range(0, len(columns[0]), FRAME_ROWS):
            parts = [getattr(c, "iloc", c)[start : start + FRAME_ROWS] for c in columns]
            cells = [as_column(part, self.source.name) for part in parts]
            yield Block(range(start + 1, start + 1 + len(cells[0])), cells)


def _has_query_index(value: Any, name: str) -> bool:
    """Whether this is a pandas Series by query, as `groupby("qid")` gives."""
    index: Any = getattr(value, "index", None)
    if not hasattr(index, "is_unique") or type(index).__name__ == "RangeIndex":
        return False
    if not index.is_unique:
        raise InputError(f"The index of {name} has repeats. Group by it, or reset it.")
    return True


def as_entries(
    value: Any, name: str, is_run: bool, hyp_field: str | None, ref_field: str | None, encoding: str
) -> Entries:
    if isinstance(value, str | os.PathLike):
        return file_entries(Source(value, encoding), is_run, hyp_field, ref_field)
    if isinstance(value, Mapping):
        fields = list(value) if len(value) <= MOST_COLUMNS else []
        are_columns = count_known(map(str, fields), names.ALL) > 1
        if not are_columns or any(isinstance(value[field], Mapping) for field in fields):
            return Keyed(value, name, is_run)
        value = {field: as_column(value[field], f"{name}[{field!r}]") for field in fields}
        if len(set(map(len, value.values()))) > 1:
            raise InputError(f"The columns of {name} differ in length.")
    elif hasattr(value, "columns") or hasattr(value, "column_names"):
        fields = list(value.column_names if hasattr(value, "column_names") else value.columns)
    else:
        entries = as_column(value, name)
        if not entries:
            raise InputError(f"There is nothing to score: {name} is empty.")
        listed = Listed(entries, name, is_run)
        if not (is_run and listed.holds_ranks) and _has_query_index(value, name):
            return Keyed(value.to_dict(), name, is_run)
        fields = list(entries[0]) if isinstance(entries[0], Mapping) else []
        is_named = hyp_field in fields or count_known(map(str, fields), names.ALL) > 1
        if not (is_named and all(isinstance(entry, Mapping) for entry in entries)):
            return listed
        value = {field: [record.get(field) for record in entries] for field in fields}
    from wenheng.score.ranking.tables import table_entries

    return table_entries(_Columns(value, fields, name), is_run, hyp_field, ref_field)
