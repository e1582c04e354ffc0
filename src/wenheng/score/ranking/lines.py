"""Runs and qrels as lines of text: TREC's, MS MARCO's and others' columns."""

import re
from collections import Counter
from itertools import chain, islice, pairwise
from typing import NamedTuple

from wenheng.core.errors import InputError, SegmentError
from wenheng.core.files import Source
from wenheng.core.progress import report
from wenheng.core.tables.table import plain
from wenheng.score.kernels.postings import LineParser, Postings, fault, show
from wenheng.score.ranking import names
from wenheng.score.ranking.entries import Entries

SAMPLE_LINES = 50
MOST_LINES = 2_000_000_000
_UNIT = "\x1f"  # separates fields once their quotation marks are gone


class Layout(NamedTuple):
    separator: str  # a space stands for any white space
    fields: int
    columns: tuple[int, int, int]  # query, document, value
    value_name: str
    header_line: int = 0
    is_quoted: bool = False
    grade_column: int | None = None  # of a run that carries its own judgements


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.findall(r"[^\0- ]+", line)
    return [field.strip() for field in line.rstrip(f"{separator} \t\r").split(separator)]


def _unquoted(text: str, separator: str) -> str:
    """The same lines with _UNIT between their fields, and without the quoting of CSV."""
    mark = re.escape(separator)
    cell = rf'(?:^|(?<={mark})) *"([^"\n]*(?:""[^"\n]*)*)" *(?={mark}|$)'
    return re.sub(
        f"{cell}|{mark}",
        lambda found: _UNIT if found[1] is None else found[1].replace('""', '"'),
        text,
        flags=re.MULTILINE,
    )


def _separator(lines: list[str]) -> str:
    """Ids may hold spaces between tabs, and commas between spaces. A few lines may be faulty."""

    def in_most(mark: str) -> bool:
        return 2 * sum(mark in line.strip() for line in lines) > len(lines)

    words = _split(lines[len(lines) // 2], " ")
    if len(words) >= 4 and words[1].upper() in ("Q0", "0") and not words[0].endswith((",", ";")):
        # Some programs mix tabs and spaces in TREC's formats.
        rows = [_split(line, "\t") for line in lines]
        is_tabbed = len(set(map(len, rows))) == 1 and rows[0][1:2] == words[1:2] and rows[0][3:]
        return "\t" if is_tabbed and any(" " in field for row in rows for field in row) else " "
    if in_most("\t"):
        return "\t"
    marks = list(filter(in_most, ";,|"))
    is_spaced = len(words) > 1 and not words[0].endswith(tuple(marks))
    is_delimited = bool(marks) and all(line.count(marks[0]) >= 2 for line in lines)
    return marks[0] if marks and (not is_spaced or (is_delimited and marks[0] in words[0])) else " "


def _named(fields: list[str], separator: str, is_run: bool, line: int) -> Layout | None:
    if len(fields) < 2 or not (query := names.first_named(fields, names.QUERY)):
        return None
    document = names.first_named(fields, names.DOCUMENT)
    value, value_name = names.value_field(fields, is_run)
    if not (document and (value or (len(fields) == 2 and not is_run))):
        return None
    columns = (fields.index(query), fields.index(document), fields.index(value) if value else -1)
    grade = names.first_named(fields, names.GRADE)
    grade_column = fields.index(grade) if grade else None
    return Layout(separator, len(fields), columns, value_name, line, False, grade_column)


def _third_column(rows: list[list[str]]) -> str | None:
    """Whether it holds a score or a rank. 2.0 may be either, and then the order of lines tells."""
    if any(re.search(r"\.0*[1-9]|-", row[2]) for row in rows):
        return "score"
    if not all(re.fullmatch(r"\d+\.0*", row[2]) for row in rows):
        return "rank"
    steps = [float(b[2]) - float(a[2]) for a, b in pairwise(rows) if a[0] == b[0]]
    if steps and min(steps) > 0:
        return "rank"
    return "score" if steps and max(steps) <= 0 else None


def _unnamed(rows: list[list[str]], separator: str, is_run: bool) -> Layout | None:
    count = Counter(map(len, rows)).most_common(1)[0][0]
    rows = [row for row in rows if len(row) == count]  # the parser will point at any other
    if not is_run:
        columns = {2: (0, 1, -1), 3: (0, 1, 2), 4: (0, 2, 3)}.get(count)
        return Layout(separator, count, columns, "grade") if columns else None
    if count >= 5:
        return Layout(separator, min(count, 6), (0, 2, 4), "score")
    if count == 3:
        value_name = _third_column(rows)
        return Layout(separator, count, (0, 1, 2), value_name) if value_name else None
    if count == 4 and rows[0][2].isdecimal() and len({row[1] for row in rows}) > 1:
        return Layout(separator, count, (0, 1, 2), "rank")  # ColBERT's: the score comes last
    return None


def find_layout(source: Source, is_run: bool) -> Layout | None:
    """What the first lines show the columns to be. None if the table reader should take over."""
    numbered = enumerate(chain.from_iterable(source.lines()), 1)
    filled = ((n, line) for n, line in numbered if line.strip(",; \t\r")[:1] not in ("", "#"))
    top = list(islice(filled, SAMPLE_LINES))
    if not top:
        raise InputError(f"{source.name} is empty.")
    texts = [text for _, text in top]
    for number, text in top:
        for separator in "\t,; ":
            if named := _named(_split(text, separator), separator, is_run, number):
                # Quoted cells may span lines, which only the table reader follows.
                has_quotes = separator != " " and any('"' in text for text in source.texts())
                return None if has_quotes else named
        if sum(plain(word) in names.ALL for word in re.split(r'[,;|\t"]', text)) > 1:
            return None
    separator = _separator(texts)
    # Between tabs, a quotation mark is usually part of the id.
    is_quoted = separator in ",;|" or (separator == "\t" and all('"' in text for text in texts))
    if is_quoted:
        rows = [_split(_unquoted(text, separator), _UNIT) for text in texts]
    else:
        rows = [_split(text, separator) for text in texts]
    layout = _unnamed(rows, separator, is_run)
    if layout is None:
        wanted = (
            "a run's lines are `query Q0 document rank score tag` or `query document rank`"
            if is_run
            else "the lines of qrels are `query 0 document grade`"
        )
        raise InputError(
            f"{source.name}, line {top[0][0]}: cannot tell what {texts[0].strip()[:80]!r} holds. "
            f"Without a header such as `qid docid score`, {wanted}."
        )
    return layout._replace(is_quoted=is_quoted)


class Lines(Entries):
    def __init__(self, source: Source, layout: Layout, is_run: bool) -> None:
        super().__init__(source.name, is_run)
        self.source = source
        self.layout = layout

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def feed(self, postings: Postings) -> None:
        separator, fields, columns, value_name, header_line, is_quoted, _ = self.layout
        plain_parser, unquoted_parser = (
            LineParser(postings, ord(mark), fields, columns, value_name, header_line)
            for mark in (separator, _UNIT)
        )
        line = 1
        for text in self.source.texts():
            text = text.replace("\ufeff", "")  # files that were joined keep their byte-order marks
            parser = plain_parser
            if is_quoted and '"' in text:
                parser, text = unquoted_parser, _unquoted(text, separator)
            line = parser.parse((text if text.endswith("\n") else f"{text}\n").encode(), line)
            report(f"Reading {self.name}", line - 1)
            if line > MOST_LINES:
                raise InputError(f"{self.name} passes the limit of {MOST_LINES:,} lines.")

    def gold(self) -> Entries:
        query, document, _ = self.layout.columns
        if self.layout.grade_column is None:
            return super().gold()
        columns = (query, document, self.layout.grade_column)
        return Lines(self.source, self.layout._replace(columns=columns, value_name="grade"), False)

    def doubt(self, query: bytes, postings: Postings) -> SegmentError | None:
        """Whole-number scores, taken for ranks, would turn a run upside down."""
        is_guess = self.layout.value_name == "rank" and not self.layout.header_line
        if not is_guess or not (stray := postings.stray_rank()):
            return None
        line, rank = stray
        another = "another " if rank % 1 == 0 <= rank <= postings.count else ""
        return fault(
            line,
            f"the ranks of query {show(query)} should count from 1 to {postings.count}, but here "
            f"is {another}{rank:g}. If the third column holds scores, add the header line "
            "`qid docid score`. To order by it and close any gaps, add `qid docid rank`",
        )
