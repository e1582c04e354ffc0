"""Chain of thought: one greedy solution."""

from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution


def solve(problem: Problem) -> Solution:
    return problem.sample([0])[0]
