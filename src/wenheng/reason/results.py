"""What a method made of a question. A line of the output file holds one of these."""

from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

from wenheng.models.generation import Tokens
from wenheng.reason.confidence import Step
from wenheng.reason.questions import Question
from wenheng.reason.solution import Solution

# A step is shown as weak below the first confidence, and as sure from the second.
BANDS = (0.9, 1.3)


@dataclass(frozen=True)
class Attempt:
    """One of the solutions that a method wrote."""

    steps: list[Step]
    answer: str | None
    is_complete: bool
    kept: int  # how many of the steps come from the attempt before
    cut: int | None  # the index of the step from which the next attempt went on

    @classmethod
    def of(cls, solution: Solution) -> "Attempt":
        answer = solution.answer.text if solution.answer else None
        return cls(solution.steps, answer, solution.is_complete, solution.kept, solution.cut)


@dataclass(frozen=True)
class Result:
    id: str | int
    question: str
    prediction: str  # empty if no solution gave an answer
    reference: str | None
    solution: str
    correct: bool | None  # None without a reference
    rounds: int  # how many solutions were written
    tokens: Tokens
    method: str
    error: str | None = None
    chosen: int | None = None  # the index of `solution` among the attempts
    attempts: list[Attempt] = field(default_factory=list, repr=False)

    def is_of(self, question: Question) -> bool:
        return (self.question, self.reference) == (question.text, question.reference)


@dataclass(frozen=True)
class Review:
    """The steps of a solution that was already written, as a model scores them."""

    id: str | int
    question: str
    steps: list[Step]
    weakest: int | None  # an index
    error: str | None = None
    method: ClassVar[str] = "score-steps"

    def is_of(self, question: Question) -> bool:
        given = question.solution
        text = given if isinstance(given, str) else "\n".join(given)
        is_same = self.error is not None or text == "".join(step.text for step in self.steps)
        return is_same and self.question == question.text


Outcome = TypeVar("Outcome", Result, Review)
