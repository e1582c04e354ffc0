"""Choose a file's reader. Each is imported only when a file needs it."""

from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import Source
from wenheng.core.tables.table import Table, count_known, plain
from wenheng.core.tables.text import TextTable

_BINARY_STARTS = {
    b"PAR1\x15": "parquet",
    b"ARROW1\0\0": "arrow",
    b"\xff\xff\xff\xff": "arrow",
    b"PK\x03\x04": "xlsx",
}


def open_table(source: Source, known: Iterable[str] = (), *, needs_fields: bool = False) -> Table:
    """Open a file in the format that its name gives, or else as plain text.

    `known` has the field names that the caller looks for; they tell a header from a title above
    it. With `needs_fields`, what would be plain text is JSON or CSV if it has one of those fields.
    """
    names = {plain(name) for name in known}
    names |= {name.partition(".")[0].partition("[")[0] for name in names}
    format = source.format or _binary_format(source) or "text"
    if format != "text":
        return _open_as(format, source, names)
    if needs_fields and not source.has_prefix:
        is_json = _first_line(source).startswith(("{", "["))
        try:
            table = _open_as("json" if is_json else "csv", source, names)
        except InputError:
            if is_json and count_known(_first_line(source).split('"'), names):
                raise
        else:
            if count_known(table.fields, names) and (is_json or len(table.fields) > 1):
                return table
    return TextTable(source)


def _open_as(format: str, source: Source, known: Collection[str]) -> Table:
    if format in ("json", "jsonl") and _has_a_value_a_line(source, format):
        from wenheng.core.tables.json_lines import JsonLinesTable

        return JsonLinesTable(source)
    if format in ("json", "jsonl"):
        from wenheng.core.tables.json_document import JsonDocumentTable

        return JsonDocumentTable(source, known)
    if format in ("csv", "tsv"):
        from wenheng.core.tables.delimited import DelimitedTable

        return DelimitedTable(source, format, known)
    if format == "xlsx":
        from wenheng.core.tables.workbook import WorkbookTable

        return WorkbookTable(source, known)
    from wenheng.core.tables.arrow import ArrowTable

    return ArrowTable(source, format)


def _binary_format(source: Source) -> str | None:
    block = next(source.blocks(), b"")
    return next((name for start, name in _BINARY_STARTS.items() if block.startswith(start)), None)


def _first_lines(source: Source, count: int) -> list[str]:
    lines = chain.from_iterable(text.split("\n") for text in source.texts())
    return list(islice(filter(None, map(str.strip, lines)), count))


def _first_line(source: Source) -> str:
    return "".join(_first_lines(source, 1))


def _values(line: str) -> list[Any]:
    from wenheng.core.tables.json_values import line_values

    try:
        return line_values(line, "", 1)
    except InputError:
        return []


def _has_a_value_a_line(source: Source, format: str) -> bool:
    """The two JSON suffixes are used for each other's content, so the content decides."""
    lines = _first_lines(source, 2)
    if len(lines) < 2:
        return format == "jsonl" and not "".join(lines).startswith("[")
    # If only the second line is a whole object, the first is a broken record, not a start.
    is_broken = format == "jsonl" and lines[0].startswith('{"') and lines[1].startswith('{"')
    return is_broken or bool(_values(lines[0]))


def header_names(source: Source) -> list[str]:
    """The cells of a file's first line, if it has several and no spaces, unlike a sentence."""
    line = next(source.texts()).partition("\n")[0].replace('"', "")
    cells = line.replace("\t", ",").replace(";", ",").split(",")
    return cells if len(cells) > 1 and " " not in line else []


def json_keys(source: Source) -> set[str]:
    """The keys that a file's first lines share, if each of them is a JSON object."""
    first = next(source.texts())
    if not first.lstrip().startswith("{"):
        return set()
    lines = islice(filter(str.strip, first.split("\n")), 20)
    records = [values[0] if (values := _values(line)) else None for line in lines]
    return set.intersection(*(set(r) if isinstance(r, dict) else set() for r in records))
