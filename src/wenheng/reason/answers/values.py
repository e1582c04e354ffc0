"""The date, time, formula, number or words that a statement gives."""

import re
from dataclasses import replace
from functools import cached_property

from wenheng.reason.answers.answer import Answer
from wenheng.reason.answers.dates import find_dates
from wenheng.reason.answers.notation import formula_in, is_formula, plain_text
from wenheng.reason.answers.numbers import Number, find_numbers, spell

_GIVING_UP = re.compile(
    r"unknown|unclear|n a$|not (?:sure|known|clear|enough|given|provided|possible to)"
    r"|i (?:do|am|can)|cannot|can t|未知|[无無]法|不(?:知道|清楚|[确確]定|能[确確]定)"
)
_CLOCK = re.compile(r"(?i)(\d{1,2}):(\d{1,2})(?: ?([ap])\.?m\b)?(?![\d:])")
_BEFORE_VALUE = re.compile(r"(?i)(?:\W|about|approximately|around|exactly|大?[约約])*")
# What follows a value to explain it.
_REASON = re.compile(
    r"(?<=\d)([^\d=]{0,30}?)(?:,? (?:since|because|which|after|when|by \w+ing)\b.*"
    r"|[，,] ?因[为為].*| \([^(),]*\)\W*$)"
)
_APPROXIMATELY = re.compile(r"\\approx|≈")
# Several numbers, of which no one is the answer.
_COMPOUND = re.compile(
    r"[\d.]+ ?(?:or|或者?|余|…+|\.{3,}|(?:hours?|minutes?|years?|feet|foot|ft|pounds?),?(?: and)?"
    r"|小?[时時]|分[钟鐘]?|元|米) ?\d"
)
_NAME = re.compile(r"(?:[A-Z][a-z]+ ){1,2}\d+\.?")


def words_of(text: str) -> str:
    text = " ".join(re.findall(r"\w+(?:\+\+|#)?", text.casefold()))
    return re.sub(r"^(?:an?|the) ", "", text)


class ValueReader:
    def __init__(self, question: str) -> None:
        self._question = question

    @cached_property
    def _given(self) -> set[object]:
        return {number.value for number in find_numbers(plain_text(self._question))}

    def read(self, statement: str, is_sentence: bool = False) -> Answer | None:
        """A sentence has its value somewhere within it. Any other statement starts with it."""
        formula = formula_in(statement, is_sentence)
        source = formula or _REASON.sub(r"\1", statement)
        exact, *rounded = _APPROXIMATELY.split(source)
        if formula and rounded:
            first, last = (self._read(part, True, False) for part in (exact, rounded[-1]))
            if first and last and re.search(r"\d", exact):
                return replace(first, meanings=first.meanings | last.meanings)
        return self._read(_APPROXIMATELY.sub("=", source), bool(formula), is_sentence)

    def _read(self, source: str, is_maths: bool, is_sentence: bool) -> Answer | None:
        text = plain_text(source)
        if dates := find_dates(text, "DD/MM" in self._question.upper()):
            return Answer.exactly(dates[-1 if is_sentence else 0], "date")
        result = text.rpartition("=")[2].strip()
        if clock := _CLOCK.search(result):
            time = f"{int(clock[1])}:{clock[2]}"
            half = f" {clock[3].lower()}m" if clock[3] else ""
            kind = "qualified" if half else "time"
            return Answer(time + half, frozenset([time, time + half]), kind)
        if is_formula(text, is_maths):
            return Answer.exactly(source.strip().rstrip(".。"), "formula")
        numbers = [] if _COMPOUND.match(result) else find_numbers(result)
        if is_sentence and not re.search(r"\d", result):  # "no one knows", 想一想
            numbers = [number for number in numbers if number.value != 1]
        words = words_of(text)
        if not numbers:
            return Answer.exactly(words) if words and not _GIVING_UP.match(words) else None
        opens = not is_sentence and _BEFORE_VALUE.fullmatch(result, 0, numbers[0].start)
        answer = self._number(
            numbers[0] if opens or "=" in text else self._likeliest(numbers, source)
        )
        return (
            Answer(words, answer.meanings, "qualified")
            if not opens and _NAME.fullmatch(text) and not is_sentence
            else answer
        )

    def _likeliest(self, numbers: list[Number], sentence: str) -> Number:
        """In "She earns $18 in 2 days", the last number that is stressed or that is news."""
        bold = " ".join(re.findall(r"\*\*(.+?)\*\*", sentence))
        stressed = {number.value for number in find_numbers(plain_text(bold))}
        return max(
            reversed(numbers), key=lambda n: (n.value in stressed, n.value not in self._given)
        )

    def _number(self, number: Number) -> Answer:
        # 0.3333333 is as near to 1/3 as anyone writes.
        meanings = {round(number.value, 6) if abs(number.value) * 100 >= 1 else number.value}
        if number.scale == "%":
            return Answer(
                f"{spell(number.face)}%", frozenset([number.face, *meanings]), "qualified"
            )
        if number.scale not in ("", "k") and number.scale in self._question:  # 多少万元
            meanings.add(number.face)
        return Answer(spell(number.value), frozenset(meanings), "number")
