"""Tables with one token a row, which repeat each text beside all its tokens."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

_SPACING = re.compile(r"^##|[\sĠĊ▁]")


class Record(NamedTuple):
    row: int
    entry: Any
    is_bare: bool  # one number or none, and not in a list
    text: str | None
    token: str | None


def _joined(records: list[Record]) -> Record:
    values = [record.entry[0] if record.entry else None for record in records]
    return records[0]._replace(entry={"token_logprobs": values, "tokens": [records[0].token]})


def _copies(records: list[Record], text: str) -> Iterator[Record]:
    """The same text may come twice running. It starts again once its tokens have spelled it."""
    letters = _SPACING.sub("", text)
    start = spelled = 0
    for i, record in enumerate(records):
        token = _SPACING.sub("", record.token or "")
        if token and spelled == len(letters) > 0 and letters.startswith(token):
            yield _joined(records[start:i])
            start, spelled = i, 0
        if letters.startswith(token, spelled):
            spelled += len(token)
    yield _joined(records[start:])


def whole_texts(records: Iterable[Record]) -> Iterator[Record]:
    """One record a text."""
    for text, group in groupby(records, lambda record: record.is_bare and record.text):
        if not isinstance(text, str) or not text:
            yield from group
        elif len(run := list(group)) == 1:
            yield run[0]
        elif run[0].token is None:  # one text or several? Their bytes cannot be counted
            yield from (record._replace(text=None) for record in run)
        else:
            yield from _copies(run, text)
