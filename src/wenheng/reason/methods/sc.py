"""Self-consistency (Wang et al. 2023): the commonest answer of a fixed number of solutions."""

from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution
from wenheng.reason.votes import Votes


def solve(problem: Problem) -> Solution:
    votes = Votes()
    for solution in problem.sample(range(problem.settings.samples)):
        votes.add(solution)
    return votes.winner()
