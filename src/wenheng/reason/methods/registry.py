"""The methods by name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from wenheng.core.errors import OptionError
from wenheng.reason.methods import adaptive_sc, auto, cot, leco, rci, sc
from wenheng.reason.problem import Problem
from wenheng.reason.solution import Solution
from wenheng.score.options import choose


class Method(NamedTuple):
    solve: Callable[[Problem], Solution]
    needs_probabilities: bool = False
    builds_on_replies: bool = False


METHODS = {
    "auto": Method(auto.solve, needs_probabilities=True),
    "leco": Method(leco.solve, needs_probabilities=True, builds_on_replies=True),
    "cot": Method(cot.solve),
    "sc": Method(sc.solve),
    "adaptive-sc": Method(adaptive_sc.solve),
    "rci": Method(rci.solve, builds_on_replies=True),
}


def choose_methods(names: Iterable[str]) -> tuple[str, ...]:
    chosen = (choose("method", str(name).replace("_", "-"), list(METHODS)) for name in names)
    if methods := tuple(dict.fromkeys(chosen)):
        return methods
    raise OptionError("No method was asked for.")
