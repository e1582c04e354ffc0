"""Learning from Correctness (Yao et al. 2024): keep the steps before the weakest, and go on."""

from wenheng.reason.confidence import weakest_step
from wenheng.reason.methods.rounds import until_agreement
from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution


def solve(problem: Problem) -> Solution:
    def improve(solution: Solution) -> Solution:
        # Steps that were kept once count as right, so the cut never moves back.
        step = weakest_step(solution.steps, solution.kept)
        if step is None:  # the round wrote nothing
            return problem.sample([len(problem.solutions)])[0]
        return problem.rethink(solution, step)

    return until_agreement(problem, improve)
