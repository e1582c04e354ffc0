"""JSON Lines, streamed. Blank lines are skipped."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

import msgspec

from wenheng.core.errors import EmptyError
from wenheng.core.files import BLOCK_BYTES, Source
from wenheng.core.tables.cells import MISSING
from wenheng.core.tables.json_values import line_values
from wenheng.core.tables.nested import SAMPLE_RECORDS, NestedTable, as_record, descend
from wenheng.core.tables.table import Block


def _records(source: Source, text: str, start: int) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), start):
        for value in line_values(line, source.name, number) if line else ():
            yield number, as_record(value)


def _keys_decoder(keys: Sequence[str]) -> "msgspec.json.Decoder[Any] | None":
    """A decoder that makes no object for other keys, and puts key i in the attribute `f{i}`."""
    names = {f"f{i}": key for i, key in enumerate(keys)}
    fields = [(name, Any, MISSING) for name in names]
    try:
        record = msgspec.defstruct("Record", fields, rename=names, gc=False)
    except ValueError:  # a key with a quote or a control character
        return None
    return msgspec.json.Decoder(record, float_hook=str)


class JsonLinesTable(NestedTable):
    def __init__(self, source: Source) -> None:
        sample: list[dict[str, Any]] = []
        start, size = 1, 0
        for text in source.texts():
            records = islice(_records(source, text, start), SAMPLE_RECORDS - len(sample))
            sample += [record for _, record in records]
            size += len(text)
            # A last line without its end comes as a piece of its own.
            if sample and size > BLOCK_BYTES // 8:
                break
            start += text.count("\n")
        if not sample:
            raise EmptyError(f"{source.name} is empty.")
        super().__init__(source, sample)

    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        paths = [self.paths[field] for field in fields]
        keys = list(dict.fromkeys(path[0] for path in paths))
        getters = [attrgetter(f"f{keys.index(path[0])}") for path in paths]
        decoder = _keys_decoder(keys)
        start = 1
        for text in self.source.texts():
            lines = text.count("\n") + (not text.endswith("\n"))
            try:
                structs = decoder.decode_lines(text) if decoder else []
            except (msgspec.MsgspecError, UnicodeError, RecursionError):
                structs = []
            if len(structs) == lines:
                pairs = zip(getters, paths, strict=True)
                columns = [descend(list(map(get, structs)), path) for get, path in pairs]
                yield Block(range(start, start + lines), columns)
            elif numbered := list(_records(self.source, text, start)):
                # Line by line, for blank lines, NaN, half an emoji, or a fault to be placed.
                rows, records = zip(*numbered, strict=True)
                yield Block(rows, self.columns(records, fields))
            start += lines
