"""Choose the reader for a file that holds a run or qrels."""

import re
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import Source
from wenheng.core.tables.table import count_known
from wenheng.score.ranking import names
from wenheng.score.ranking.entries import Entries, Keyed
from wenheng.score.ranking.lines import Lines, find_layout

_STARTS_NESTED = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*[{\[]')


def file_entries(
    source: Source, is_run: bool, hyp_field: str | None, ref_field: str | None
) -> Entries:
    asked = hyp_field if is_run else ref_field
    if source.format in (None, "text", "csv", "tsv", "json", "jsonl"):
        start = next(source.texts())
        if source.format in ("json", "jsonl") or start.lstrip().startswith(("{", "[")):
            is_keyed = _STARTS_NESTED.match(start) and not asked
            if is_keyed and source.format != "jsonl" and (queries := _keyed_by_query(source)):
                return Keyed(queries, source.name, is_run)
        elif layout := find_layout(source, is_run):
            is_own_gold = is_run and ref_field and layout.grade_column is not None
            if not (layout.header_line and (asked or is_own_gold)):
                return Lines(source, layout, is_run)
    from wenheng.core.tables.formats import open_table
    from wenheng.score.ranking.tables import table_entries

    known = [*names.ALL, *filter(None, [hyp_field, ref_field])]
    return table_entries(open_table(source, known, needs_fields=True), is_run, hyp_field, ref_field)


def _keyed_by_query(source: Source) -> dict[str, Any] | None:
    """The content of a file such as {"q1": {"d1": 0.5}}, or None if it is a table of records."""
    import json

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            repeated = next(key for i, key in enumerate(keys) if key == keys[i + 1])
            raise InputError(f"{source.name}: {repeated!r} is listed twice in one object.")
        return entries

    try:
        document: dict[str, Any] = json.loads(
            source.whole_text(), object_pairs_hook=without_repeats
        )
    except (json.JSONDecodeError, RecursionError):
        return None  # the table reader takes several values, and says where a fault is
    first = next(iter(document.values()))
    if isinstance(first, list):
        has_records = any(isinstance(item, dict) for item in first)
    else:
        has_records = any(isinstance(value, list | dict) for value in first.values())
    return None if has_records or count_known(document, names.ALL) > 1 else document
