"""Ours: each vote weighs as much as its solution is likely to be right, and a lead ends the vote.

The constants are rounded from a fit to development questions; docs/reason-results.md has the test.
"""

import math
from statistics import fmean

from wenheng.reason.answers.numbers import find_numbers
from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution
from wenheng.reason.votes import Votes

# The lead that ends the vote after one solution. It falls with the root of their number, so a
# question on which every solution is doubtful does not take all the samples.
LEAD = 0.6


def soundness(solution: Solution, question: str) -> float:
    """From 0 to 1. It is the same for all solutions without numbers, which then vote as equals."""
    steps = solution.steps
    sureness = fmean([step.numbers for step in steps if step.numbers is not None] or [0.5])
    miscalculates = any(step.miscalculates for step in steps)
    given, used = (
        {n.value for n in find_numbers(text)} for text in (question, solution.trace.text)
    )
    overlooks = not given <= used
    return 1 / (1 + math.exp(4.5 - 6.3 * sureness + 2 * miscalculates + 1.2 * overlooks))


def solve(problem: Problem) -> Solution:
    votes = Votes()
    for draw in range(problem.settings.samples):
        (solution,) = problem.sample([draw])
        votes.add(solution, soundness(solution, problem.question))
        leader, rival = votes.leaders()
        if leader - rival >= LEAD / math.sqrt(draw + 1):
            break
    return votes.winner()
