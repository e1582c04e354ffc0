"""One solution that a model wrote, while a method is still working on its question."""

from dataclasses import dataclass
from functools import cached_property

from wenheng.models.generation import Trace
from wenheng.reason.answers.answer import Answer
from wenheng.reason.confidence import Step, score_steps
from wenheng.reason.steps import Span, find_steps


@dataclass(eq=False)
class Solution:
    trace: Trace
    answer: Answer | None  # None if it gives none, or was cut off
    is_complete: bool
    kept: int = 0  # how many of its steps an earlier solution wrote
    cut: int | None = None  # the step from which a later one went on

    @cached_property
    def spans(self) -> list[Span]:
        return find_steps(self.trace.text)

    @cached_property
    def steps(self) -> list[Step]:
        return score_steps(self.trace, self.spans)

    def agrees(self, other: "Solution") -> bool:
        """A missing answer agrees with nothing, not even another missing answer."""
        return bool(self.answer and other.answer and self.answer.agrees(other.answer))
