"""Tallies from users' files: of texts for a model, or of log-probabilities."""

import re
from collections.abc import Iterator
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import Source
from wenheng.core.progress import report
from wenheng.core.tables.cells import MISSING, CellError, as_number, each
from wenheng.core.tables.table import Field, Table, count_known, plain
from wenheng.score.perplexity.logprobs import tally_logprobs
from wenheng.score.perplexity.texts import Perplexity
from wenheng.score.perplexity.token_rows import Record, whole_texts
from wenheng.score.tally import Tally
from wenheng.score.text_file import choose_field, open_records, read_texts

_LOGARITHMS = frozenset(["logprob", "logprobs", "tokenlogprobs", "logprobabilities", "logps"])
_PROBABILITIES = frozenset(["prob", "probs", "tokenprobs", "probability", "probabilities"])


def tally_text_file(source: Source, model: Perplexity, field: str | None = None) -> Tally:
    # A first reading finds a fault on the last line before the model has worked for an hour.
    count = sum(1 for _ in read_texts(source, field))
    return model.tally(read_texts(source, field), source.name, count)


def _value(cell: Any) -> Any:
    if isinstance(cell, dict) and "logprob" in cell:
        cell = cell["logprob"]
    if isinstance(cell, str) and cell.lower() in ("null", "none"):
        return None
    try:
        number = as_number(cell)
    except CellError:
        raise CellError(f"has {cell!r:.40}, which is not a number") from None
    if number is None and cell is not None:
        raise CellError("has NaN or a gap among its numbers")
    return number


def _written(text: str) -> list[Any]:
    """Numbers between spaces, commas or semicolons. A comma between digits may be a decimal one."""
    values: list[str] = []
    for part in re.findall(r"[^\s;\[\]]+", text):
        is_decimal = re.fullmatch(r"[-−]?\d+,\d+(?:[eE]-?\d+)?", part)
        values += [part] if is_decimal else filter(None, part.split(","))
    try:
        return list(map(_value, values))
    except CellError as error:
        raise CellError(f"{error}. To score texts, name a model with --model") from None


def _entry(cell: Any) -> Any:
    """A cell, with its numbers parsed, in a form that `tally_logprobs` takes."""
    if isinstance(cell, dict) and "token_logprobs" in cell:
        return cell | {"token_logprobs": _entry(cell["token_logprobs"])}
    if isinstance(cell, dict) and "content" in cell:
        return _entry(cell["content"])
    if cell is None or cell is MISSING:
        raise CellError("is missing; for a text with no tokens, write []")
    if isinstance(cell, str):
        return _written(cell)
    return list(map(_value, cell if isinstance(cell, list) else [cell]))


def _cell(cell: Any) -> tuple[Any, bool]:
    """The entry, and whether it is a bare number or a blank, as one token's would be."""
    entry = _entry(cell)
    return entry, not isinstance(cell, list | dict) and "[" not in str(cell) and len(entry) < 2


def _records(table: Table, name: str) -> Iterator[Record]:
    others = {
        key: found for key in ("text", "token") if (found := table.find(key)) not in (None, name)
    }
    fields = [Field(name, lambda cells: each(_cell, cells))]
    fields += [Field(str(field), list) for field in others.values()]
    for rows, columns in table.read(fields):
        for row, (entry, is_bare), *cells in zip(rows, *columns, strict=True):
            texts = {key: c for key, c in zip(others, cells, strict=True) if isinstance(c, str)}
            yield Record(row, entry, is_bare, texts.get("text"), texts.get("token"))
        report("Lines read", rows[-1])


def _is_numbers(name: str) -> bool:
    try:
        return any(value is not None for value in _written(name))
    except CellError:
        return False


def _check_header(table: Table) -> None:
    names = table.fields
    is_named = count_known(names, _LOGARITHMS | _PROBABILITIES) or names == ["0"]  # as by pandas
    if table.has_header and not is_named and any(map(_is_numbers, names)):
        raise InputError(
            f"{table.source.name} has numbers where its header should be. Add a header row that "
            "names a column logprobs. Or, if each line is one text's numbers and nothing else, "
            f"read it as plain text: text:{table.source.path}."
        )


def tally_logprob_file(source: Source, field: str | None = None, scale: str | None = None) -> Tally:
    """A field called `text`, if there is one, gives bits per byte and per character."""
    table = open_records(source, field, _LOGARITHMS | _PROBABILITIES)
    if field is None:
        _check_header(table)
    try:
        name = choose_field(table, field, "log-probabilities", _LOGARITHMS, _PROBABILITIES)
    except InputError as error:
        raise InputError(f"{error} To score texts, name a model with --model.") from None
    row = 0

    def entries() -> Iterator[tuple[Any, str | None]]:
        nonlocal row
        for record in whole_texts(_records(table, name)):
            row = record.row
            yield record.entry, record.text

    scale = scale or ("probability" if plain(name) in _PROBABILITIES else "ln")
    return tally_logprobs(entries(), scale, source.name, lambda _index: table.place(row))
