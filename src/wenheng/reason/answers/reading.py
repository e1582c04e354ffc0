"""Read an answer of any kind from a solution, knowing the question but not the reference."""

import re
from functools import cached_property

from wenheng.reason.answers.answer import Answer
from wenheng.reason.answers.choices import find_options, leading_letters, mentioned_letter
from wenheng.reason.answers.notation import plain_text
from wenheng.reason.answers.statements import (
    LONGEST_STATEMENT,
    Statement,
    is_placeholder,
    statements,
)
from wenheng.reason.answers.values import ValueReader, words_of
from wenheng.reason.answers.verdicts import echoed_verdict, is_polar, opening_verdict
from wenheng.reason.sentences import sentences
from wenheng.reason.steps import without_label
from wenheng.score.kernels.think import final_answer

_COURTESY = re.compile(
    r"(?i)\bhope\b|let me know|feel free|would you like|do you (?:want|need)|any (?:other|more) q"
    r"|希望|[请請]告[诉訴]|其他[问問]|[随隨][时時]"
)


class AnswerReader:
    def __init__(self, question: str) -> None:
        self._values = ValueReader(question)
        self._options = find_options(question)
        self._is_polar = is_polar(question)

    def read(self, solution: str) -> Answer | None:
        """The answer that a solution boxes or announces or, failing that, ends with."""
        text = final_answer(solution)
        return self._stated(text) or self._implied(text)

    def reference(self, text: str) -> Answer | None:
        """A reference is an answer alone, or a worked solution that states one."""
        text = text.strip()
        # Without a space, and not a word, it is as good as boxed: 3ab, 5!
        is_maths = re.fullmatch(r"\S*\d\S*", text) and not re.match(r"[A-Z]|.*\$", text)
        alone = Statement(f"${text}$" if is_maths else text[-LONGEST_STATEMENT:])
        found = self._stated(text) or self._interpret(alone)
        return found or (Answer.exactly(text) if text else None)

    def _stated(self, text: str) -> Answer | None:
        """A later "The answer is reasonable" does not replace a value."""
        answers = list(filter(None, map(self._interpret, statements(text))))
        return min(answers, key=lambda answer: answer.kind == "text", default=None)

    def _implied(self, text: str) -> Answer | None:
        said = [s for s in sentences(text) if not (_COURTESY.search(s) or is_placeholder(s))]
        if not said:
            return None
        first, last = said[0][:LONGEST_STATEMENT], without_label(said[-1])[-LONGEST_STATEMENT:]
        if self._options:
            # A reply that lists the options one by one has not picked the last of them.
            openings = set(filter(None, map(self._opening_letters, said)))
            letters = mentioned_letter(plain_text(last), self._options)
            letters = letters or self._opening_letters(first) or self._letters(last)
            return Answer.exactly(letters, "choice") if letters and len(openings) < 2 else None
        if self._is_polar:
            clauses = (*reversed(re.split("[,，:：]", last)[:2]), first)
            verdicts = (opening_verdict(plain_text(clause), is_alone=True) for clause in clauses)
            return next(filter(None, verdicts), None)
        answer = self._values.read(last, is_sentence=True)
        return answer if answer and answer.kind != "text" else None

    def _interpret(self, statement: Statement) -> Answer | None:
        if self._options:
            letters = self._letters(statement.text)
            return Answer.exactly(letters, "choice") if letters else None
        text = plain_text(statement.text)
        verdict = opening_verdict(text, is_alone=not self._is_polar)
        if self._is_polar:
            verdict = verdict or echoed_verdict(text)
        return verdict or self._values.read(*statement)

    def _opening_letters(self, sentence: str) -> str | None:
        text = plain_text(sentence)
        is_alone = re.match(r"\(?[A-Z](?:[).:、]|$)", text)
        return leading_letters(text, self._options) if is_alone else None

    @cached_property
    def _option_values(self) -> dict[str, Answer | None]:
        options = self._options.items()
        return {letter: self._values.read(text[:LONGEST_STATEMENT]) for letter, text in options}

    def _letters(self, statement: str) -> str | None:
        """The option by its letter or, without one, by its words or value."""
        text = plain_text(statement)
        for find in (leading_letters, mentioned_letter):
            if letters := find(text, self._options):
                return letters
        said, value = words_of(text), self._values.read(statement)
        options = {letter: words_of(option) for letter, option in self._options.items()}
        identical = [
            k for k, option in self._options.items() if plain_text(option) == text.rstrip(".")
        ]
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
        return next((found[0] for found in (identical, same, within) if len(found) == 1), None)
