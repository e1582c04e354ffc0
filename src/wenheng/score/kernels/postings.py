"""Gather the entries of a run or of qrels by query, and find where documents rank."""

from collections.abc import Callable, Iterable
from operator import index
from typing import Any

import cython

from wenheng.core.errors import SegmentError

if not cython.compiled:
    from wenheng.score.kernels.decimals import Decimals
    from wenheng.score.kernels.dictionary import Dictionary
    from wenheng.score.kernels.memory import Buffer, as_bytes, as_ints, as_reals, copy_bytes


class ScatteredError(Exception):
    """A query came back after it had been handed on: read again with `grouped=False`."""


def fault(line: int, problem: str) -> SegmentError:
    error = SegmentError(problem)
    error.index = line
    return error


def show(name: bytes) -> str:
    return repr(name.decode(errors="replace")[:200])


def as_id(value: Any, line: int) -> bytes:
    if isinstance(value, str):
        if value:
            return str.encode(value, "utf-8", "surrogatepass")
    elif not (value is None or isinstance(value, bool)):
        try:
            return str(index(value)).encode()
        except (TypeError, ValueError):
            pass
    if value is None or str(value) in ("", "nan", "<NA>"):
        raise fault(line, "an id is missing")
    raise fault(line, f"the id {str(value)[:80]} is neither a string nor an integer")


def as_number(value: Any, name: str, line: int) -> float:
    """A score or a grade as it is. A rank is negated, so that it sorts as a score does."""
    try:
        number = float(value.replace("_", "?") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if number != number:
        raise fault(line, f"the {name} {repr(value)[:80]} is not a number")
    return -number if name == "rank" else number


class Postings:
    """Takes entries of (query, document, value), and calls `take(query, self)` once a query.

    If the entries are `grouped` by query, only the current query's are held. Otherwise each
    query's are shelved until the end. An entry is packed in 8-byte words: the value, then the
    line and the id's length, then the id.
    """

    def __init__(self, take: "Callable[[bytes, Postings], None]", grouped: bool) -> None:
        self.take = take
        self.grouped = grouped
        self.shelves: dict[bytes, bytearray | None] = {}
        self.query = b""
        self.is_open = False
        self.entries = Buffer(8)
        self.size = self.count = 0
        self.documents = Dictionary()
        self.values = Buffer(8)
        self.lines = Buffer(4)
        self.order = Buffer(4)

    def select(self, query: bytes) -> None:
        """Make this the query of the entries that follow."""
        if self.is_open and query == self.query:
            return
        self.close()
        if query not in self.shelves:
            self.shelves[query] = None if self.grouped else bytearray()
        elif self.grouped:
            raise ScatteredError
        self.query = query
        self.is_open = True

    def append(self, text: memoryview, start: int, end: int, value: float, line: int) -> None:
        at = self.size
        self.size += 2 + (end - start + 7) // 8
        self.entries.reserve(self.size)
        self.entries.reals[at] = value
        self.entries.ints[2 * at + 2] = line
        self.entries.ints[2 * at + 3] = end - start
        packed = self.entries.bytes
        for i in range(end - start):
            packed[8 * at + 16 + i] = text[start + i]

    def add(self, document: bytes, value: float, line: int) -> None:
        self.append(as_bytes(document), 0, len(document), value, line)

    def add_all(
        self, documents: Iterable[Any], values: Iterable[Any], name: str, line: int
    ) -> None:
        """Check and add the current query's documents, with values that are called `name`."""
        for document, value in zip(documents, values, strict=True):
            self.add(as_id(document, line), as_number(value, name, line), line)

    def add_records(self, lines: Iterable[int], columns: list[list[Any]], name: str) -> None:
        """The same for columns of queries, documents and values."""
        queries, documents, values = columns
        for at, line in enumerate(lines):
            self.select(as_id(queries[at], line))
            self.add(as_id(documents[at], line), as_number(values[at], name, line), line)

    def close(self) -> None:
        if self.is_open:
            shelf = self.shelves[self.query]
            if shelf is None:
                self.hand_on(self.query, self.entries.store, self.size)
            else:
                shelf += copy_bytes(self.entries.bytes, 8 * self.size)
        self.size = 0
        self.is_open = False

    def finish(self) -> None:
        self.close()
        for query, shelf in self.shelves.items():
            if shelf is not None:
                self.hand_on(query, shelf or bytearray(8), len(shelf) // 8)
                self.shelves[query] = None

    def hand_on(self, query: bytes, store: bytearray, size: int) -> None:
        """Number the query's documents, which shows up any that is repeated."""
        text = as_bytes(store)
        ints = as_ints(store)
        reals = as_reals(store)
        self.documents.reset(size // 3)
        self.values.reserve(size // 2)
        self.lines.reserve(size // 2)
        at = count = 0
        while at < size:
            start = 8 * at + 16
            end = start + ints[2 * at + 3]
            document = self.documents.add(text, start, end)
            if document < count:
                first = self.lines.ints[document]
                raise fault(
                    ints[2 * at + 2],
                    f"{show(bytes(text[start:end]))} is listed twice for query {show(query)}"
                    + (f", first on line {first}" if 0 < first < ints[2 * at + 2] else ""),
                )
            self.values.reals[count] = reals[at]
            self.lines.ints[count] = ints[2 * at + 2]
            count += 1
            at = (end + 7) // 8
        self.count = count
        self.take(query, self)

    def relevant(self) -> dict[bytes, int]:
        """Read the values as grades, and give the documents whose grade is above 0."""
        grades = {}
        text = self.documents.text.bytes
        ends = self.documents.ends.words
        for i in range(self.count):
            value = self.values.reals[i]
            if not -1e9 <= value <= 1e9 or value != cython.cast(cython.int, value):
                problem = f"the grade {value:g} is not a whole number of at most nine digits"
                raise fault(self.lines.ints[i], problem)
            if value > 0:
                grades[bytes(text[ends[i] : ends[i + 1]])] = int(value)
        return grades

    def stray_rank(self) -> tuple[int, float] | None:
        """The line and value of a rank that is not one of 1 to n (or 0 to n - 1), each once."""
        values = self.values.reals
        self.order.reserve(self.count)
        lowest = 1
        for i in range(self.count):
            self.order.ints[i] = 0
            if values[i] == 0:
                lowest = 0
        for i in range(self.count):
            place = -values[i] - lowest
            whole = cython.cast(cython.int, place) if 0 <= place < self.count else -1
            if whole < 0 or whole != place or self.order.ints[whole]:
                return self.lines.ints[i], -values[i]
            self.order.ints[whole] = 1
        return None

    def locate(self, grades: dict[bytes, int]) -> list[tuple[int, int, int, int]]:
        """For each of these documents that is present: its rank, its grade, and the first and
        last rank that have its score. Only they are sorted; the rest are counted into the gaps.
        """
        values = self.values.reals
        found = []
        for name, grade in grades.items():
            document = self.documents.find(as_bytes(name), 0, len(name))
            if document >= 0:
                found.append((values[document], name, document, grade))
        found.sort(reverse=True)  # trec_eval's order: by score, then by id, both falling
        n = len(found)
        if n == 0:
            return []
        # Four arrays: the found documents; by how many of them outrank it, then by how many
        # outscore it, a count of all documents; and how many share each found one's score.
        self.order.reserve(4 * n + 4)
        order = self.order.ints
        outranked, outscored, tied = n, 2 * n + 1, 3 * n + 2
        for k in range(4 * n + 4):
            order[k] = found[k][2] if k < n else 0
        for document in range(self.count):
            k = self.outscoring(document, n)
            order[outscored + k] += 1
            if k < n and values[order[k]] == values[document]:
                order[tied + k] += 1
                k = self.outranking(document, k, n)
            order[outranked + k] += 1
        hits = []
        rank = first = last = 0
        for k in range(n):
            rank += order[outranked + k]
            last += order[outscored + k]
            if order[tied + k]:
                first = last - order[tied + k] + 1
            hits.append((rank, found[k][3], first, last))
        return hits

    def outscoring(self, document: int, n: int) -> int:
        values = self.values.reals
        low = 0
        while low < n:
            middle = (low + n) >> 1
            if values[self.order.ints[middle]] > values[document]:
                low = middle + 1
            else:
                n = middle
        return low

    def outranking(self, document: int, low: int, n: int) -> int:
        values = self.values.reals
        while low < n:
            middle = (low + n) >> 1
            other = self.order.ints[middle]
            if values[other] == values[document] and self.documents.precedes(document, other):
                low = middle + 1
            else:
                n = middle
        return low


class LineParser:
    """Feeds postings from lines of `fields` fields. Blank lines and # comments are skipped.

    A `separator` of 32 stands for any white space. A `value` of -1 gives every entry 1.
    """

    def __init__(
        self,
        postings: Postings,
        separator: int,
        fields: int,
        columns: tuple[int, int, int],
        value_name: str,
        header_line: int,
    ) -> None:
        self.postings = postings
        self.separator = separator
        self.fields = fields
        self.query, self.document, self.value = columns
        self.value_name = value_name
        self.header_line = header_line
        self.sign = -1.0 if value_name == "rank" else 1.0
        self.decimals = Decimals()
        self.bounds = Buffer(4)
        self.bounds.reserve(2 * fields + 2)
        self.found = 0

    def parse(self, block: bytes, line: int) -> int:
        """Parse whole lines, the first of which has this number. Return the next number."""
        text = as_bytes(block)
        at = 0
        size = len(block)
        while at < size:
            at = self.split_at_spaces(text, at) if self.separator == 32 else self.split(text, at)
            if self.found and line > self.header_line and not self.is_comment(text):
                self.enter(text, line)
            line += 1
        return line

    def is_comment(self, text: memoryview) -> bool:
        """Under a header, # may also begin a cell."""
        start = self.bounds.ints[0]
        return text[start] == 35 and (self.header_line == 0 or text[start + 1] == 32)

    def split_at_spaces(self, text: memoryview, at: int) -> int:
        """Set `bounds` and `found` for one line, and return where the next begins."""
        bounds = self.bounds.ints
        found = 0
        while text[at] != 10:
            if text[at] <= 32:
                at += 1
                continue
            field = 2 * min(found, self.fields)
            bounds[field] = at
            while text[at] > 32:
                at += 1
            bounds[field + 1] = at
            found += 1
        self.found = found
        return at + 1

    def split(self, text: memoryview, at: int) -> int:
        """The same, for a separator. Empty fields past the expected ones are not counted."""
        bounds = self.bounds.ints
        count = self.found = 0
        while True:
            start = at
            while text[at] != 10 and text[at] != self.separator:
                at += 1
            end = at
            while start < end and text[start] <= 32:
                start += 1
            while start < end and text[end - 1] <= 32:
                end -= 1
            field = 2 * min(count, self.fields)
            bounds[field] = start
            bounds[field + 1] = end
            count += 1
            if start < end or (self.found and count <= self.fields):
                self.found = count
            at += 1
            if text[at - 1] == 10:
                return at

    def enter(self, text: memoryview, line: int) -> None:
        if self.found != self.fields and not self.has_remark(text):
            raise fault(line, f"it should have {self.fields} fields, but has {self.found}")
        bounds = self.bounds.ints
        value = 1.0
        if self.value >= 0:
            start, end = bounds[2 * self.value], bounds[2 * self.value + 1]
            value = self.sign * self.decimals.read(text, start, end)
            if value != value:
                spelling = show(bytes(text[start:end]))
                raise fault(line, f"the {self.value_name} {spelling} is not a number")
        start, end = bounds[2 * self.query], bounds[2 * self.query + 1]
        if start == end or bounds[2 * self.document] == bounds[2 * self.document + 1]:
            raise fault(line, "an id is missing")
        if not self.continues(text, start, end):
            self.postings.select(bytes(text[start:end]))
        start, end = bounds[2 * self.document], bounds[2 * self.document + 1]
        self.postings.append(text, start, end, value, line)

    def has_remark(self, text: memoryview) -> bool:
        """TREC allows words after a run's six fields. A space in an id shifts numbers instead."""
        if self.fields != 6 or self.found < 6 or self.header_line:
            return False
        bounds = self.bounds.ints
        tag = self.decimals.read(text, bounds[10], bounds[11])
        return 48 <= text[bounds[6]] <= 57 and tag != tag

    def continues(self, text: memoryview, start: int, end: int) -> bool:
        query = self.postings.query
        if len(query) != end - start:
            return False
        while end > start and query[end - 1 - start] == text[end - 1]:
            end -= 1
        return end == start
