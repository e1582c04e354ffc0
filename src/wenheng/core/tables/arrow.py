"""Parquet and Arrow files. Only the columns asked for are loaded."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from wenheng.core.errors import EmptyError, InputError
from wenheng.core.extras import require
from wenheng.core.files import Source
from wenheng.core.tables.nested import NestedTable, descend
from wenheng.core.tables.table import BLOCK_RECORDS, Block

SAMPLE_ROWS = 100  # enough to see the keys of nested columns, which may also hold images
FRAME_ROWS = 65_536  # of a Parquet file, held at a time


class ArrowTable(NestedTable):
    has_schema = True
    unit = "row"

    def __init__(self, source: Source, format: str) -> None:
        self.source = source
        self.format = format
        self.polars = require("polars", "tables", f"Reading {source.name}")
        with self._opened() as (read, data):
            top = read(data, n_rows=SAMPLE_ROWS)
        if top.is_empty():
            raise EmptyError(f"{source.name} has no records.")
        nested = [name for name, kind in top.schema.items() if kind.is_nested()]
        sample = top.select(self.polars.nth(top.columns.index(name)) for name in nested).to_dicts()
        super().__init__(source, [dict.fromkeys(top.columns), *sample])
        self.keys: list[str] = top.columns

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        """Polars' function for this format, and the file to give it."""
        polars = self.polars
        with self.source.open() as file:
            start = file.read(6)
            if not start:
                raise EmptyError(f"{self.source.name} is empty.")
            read = polars.read_parquet
            if self.format == "arrow":
                read = polars.read_ipc if start == b"ARROW1" else polars.read_ipc_stream
            if isinstance(getattr(file, "raw", None), io.FileIO):
                file.raw.seek(0)  # type: ignore[attr-defined]
                data = file.raw  # type: ignore[attr-defined]
            else:
                data = io.BytesIO(self.source.whole_bytes())
            try:
                yield read, data
            except (polars.exceptions.PolarsError, polars.exceptions.PanicException) as error:
                problem = str(error).partition("\n")[0].rstrip(".")
                raise InputError(
                    f"Cannot read {self.source.name} as {self.format.title()}: {problem}."
                ) from None

    def _cells(self, series: Any) -> list[Any]:
        if series.dtype == self.polars.Float32:  # as a double, 0.1 would read 0.10000000149
            series = series.fill_nan(None).cast(self.polars.String)
        cells: list[Any] = series.to_list()
        return cells

    def _frames(self, columns: list[int]) -> Iterator[Any]:
        with self._opened() as (read, data):
            if self.format == "arrow":
                yield read(data, columns=columns)
                return
            query = self.polars.scan_parquet(data).select(self.polars.nth(columns))
            for start in count(0, FRAME_ROWS):
                yield (frame := query.slice(start, FRAME_ROWS).collect())
                if len(frame) < FRAME_ROWS:
                    return

    def cells(self, fields: Sequence[str]) -> Iterator[Block]:
        paths = [self.paths[field] for field in fields]
        frames = self._frames(sorted({self.keys.index(path[0]) for path in paths}))
        start = 1
        for part in (part for frame in frames for part in frame.iter_slices(BLOCK_RECORDS)):
            columns = [descend(self._cells(part.get_column(path[0])), path) for path in paths]
            yield Block(range(start, start + len(part)), columns)
            start += len(part)
