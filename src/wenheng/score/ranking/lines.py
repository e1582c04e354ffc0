"""Runs and qrels as lines of text: TREC's, MS MARCO's and others' columns."""

import re
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.files import Source
from wenheng.core.progress import report
from wenheng.core.tables.table import plain
from wenheng.score.kernels.postings import LineParser, Postings, fault, show
from wenheng.score.ranking import names
from wenheng.score.ranking.entries import Entries

SAMPLE_LINES = 50
MOST_LINES = 2_000_000_000


class Layout(NamedTuple):
    separator: str  # a space stands for any white space
    fields: int
    columns: tuple[int, int, int]  # query, document, value
    value_name: str
    header_line: int = 0


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.findall(r"[^\0- ]+", line)
    return [field.strip() for field in line.rstrip(f"{separator} \t\r").split(separator)]


def _separator(lines: list[str]) -> str:
    """Ids may hold spaces between tabs, and commas between spaces."""
    words = _split(lines[0], " ")
    if len(words) >= 4 and words[1].upper() in ("Q0", "0") and not words[0].endswith((",", ";")):
        rows = [_split(line, "\t") for line in lines]
        has_spaced_ids = any(
            " " in row[0] + row[2] for row in rows if row[1:2] == words[1:2] and row[3:]
        )
        return "\t" if has_spaced_ids and len(set(map(len, rows))) == 1 else " "
    if all("\t" in line.strip() for line in lines):
        return "\t"
    marks = [mark for mark in ";,|" if all(mark in line for line in lines)]
    is_spaced = len(words) > 1 and not any(words[0].endswith(mark) for mark in marks)
    return marks[0] if marks and not is_spaced else " "


def _named(fields: list[str], separator: str, is_run: bool, line: int) -> Layout | None:
    query, document = (names.first_named(fields, n) for n in (names.QUERY, names.DOCUMENT))
    value, value_name = names.value_field(fields, is_run)
    if not (query and document and (value or (len(fields) == 2 and not is_run))):
        return None
    columns = (fields.index(query), fields.index(document), fields.index(value) if value else -1)
    return Layout(separator, len(fields), columns, value_name, line)


def _unnamed(rows: list[list[str]], separator: str, is_run: bool) -> Layout | None:
    count = len(rows[0])
    if not is_run:
        columns = {2: (0, 1, -1), 3: (0, 1, 2), 4: (0, 2, 3)}.get(count)
        return Layout(separator, count, columns, "grade") if columns else None
    if count >= 5:
        return Layout(separator, min(count, 6), (0, 2, 4), "score")
    if count == 3:
        are_scores = any(re.search(r"\.0*[1-9]|-", row[-1]) for row in rows)
        return Layout(separator, count, (0, 1, 2), "score" if are_scores else "rank")
    if count == 4 and rows[0][2].isdecimal() and len({row[1] for row in rows if row[1:]}) > 1:
        return Layout(separator, count, (0, 1, 2), "rank")  # ColBERT's: the score comes last
    return None


def find_layout(source: Source, is_run: bool) -> Layout | None:
    """What the first lines show the columns to be. None if the table reader should take over."""
    top: list[tuple[int, str]] = []
    number = 0
    for lines in source.lines():
        numbered = enumerate(lines, number + 1)
        top += [(n, s) for n, s in numbered if s.strip(",; \t\r")[:1] not in ("", "#")]
        number += len(lines)
        if len(top) >= SAMPLE_LINES:
            break
    if not top:
        raise InputError(f"{source.name} is empty.")
    texts = [text for _, text in top[:SAMPLE_LINES]]
    has_quotes = any(re.search(r'(^|[,;\t])\s*"', text) for text in texts)
    for number, text in top[:SAMPLE_LINES]:
        separator = "\t" if "\t" in text else " "
        if not has_quotes and (named := _named(_split(text, separator), separator, is_run, number)):
            return named
        if sum(plain(word) in names.ALL for word in re.split(r'[,;|\t"]', text)) > 1:
            return None
    separator = _separator(texts)
    rows = [_split(text, separator) for text in texts]
    layout = None if has_quotes and separator != " " else _unnamed(rows, separator, is_run)
    if layout is None:
        wanted = (
            "a run's lines are `query Q0 document rank score tag` or `query document rank`"
            if is_run
            else "the lines of qrels are `query 0 document grade`"
        )
        raise InputError(
            f"{source.name}, line {top[0][0]}: cannot tell what {texts[0].strip()[:80]!r} holds. "
            f"Without a header, {wanted}."
        )
    return layout


class Lines(Entries):
    def __init__(self, source: Source, layout: Layout, is_run: bool) -> None:
        super().__init__(source.name, is_run)
        self.source = source
        self.layout = layout

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def feed(self, postings: Postings) -> None:
        separator, fields, columns, value_name, header_line = self.layout
        parser = LineParser(postings, ord(separator), fields, columns, value_name, header_line)
        line = 1
        for text in self.source.texts():
            line = parser.parse((text if text.endswith("\n") else f"{text}\n").encode(), line)
            report(f"Reading {self.name}", line - 1)
            if line > MOST_LINES:
                raise InputError(f"{self.name} passes the limit of {MOST_LINES:,} lines.")

    def check(self, query: bytes, postings: Postings) -> None:
        """Whole-number scores, taken for ranks, would turn a run upside down."""
        is_guess = self.layout.value_name == "rank" and not self.layout.header_line
        if is_guess and (stray := postings.stray_rank()):
            raise fault(
                stray[0],
                f"the ranks of query {show(query)} should count from 1 to {postings.count}, but "
                f"here is {'another ' * (stray[1] in range(postings.count + 1))}{stray[1]:g}. "
                "If the third column holds scores, or ranks with gaps, say so in a header line: "
                "`qid docid score` or `qid docid rank`",
            )
