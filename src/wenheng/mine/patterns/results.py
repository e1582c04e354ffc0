"""Mined patterns, and their files."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import Source, StrPath
from wenheng.core.tables import cells
from wenheng.core.tables.formats import open_table
from wenheng.core.tables.table import Field
from wenheng.core.writing import check_output, writing
from wenheng.mine.patterns.evidence import Evidence
from wenheng.mine.patterns.seeds import Seed, make_seed
from wenheng.score.segment_file import write_records

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Pattern:
    subject: str
    event: str  # in its dictionary form
    score: float
    count: int  # of the posts that show it
    evidence: list[Evidence] = field(repr=False)  # the surest sentences first
    variants: tuple[str, ...] = ()  # other ways of saying the event


def _records(patterns: list[Pattern], is_table: bool) -> Iterator[dict[str, Any]]:
    """A table has a row for each sentence."""
    stamp = {"format_version": FORMAT_VERSION}
    for pattern in patterns:
        record = asdict(pattern)
        if not is_table:
            yield record | stamp
            continue
        record["variants"] = "|".join(pattern.variants)
        for sentence in record.pop("evidence"):
            for role in ("subject", "event"):
                sentence[f"{role}_start"], sentence[f"{role}_end"] = sentence.pop(f"{role}_span")
            yield record | sentence | stamp


def write_patterns(patterns: list[Pattern], path: StrPath) -> None:
    if patterns:
        write_records(_records(patterns, Path(path).suffix.lower() in (".csv", ".tsv")), path)
    else:
        check_output(path)
        with writing(path):
            pass


def _variants(column: list[Any]) -> list[str]:
    return cells.optional_texts(
        ["|".join(map(str, c)) if isinstance(c, list) else c for c in column]
    )


def read_patterns(path: StrPath, encoding: str = "utf-8") -> dict[Seed, float]:
    """Each pattern with its score. Only the fields subject and event are needed."""
    table = open_table(Source(path, encoding), ["subject", "event"], needs_fields=True)
    fields = [Field(table.require(name), cells.texts) for name in ("subject", "event")]
    optional = {"variants": _variants, "score": cells.numbers, "format_version": cells.numbers}
    present = {name: found for name in optional if (found := table.find(name))}
    patterns: dict[Seed, float] = {}
    for rows, columns in table.read(
        [*fields, *(Field(f, optional[n]) for n, f in present.items())]
    ):
        for row, subject, event, *rest in zip(rows, *columns, strict=True):
            more = dict(zip(present, rest, strict=True))
            if (more.get("format_version") or 0) > FORMAT_VERSION:
                raise InputError(f"{table.place(row)}: a later release of wenheng wrote it.")
            seed = make_seed(table.place(row), [subject, event, more.get("variants", "")])
            patterns[seed] = more.get("score") or 0.0
    return patterns
