"""The loop of the methods that revise one solution."""

from collections.abc import Callable

from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution


def until_agreement(problem: Problem, improve: Callable[[Solution], Solution]) -> Solution:
    """Stop when two rounds in a row agree, or at the limit. The last answer given stands."""
    (latest,) = problem.sample([0])
    for _ in range(1, problem.settings.rounds):
        earlier, latest = latest, improve(latest)
        if latest.agrees(earlier):
            break
    return next((solution for solution in reversed(problem.solutions) if solution.answer), latest)
