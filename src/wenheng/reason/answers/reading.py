"""Read an answer of any kind from a solution, knowing the question but not the reference."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from wenheng.reason.answers import algebra
from wenheng.reason.answers.choices import find_options, leading_letters, mentioned_letter
from wenheng.reason.answers.dates import find_dates
from wenheng.reason.answers.notation import formula_in, is_formula, plain_text
from wenheng.reason.answers.numbers import Number, find_numbers, spell
from wenheng.reason.answers.statements import (
    LONGEST_STATEMENT,
    after_markers,
    is_placeholder,
    last_box,
)
from wenheng.reason.sentences import sentences
from wenheng.reason.steps import without_label
from wenheng.score.kernels.think import final_answer

_VERDICT = re.compile(
    r"(?i)(?P<no>no\b|false\b|否|不[是对對能会會可正]?[以确確]?|没有|沒有|[错錯][误誤]?)"
    r"|yes\b|true\b|是|[对對能会會有]|可以|正[确確]"
)
_POLAR = re.compile(
    r"(?i)(?:^|, )(?:is|are|was|were|do|does|did|can|could|would|will|should|has|have|had)"
    r"(?:n't)? (?!you (?:tell|help|find|calc|solve|work|comp|know))(?:(?!\b(?:how|what) ).)*\?$"
    r"|yes or no|true or false|是否|能否|[吗嗎]\W*$"
)
_COURTESY = re.compile(r"(?i)\bhope\b|let me know|feel free|希望")
_GIVING_UP = re.compile(
    r"unknown|unclear|n a$|not (?:sure|known|clear|enough|given|provided|possible to)|i (?:do|am|can)"
    r"|cannot|can t|未知|[无無]法|不(?:知道|清楚|[确確]定|能[确確]定)"
)
_CLOCK = re.compile(r"(?i)(\d{1,2}):(\d{1,2})(?: ?([ap])\.?m\b)?(?![\d:])")
_BEFORE_VALUE = re.compile(r"(?i)(?:\W|about|approximately|around|exactly|大?[约約])*")


@dataclass(frozen=True)
class Answer:
    text: str  # one spelling for each value, except in a formula
    meanings: frozenset[Hashable]  # 25% may be set against 25 or 0.25
    kind: str = "text"

    def agrees(self, other: "Answer") -> bool:
        kinds = {self.kind, other.kind}
        if self.kind == other.kind == "scaled":
            return self.text == other.text
        if self.meanings & other.meanings:
            return True
        return (
            "formula" in kinds
            and kinds <= {"formula", "number"}
            and (algebra.are_equal(self.text, other.text))
        )


def _exactly(text: str, kind: str = "text") -> Answer:
    return Answer(text, frozenset([text.replace(" ", "")]), kind)


def _words(text: str) -> str:
    text = " ".join(re.findall(r"\w+", text.casefold()))
    return re.sub(r"^(?:an?|the) ", "", text)


class AnswerReader:
    def __init__(self, question: str) -> None:
        self._question = unicodedata.normalize("NFKC", question)
        self._options = find_options(question)
        self._is_day_first = "DD/MM" in question.upper()
        asked = sentences(self._question[-LONGEST_STATEMENT:])[-2:]
        self._is_polar = any(_POLAR.search(sentence) for sentence in asked if sentence[-1] != ".")

    def read(self, solution: str) -> Answer | None:
        """The answer that a solution boxes or announces or, failing that, ends with."""
        text = final_answer(solution)
        return self._stated(text) or self._implied(text)

    def reference(self, text: str) -> Answer | None:
        """A reference is an answer alone, or a worked solution that states one."""
        text = text.strip()
        alone = text[-LONGEST_STATEMENT:]
        return self._stated(text) or self._interpret(alone) or (_exactly(text) if text else None)

    def _stated(self, text: str) -> Answer | None:
        answers = map(self._interpret, self._statements(text))
        return next(filter(None, answers), None)

    def _statements(self, text: str) -> Iterator[str]:
        if box := last_box(text):
            yield box
        for rest in after_markers(text):
            statement = "".join(sentences(rest.lstrip("*:： \n"))[:1])
            if not is_placeholder(statement) or statement.strip("(). ") in self._options:
                yield statement

    def _implied(self, text: str) -> Answer | None:
        said = [
            sentence
            for sentence in sentences(text)
            if not _COURTESY.search(sentence)
            and not is_placeholder("".join(after_markers(sentence)[:1] or [sentence]))
        ]
        if not said:
            return self._interpret(text) if text.strip("(). \n") in self._options else None
        first, last = said[0][:LONGEST_STATEMENT], without_label(said[-1])[-LONGEST_STATEMENT:]
        if self._options:
            # A reply that lists the options one by one has not picked the last of them.
            is_list = sum(bool(self._opening_choice(sentence)) for sentence in said) > 1
            return None if is_list else self._choice(last) or self._opening_choice(first)
        if self._is_polar:
            for clause in (*reversed(re.split("[,，]", last)[:2]), first):
                if verdict := self._verdict(plain_text(clause), is_alone=True):
                    return verdict
            return None
        answer = self._value(last, is_sentence=True)
        return answer if answer and answer.kind != "text" else None

    def _interpret(self, statement: str) -> Answer | None:
        if self._options:
            return self._choice(statement)
        verdict = self._verdict(plain_text(statement), is_alone=not self._is_polar)
        return verdict or self._value(statement)

    def _verdict(self, text: str, is_alone: bool) -> Answer | None:
        found = _VERDICT.match(text)
        if not found or (is_alone and not re.match(r"的?(?:\s*[^\w\s]|$)", text[found.end() :])):
            return None
        return _exactly("no" if found["no"] else "yes", "verdict")

    def _opening_choice(self, sentence: str) -> Answer | None:
        text = plain_text(sentence)
        letters = re.match(r"\(?[A-Z](?:[).:、]|$)", text) and leading_letters(text, self._options)
        return _exactly(letters, "choice") if letters else None

    @cached_property
    def _option_values(self) -> dict[str, Answer | None]:
        return {
            letter: self._value(text[:LONGEST_STATEMENT]) for letter, text in self._options.items()
        }

    def _choice(self, statement: str) -> Answer | None:
        """By its letter or, without one, by the option's words or value."""
        text = plain_text(statement)
        letters = leading_letters(text, self._options) or mentioned_letter(text, self._options)
        if not letters:
            said, value = _words(text), self._value(statement)
            options = {letter: _words(option) for letter, option in self._options.items()}
            same = [
                letter
                for letter, known in self._option_values.items()
                if value and known and value.meanings & known.meanings
            ]
            within = [
                letter
                for letter, words in options.items()
                if re.search(r"[^\W\d]", words)
                and (f" {words} " in f" {said} " if words.isascii() else words in said)
            ]
            equal = [letter for letter, words in options.items() if words == said]
            letters = next((found[0] for found in (same, equal, within) if len(found) == 1), None)
        return _exactly(letters, "choice") if letters else None

    def _value(self, statement: str, is_sentence: bool = False) -> Answer | None:
        formula = formula_in(statement, is_sentence)
        text = plain_text(formula or statement)
        if dates := find_dates(text, self._is_day_first):
            return _exactly(dates[-1 if is_sentence else 0], "date")
        result = text.rpartition("=")[2].strip()
        if clock := _CLOCK.search(result):
            time = f"{int(clock[1])}:{clock[2]}"
            half = f" {clock[3].lower()}m" if clock[3] else ""
            return Answer(time + half, frozenset([time, time + half]), "scaled" if half else "time")
        if is_formula(text):
            return _exactly((formula or statement).strip().rstrip(".。"), "formula")
        numbers = find_numbers(result)
        if is_sentence and not re.search(r"\d", result):  # "no one knows", 想一想
            numbers = [number for number in numbers if number.value != 1]
        if numbers:
            is_direct = "=" in text or _BEFORE_VALUE.fullmatch(result, 0, numbers[0].start)
            return self._number(numbers[0] if is_direct else self._likeliest(numbers, statement))
        words = _words(text)
        return _exactly(words) if words and not _GIVING_UP.match(words) else None

    def _likeliest(self, numbers: list[Number], sentence: str) -> Number:
        """In "She earns $18 in 2 days", the last number that is stressed or that is news."""
        bold = " ".join(re.findall(r"\*\*(.+?)\*\*", sentence))
        stressed = {number.value for number in find_numbers(plain_text(bold))}
        given = {number.value for number in find_numbers(self._question)}
        return max(reversed(numbers), key=lambda n: (n.value in stressed, n.value not in given))

    def _number(self, number: Number) -> Answer:
        if number.scale == "%":
            return Answer(
                f"{spell(number.face)}%",
                frozenset([number.face, number.value, round(number.value, 6)]),
                "scaled",
            )
        # 0.3333333 is as near to 1/3 as anyone writes.
        meanings = {round(number.value, 6) if abs(number.value) * 100 >= 1 else number.value}
        if number.scale and number.scale in self._question:  # "in millions", 多少万元
            meanings.add(number.face)
        return Answer(spell(number.value), frozenset(meanings), "number")
