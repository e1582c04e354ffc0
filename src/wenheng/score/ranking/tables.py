"""Runs and qrels in tables: a record for each document, or a record for each query."""

from collections.abc import Iterator
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.progress import report
from wenheng.core.tables.cells import MISSING
from wenheng.core.tables.table import Block, Field, Table, count_known, plain
from wenheng.score.kernels.postings import Postings, as_id, as_number, fault, show
from wenheng.score.ranking import names
from wenheng.score.ranking.entries import Entries, add_documents

_GRADES = {*"01234", "True", "False"}


class _TableEntries(Entries):
    def __init__(self, table: Table, is_run: bool) -> None:
        super().__init__(table.source.name, is_run)
        self.table = table

    def place(self, line: int) -> str:
        return self.table.place(line)

    def _clean(self, cells: list[Any]) -> list[Any]:
        if self.table.has_header:
            return [cell.strip() if isinstance(cell, str) else cell for cell in cells]
        return [None if cell is MISSING else cell for cell in cells]

    def blocks(self, absent: Any, *fields: str | None) -> Iterator[Block]:
        """A column for each field. For one that is None, every cell is `absent`."""
        wanted = [Field(self.table.require(name), self._clean) for name in fields if name]
        for rows, columns in self.table.read(wanted):
            found = iter(columns)
            yield Block(rows, [next(found) if name else [absent] * len(rows) for name in fields])
            report(f"Reading {self.name}", rows[-1])


class DocumentRecords(_TableEntries):
    def __init__(
        self, table: Table, is_run: bool, asked: str | None, ref_field: str | None
    ) -> None:
        super().__init__(table, is_run)
        self.ref_field = ref_field
        self.query = names.first_named(table.fields, names.QUERY)
        self.document = names.first_named(table.fields, names.DOCUMENT)
        self.value, self.value_name = names.value_field(table.fields, is_run)
        if asked:
            self.value = table.require(asked)
            if is_run:
                is_rank = plain(asked).endswith(names.RANK) and not plain(asked).endswith("rerank")
                self.value_name = "rank" if is_rank else "score"
        all_relevant = not is_run and len(table.fields) == 2
        if not (self.query and (self.value or all_relevant)):
            last = "score, rank or --hyp-field" if is_run else "relevance or --ref-field"
            raise InputError(
                f"{self.name} needs the fields qid, docid and {last}. {table.listing()}"
            )

    def feed(self, postings: Postings) -> None:
        for rows, columns in self.blocks(1, self.query, self.document, self.value):
            postings.add_records(rows, columns, self.value_name)

    def gold(self) -> Entries:
        if self.ref_field or names.first_named(self.table.fields, names.GRADE):
            return DocumentRecords(self.table, False, self.ref_field, None)
        return super().gold()


class QueryRecords(_TableEntries):
    def __init__(self, table: Table, is_run: bool, field: str, ref_field: str | None) -> None:
        super().__init__(table, is_run)
        self.field = field
        self.ref_field = ref_field
        self.ranked: str | None = None  # the field of ranked answers, if these are its gold ones
        # A question's text may repeat, so it serves as the id only for a join with other qrels.
        self.query = names.first_named(table.fields, names.QUERY)

    def feed(self, postings: Postings) -> None:
        lines: dict[bytes, int] = {}
        scores = names.first_named(self.table.fields, names.SCORES) if self.is_run else None
        for rows, columns in self.blocks(None, self.field, self.query, scores, self.ranked):
            for line, entry, own_id, own_scores, ranked in zip(rows, *columns, strict=True):
                query = as_id(own_id if self.query else len(lines) + 1, line)
                if query in lines:
                    raise fault(line, f"query {show(query)} is also at {self.place(lines[query])}")
                lines[query] = line
                if isinstance(own_scores, list) and isinstance(entry, list):
                    _check_order(own_scores, self.field, line)
                if _are_grades(entry, ranked):
                    entry = list(zip(ranked, entry, strict=True))
                add_documents(postings, query, entry, self.is_run, line)
        self.numbered = None if self.query else len(lines)

    def gold(self) -> Entries:
        fields = [field for field in self.table.fields if field != self.field]
        gold = QueryRecords(
            self.table, False, _choose(self.table, fields, False, self.ref_field), None
        )
        gold.ranked = self.field
        self.query = gold.query = names.first_named(self.table.fields, names.QUERY_ID)
        return gold


def _are_grades(gold: Any, ranked: Any) -> bool:
    """Whether a list such as [0, 1, 0] grades the answers beside it, and is not more answers."""
    return (
        isinstance(gold, list)
        and isinstance(ranked, list)
        and len(gold) == len(ranked) > 1
        and all(str(grade) in _GRADES for grade in gold)
        and all(isinstance(answer, str) and not answer.isdigit() for answer in ranked)
    )


def _check_order(scores: list[Any], field: str, line: int) -> None:
    numbers = [as_number(score, "score", line) for score in scores]
    if sorted(numbers, reverse=True) != numbers:
        raise fault(
            line,
            f'"{field}" is not in the order of its scores. Sort it, highest first, or write pairs '
            "of an id and a score. If they are distances, call them that",
        )


def _choose(table: Table, fields: list[str], is_run: bool, asked: str | None) -> str:
    if asked:
        return table.require(asked)
    found = [field for field in fields if plain(field) in (names.RANKING if is_run else names.GOLD)]
    if is_run and not found:  # "answers" are the gold ones, unless nothing else is ranked
        found = [field for field in fields if plain(field) == "answers"]
    if len(found) != 1:
        what, option = ("ranked list", "--hyp-field") if is_run else ("gold answers", "--ref-field")
        raise InputError(
            f"Cannot tell which field of {table.source.name} holds the {what}. Name it with "
            f"{option}{'' if is_run else ', or give --qrels'}. {table.listing()}"
        )
    return found[0]


def _holds_numbers(table: Table, field: str) -> bool:
    first = table.first_cells(table.require(field))[0]
    try:
        float(first)
    except (TypeError, ValueError):
        return False
    return True


def table_entries(
    table: Table, is_run: bool, hyp_field: str | None, ref_field: str | None
) -> Entries:
    asked = hyp_field if is_run else ref_field
    document = names.first_named(table.fields, names.DOCUMENT)
    if document and asked and table.find(asked) != document and _holds_numbers(table, asked):
        return DocumentRecords(table, is_run, asked, ref_field)
    if document and not asked:
        # Beside a ranked list or gold answers, a document is only the question's context.
        has_list = count_known(table.fields, names.RANKING if is_run else names.GOLD)
        if not has_list or names.value_field(table.fields, is_run)[0]:
            return DocumentRecords(table, is_run, None, ref_field)
    return QueryRecords(table, is_run, _choose(table, table.fields, is_run, asked), ref_field)
