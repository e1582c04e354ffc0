"""Read questions, worked examples and written solutions from users' files or from Python."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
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


def _id(cell: Any) -> str | int:
    return cell if type(cell) is int else _text(cell)


def _options(cell: Any) -> str | dict[str, str]:
    """Each option by its own label, if it has one. A text that is no list lists them itself."""
    if isinstance(cell, str) and cell.startswith("["):  # a list, as pandas or json wrote it
        cell = [
            a or b for a, b in re.findall(r"""'((?:\\.|[^'])*)'|"((?:\\.|[^"])*)\"""", cell)
        ] or cell
    if isinstance(cell, dict) and isinstance(cell.get("text"), list):  # ARC and CommonsenseQA
        cell = dict(zip(cell.get("label") or ascii_uppercase, cell["text"], strict=False))
    if isinstance(cell, list):
        cell = dict(zip(ascii_uppercase, cell, strict=False))
    return {str(k): _text(v) for k, v in cell.items()} if isinstance(cell, dict) else _text(cell)


_READERS = {
    "id": _id,
    "question": _text,
    "answer": _text,
    "solution": _text_or_texts,
    "choices": _options,
}


def _options_of(record: Mapping[str, Any]) -> str | dict[str, str]:
    columns = {key: record[key] for key in ascii_uppercase if record.get(key)}
    return record.get("choices") or columns


def _first_index(records: Sequence[Mapping[str, Any]]) -> int | None:
    """0 or 1, if every answer to a list of options can be read as counting from there."""
    pairs = [
        (record["answer"], len(options))
        for record in records
        if isinstance(options := _options_of(record), dict) and options and record.get("answer")
    ]
    for first in (0, 1):
        if all(answer in map(str, range(first, first + count)) for answer, count in pairs):
            return first
    return None


def _question(record: Mapping[str, Any], position: int, first_index: int | None) -> Question:
    """Options that have fields of their own join the question."""
    text, answer, options = record["question"], record.get("answer", ""), _options_of(record)
    listed = options if isinstance(options, str) else "\n".join(options.values())
    if isinstance(options, dict) and options:
        letters = dict(zip(options, ascii_uppercase, strict=False))
        if not find_options(listed):
            listed = "\n".join(f"({letter}) {options[key]}" for key, letter in letters.items())
        if answer in letters:
            answer = letters[answer]
        elif answer and first_index is not None:
            answer = ascii_uppercase[int(answer) - first_index]
    if listed and list(find_options(text).values()) != list(find_options(listed).values() or [""]):
        text = f"{text}\n{listed}"
    name = record.get("id", "")
    return Question(
        position if name == "" else name, text, answer or None, record.get("solution", "")
    )


def _checked(placed: Iterable[tuple[str, Mapping[str, Any]]], name: str) -> list[Question]:
    filled = [(place, record) for place, record in placed if any(record.values())]
    if not filled:
        raise EmptyError(f"{name} has no questions.")
    first_index = _first_index([record for _, record in filled])
    questions: list[Question] = []
    places: dict[str, str] = {}
    for place, record in filled:
        if not record.get("question"):
            raise InputError(f"{place}: the question is empty.")
        questions.append(question := _question(record, len(questions) + 1, first_index))
        if str(question.id) in places:
            first = places[str(question.id)]
            raise InputError(f"{place}: the id {question.id} was already used at {first}.")
        places[str(question.id)] = place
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
    # JSON has no header, so a field may first appear far down a file.
    late = (
        ("answer", "id", "choices", "solution") if with_solutions else ("answer", "id", "choices")
    )
    names |= {key: table.expect(key) for key in late if names[key] is None}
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
