"""Recursive criticism and improvement (Kim et al. 2023), without the true answer to stop it."""

from wenheng.models.generation import Message
from wenheng.reason.methods.rounds import until_agreement
from wenheng.reason.problem import Problem
from wenheng.reason.prompts import wording_for
from wenheng.reason.solution import Solution
from wenheng.score.kernels.think import final_answer


def _as_turn(text: str) -> Message:
    return Message("assistant", final_answer(text) or text)


def solve(problem: Problem) -> Solution:
    wording = wording_for(problem.question)

    def improve(solution: Solution) -> Solution:
        turns = [_as_turn(solution.trace.text), Message("user", wording.criticise)]
        criticism = _as_turn(problem.discuss(turns).trace.text)
        return problem.revise([*turns, criticism, Message("user", wording.improve)])

    return until_agreement(problem, improve)
