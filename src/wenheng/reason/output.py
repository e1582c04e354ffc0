"""A run's output file, which is also what it resumes from."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from wenheng.core.errors import InputError
from wenheng.core.files import Source, StrPath
from wenheng.core.journal import Journal
from wenheng.reason.questions import Question
from wenheng.reason.results import Outcome
from wenheng.score.segment_file import check_records_output

FORMAT_VERSION = 1
_LINE_START = b'{"id":'


@dataclass(frozen=True)
class _Stamp:
    format_version: int
    settings: dict[str, Any]


def check_jsonl_output(path: StrPath, inputs: Iterable[StrPath]) -> None:
    if Path(path).suffix.lower() in (".csv", ".tsv"):
        raise InputError(f"Cannot write {path}: the results are JSON Lines, so use .jsonl.")
    check_records_output(path, [Source(name).path for name in inputs])


def as_lines(records: Iterable[Any], settings: dict[str, Any]) -> Iterator[str]:
    stamp = {"settings": settings, "format_version": FORMAT_VERSION}
    for record in records:
        yield json.dumps(msgspec.to_builtins(record) | stamp, ensure_ascii=False)


def _differences(stored: dict[str, Any], settings: dict[str, Any]) -> str:
    return "; ".join(
        f"{key} was {stored.get(key)}, and is now {settings.get(key)}"
        for key in stored | settings
        if stored.get(key) != settings.get(key)
    )


def stored_results(
    journal: Journal, kind: type[Outcome], questions: Sequence[Question], settings: dict[str, Any]
) -> list[Outcome]:
    """What an earlier run wrote, less a last line that was cut short.

    Anything else that this run would not have written is a reason to leave the file alone.
    """
    asked = {str(question.id): question for question in questions}
    results: list[Outcome] = []

    def refusal(reason: str) -> InputError:
        return InputError(
            f"Will not resume {journal.path}, line {number}: {reason}. "
            "Name another output, or delete this one to start again."
        )

    number: int
    for number, line in journal.lines():  # noqa: B007
        try:
            stamp = msgspec.json.decode(line, type=_Stamp)
            if stamp.format_version != FORMAT_VERSION:
                raise refusal("a later release of wenheng wrote it")
            if differences := _differences(stamp.settings, settings):
                raise refusal(f"it has other settings ({differences})")
            result = msgspec.json.decode(line, type=kind)
        except (msgspec.ValidationError, RecursionError):
            raise refusal("it is not a result of wenheng reason") from None
        except (msgspec.DecodeError, UnicodeError):
            if not line.endswith(b"\n") and _LINE_START.startswith(line[: len(_LINE_START)]):
                continue
            raise refusal("it is not a result of wenheng reason") from None
        if str(result.id) not in asked:
            raise refusal(f"its question {result.id} is not among those of this run")
        if not result.is_of(asked[str(result.id)]):
            raise refusal(f"question {result.id} has changed in the input")
        results.append(result)
    return results
