"""Count answers by their value, not their spelling."""

from dataclasses import dataclass

from wenheng.reason.solution import Solution


@dataclass
class _Camp:
    first: Solution
    best: Solution
    best_weight: float
    weight: float = 0.0


class Votes:
    """A solution without an answer has no vote. A tie goes to the answer that came first."""

    def __init__(self) -> None:
        self._camps: list[_Camp] = []
        self._first: Solution | None = None

    def add(self, solution: Solution, weight: float = 1.0) -> None:
        self._first = self._first or solution
        if solution.answer is None:
            return
        camp = next((camp for camp in self._camps if camp.first.agrees(solution)), None)
        if camp is None:
            self._camps.append(camp := _Camp(solution, solution, weight))
        elif weight > camp.best_weight:
            camp.best, camp.best_weight = solution, weight
        camp.weight += weight

    def leaders(self) -> tuple[float, float]:
        """The two largest weights."""
        first, second, *_ = sorted([0.0, 0.0, *(camp.weight for camp in self._camps)], reverse=True)
        return first, second

    def winner(self) -> Solution:
        """The weightiest solution with the leading answer."""
        assert self._first
        return max(self._camps, key=lambda camp: camp.weight).best if self._camps else self._first
