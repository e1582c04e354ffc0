"""Plain text: every line is a record, blank or not. Its one field has the name ""."""

from collections.abc import Iterator, Sequence

from wenheng.core.files import Source
from wenheng.core.tables.table import Block, Table


class TextTable(Table):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.fields = []

    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        start = 1
        for lines in self.source.lines():
            yield Block(range(start, start + len(lines)), [lines for _ in fields])
            start += len(lines)
