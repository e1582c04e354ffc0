"""An answer, and when two are the same."""

from collections.abc import Hashable
from dataclasses import dataclass

from wenheng.reason.answers import algebra


@dataclass(frozen=True)
class Answer:
    """A "qualified" answer is a value with something more to it: 25%, 3:30 pm, Apollo 11.

    It equals the bare value, but another qualified answer only in full.
    """

    text: str  # one spelling for each value, except in a formula
    meanings: frozenset[Hashable]  # 25% may be set against 25 or 0.25
    kind: str = "text"

    @classmethod
    def exactly(cls, text: str, kind: str = "text") -> "Answer":
        return cls(text, frozenset([text.replace(" ", "")]), kind)

    def agrees(self, other: "Answer") -> bool:
        kinds = {self.kind, other.kind}
        if kinds == {"qualified"}:
            return self.text == other.text
        if self.meanings & other.meanings:
            return True
        is_algebra = "formula" in kinds and kinds <= {"formula", "number"}
        return is_algebra and algebra.are_equal(self.text, other.text)
