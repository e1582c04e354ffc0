"""Adaptive-Consistency (Aggarwal et al. 2023): vote until the leader is likely to stay ahead."""

from itertools import count
from math import comb

from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution
from wenheng.reason.votes import Votes

CERTAINTY = 0.95


def is_settled(leader: int, rival: int) -> bool:
    """P(Beta(a + 1, b + 1) > ½), which equals P(Binomial(a + b + 1, ½) ≤ a)."""
    trials = leader + rival + 1
    return bool(sum(comb(trials, k) for k in range(leader + 1)) / 2**trials >= CERTAINTY)


def solve(problem: Problem) -> Solution:
    votes = Votes()
    while (drawn := len(problem.solutions)) < problem.settings.samples:
        leader, rival = map(round, votes.leaders())
        # The rule cannot fire before this many more, so they can be drawn side by side.
        needed = next(more for more in count() if is_settled(leader + more, rival))
        if not needed:
            break
        for solution in problem.sample(range(drawn, min(drawn + needed, problem.settings.samples))):
            votes.add(solution)
    return votes.winner()
