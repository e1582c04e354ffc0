"""A file with one text a record and no references, in any format that tables come in."""

from collections.abc import Iterator

from wenheng.core.errors import InputError
from wenheng.core.files import Source
from wenheng.core.tables import cells
from wenheng.core.tables.formats import header_names, json_keys, open_table
from wenheng.core.tables.table import Field, Table, plain
from wenheng.score.fields import HYPOTHESIS, NEUTRAL, only_field

_TEXT_NAMES = NEUTRAL | {"content", "document", "post", "body", "内容", "內容", "正文"}


def choose_field(table: Table, asked: str | None, noun: str, *usual_names: frozenset[str]) -> str:
    """The field asked for, or the one with a usual name; earlier sets of names are preferred."""
    if asked is not None:
        return table.require(asked)
    for names in usual_names:
        found = [field for field in table.fields if plain(field) in names]
        if len(found) == 1:
            return table.require(found[0])
        if found:
            break
    only = only_field(table, None, frozenset())
    if only is None:
        raise InputError(
            f"Cannot tell which field of {table.source.name} holds the {noun}. "
            f"Name it with --field. {table.listing()}"
        )
    return only


def open_records(source: Source, field: str | None, usual: frozenset[str]) -> Table:
    """JSON Lines or CSV without the suffix, as from a pipe, must not be taken for prose."""
    known = {*usual, *filter(None, [field])}
    table = open_table(source, known, needs_fields=field is not None)
    if table.fields or source.has_prefix:
        return table
    if keys := json_keys(source):
        return open_table(source, keys, needs_fields=True)
    is_prose = not next(source.texts()).lstrip().startswith('{"') and not header_names(source)
    return table if is_prose else open_table(source, known, needs_fields=True)


def open_texts(source: Source, field: str | None = None) -> tuple[Table, str]:
    """The file's table, and the field that holds its texts."""
    table = open_records(source, field, _TEXT_NAMES | HYPOTHESIS.usual)
    return table, choose_field(table, field, "text", _TEXT_NAMES, HYPOTHESIS.usual)


def read_texts(source: Source, field: str | None = None) -> Iterator[str]:
    """The field is settled at once; the texts are streamed."""
    table, name = open_texts(source, field)
    blocks = table.read([Field(name, cells.texts)])
    return (text for block in blocks for text in block.columns[0])
