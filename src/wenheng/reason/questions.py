"""Read questions, worked examples and written solutions from users' files or from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple

from wenheng.core.errors import EmptyError, InputError
from wenheng.core.files import Source, StrPath
from wenheng.core.surrogates import replace_surrogates
from wenheng.core.tables import cells
from wenheng.core.tables.table import Field, Table, plain
from wenheng.reason.answers.choices import find_options
from wenheng.reason.answers.statements import has_marker
from wenheng.reason.prompts import Example
from wenheng.score.fields import CERTAIN_IDS, REFERENCE
from wenheng.score.text_file import choose_field, open_records

LONGEST_TEXT = 1_000_000

_QUESTION = frozenset({"question", "questions", "problem", "问题", "問題", "题目", "題目"})
_OTHER_QUESTION = frozenset({"prompt", "input", "query", "text"})
_ANSWER = frozenset({"answer", "answerkey", "finalanswer", "correctanswer", "答案", "正确答案"})
_SOLUTION = frozenset({"solution", "steps", "rationale", "解答", "解析"})
_OPTIONS = frozenset({"choices", "options", "选项", "選項"})


class Question(NamedTuple):
    id: str | int
    text: str
    reference: str | None = None
    solution: str | list[str] = ""  # a list holds its steps


Questions = StrPath | Iterable[str | Mapping[str, Any] | Question]


def _text(cell: Any) -> str:
    (text,) = cells.optional_texts([cell])
    if len(text) > LONGEST_TEXT:
        raise cells.CellError(f"is longer than the limit of {LONGEST_TEXT:,} characters")
    return replace_surrogates(text).strip()


def _text_or_texts(cell: Any) -> str | list[str]:
    return list(filter(None, map(_text, cell))) if isinstance(cell, list) else _text(cell)


def _text_or_index(cell: Any) -> str | int:
    return cell if type(cell) is int else _text(cell)


def _options(cell: Any) -> str | list[str]:
    """ARC and CommonsenseQA hold them as {"label": [...], "text": [...]}."""
    if isinstance(cell, dict):
        cell = cell.get("text", list(cell.values()))
    return _text_or_texts(cell)


_READERS = {
    "id": _text_or_index,
    "question": _text,
    "answer": _text_or_index,
    "solution": _text_or_texts,
    "choices": _options,
}


def _question(record: Mapping[str, Any], position: int) -> Question:
    """Options that have fields of their own join the question. An integer answer indexes them."""
    text, answer = record["question"], record.get("answer", "")
    options = record.get("choices") or [record[key] for key in ascii_uppercase if record.get(key)]
    if options and not find_options(text):
        listed = options if isinstance(options, str) else "\n".join(options)
        if not isinstance(options, str):
            if not find_options(listed):
                pairs = zip(ascii_uppercase, options, strict=False)
                listed = "\n".join(f"({letter}) {option}" for letter, option in pairs)
            if type(answer) is int and 0 <= answer < min(len(options), len(ascii_uppercase)):
                answer = ascii_uppercase[answer]
        text = f"{text}\n{listed}"
    name = record.get("id", "")
    name = position if name == "" else name
    return Question(name, text, str(answer) or None, record.get("solution", ""))


def _checked(records: Iterable[tuple[str, Mapping[str, Any]]], name: str) -> list[Question]:
    questions: list[Question] = []
    places: dict[str, str] = {}
    for place, record in records:
        if not any(record.values()):
            continue
        if not record.get("question"):
            raise InputError(f"{place}: the question is empty.")
        questions.append(question := _question(record, len(questions) + 1))
        if (first := places.setdefault(str(question.id), place)) != place:
            raise InputError(f"{place}: the id {question.id} was already used at {first}.")
    if not questions:
        raise EmptyError(f"{name} has no questions.")
    return questions


def _named(table: Table, *usual_names: Iterable[str]) -> str | None:
    """The field with one of these names, preferring the earlier sets."""
    for names in usual_names:
        found = [field for field in table.fields if plain(field) in names]
        if len(found) > 1:
            raise InputError(
                f'{table.source.name} has both "{found[0]}" and "{found[1]}". Rename one of them.'
            )
        if found:
            return found[0]
    return None


def _file_records(
    source: Source, field: str | None, ref_field: str | None, with_solutions: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    table = open_records(source, field or ref_field, _QUESTION | _OTHER_QUESTION | _ANSWER)
    names = {
        "question": choose_field(table, field, "question", _QUESTION, _OTHER_QUESTION),
        "answer": table.require(ref_field)
        if ref_field
        else _named(table, _ANSWER, REFERENCE.usual),
        "id": _named(table, *([name] for name in CERTAIN_IDS)),
        "choices": _named(table, _OPTIONS),
        "solution": _named(table, ["steps"], _SOLUTION) if with_solutions else None,
    }
    if table.find("A") and table.find("B"):
        names |= {letter: table.find(letter) for letter in "ABCDEFGHIJ"}
    used = {key: name for key, name in names.items() if name is not None}
    fields = [
        Field(name, partial(cells.each, _READERS.get(key, _text))) for key, name in used.items()
    ]
    for rows, columns in table.read(fields):
        for row, *values in zip(rows, *columns, strict=True):
            yield table.place(row), dict(zip(used, values, strict=True))


def _given_records(items: Iterable[Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for index, item in enumerate(items):
        if isinstance(item, Question):
            item = dict(zip(_READERS, item, strict=False))
        record = item if isinstance(item, Mapping) else {"question": item}
        if record.get("steps"):
            record = {**record, "solution": record["steps"]}
        converted: dict[str, Any] = {"position": index + 1}  # so that it is never a blank row
        for key in _READERS.keys() & record.keys():
            try:
                converted[key] = _READERS[key](record[key])
            except cells.CellError as error:
                raise InputError(f"Index {index}: the {key} {error}.") from None
        yield f"Index {index}", converted


def read_questions(
    given: Questions,
    *,
    field: str | None = None,
    ref_field: str | None = None,
    encoding: str = "utf-8",
    with_solutions: bool = False,
) -> list[Question]:
    """From a path, or from texts or dicts with the keys id, question, answer and choices."""
    if not isinstance(given, str | os.PathLike):
        if isinstance(given, Mapping) or hasattr(given, "columns"):
            raise InputError('Give the questions as a list, such as frame.to_dict("records").')
        return _checked(_given_records(given), "The list")
    source = Source(given, encoding)
    return _checked(_file_records(source, field, ref_field, with_solutions), source.name)


def read_examples(given: Questions, encoding: str = "utf-8") -> tuple[Example, ...]:
    """GSM8K's own files have no solution field: their answer is the worked solution."""
    examples = []
    for name, text, answer, steps in read_questions(given, encoding=encoding, with_solutions=True):
        solution = steps if isinstance(steps, str) else "\n".join(steps)
        if not (solution or answer):
            raise InputError(f"The example {name} has neither a solution nor an answer.")
        is_worked = not solution and has_marker(answer or "")
        examples.append(
            Example(text, answer) if answer and is_worked else Example(text, solution, answer or "")
        )
    return tuple(examples)
