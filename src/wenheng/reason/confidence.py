"""How sure a model was of each step (Yao et al. 2024), and which step to doubt first."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from wenheng.models.generation import Trace
from wenheng.reason.arithmetic import has_false_equation
from wenheng.reason.steps import Span, is_reasoning

TRANSITION_TOKENS = 3  # K
DIVERGENCE_POWER = 0.3  # τ
_LEAST_PROBABILITY = 1e-12  # servers give 0 for a token outside their top 20
# Digits, and an operator that stands alone: not the hyphen of a word or a bullet.
_MATHS = re.compile(r"\d|[×÷+]|(?<=[\d )])[-−*/x](?=[\d ($])")


@dataclass(frozen=True)
class Step:
    """A solution's steps join up to its text. The numbers are None without token probabilities."""

    text: str
    confidence: float | None = None  # LeCo's: average + transition − divergence
    average: float | None = None
    transition: float | None = None
    divergence: float | None = None
    numbers: float | None = None  # the least probability of a digit or an operator, if it has one
    surprise: float | None = None  # −Σ ln p
    miscalculates: bool = False


def divergence(probabilities: Sequence[float]) -> float:
    """ln(KL^τ + 1), where KL is from the normalised probabilities to a uniform distribution."""
    mean = fmean(probabilities)
    kl = fmean(p / mean * math.log(p / mean) if p else 0 for p in probabilities)
    # Rounding can leave an even distribution just below 0, where the power is not a real number.
    return math.log1p(max(kl, 0) ** DIVERGENCE_POWER)


def score_step(text: str, probabilities: Sequence[float], numbers: float | None = None) -> Step:
    if not probabilities:
        return Step(text)
    average, transition = fmean(probabilities), fmean(probabilities[:TRANSITION_TOKENS])
    uneven = divergence(probabilities)
    confidence = average + transition - uneven
    surprise = -sum(math.log(max(p, _LEAST_PROBABILITY)) for p in probabilities)
    is_false = has_false_equation(text)
    return Step(text, confidence, average, transition, uneven, numbers, surprise, is_false)


def score_steps(trace: Trace, spans: Sequence[Span]) -> list[Step]:
    """A step's label and the white space around it are not scored."""

    def within(start: int, end: int) -> Sequence[float]:
        return trace.probabilities[trace.tokens(start, end)] if start < end else ()

    steps = []
    for span, stop in zip(spans, [*(s.start for s in spans[1:]), len(trace.text)], strict=False):
        maths = _MATHS.finditer(trace.text, span.body, span.end)
        numbers = min((p for found in maths for p in within(*found.span())), default=None)
        steps.append(
            score_step(trace.text[span.start : stop], within(span.body, span.end), numbers)
        )
    return steps


def confidence(step: Step, _index: int) -> float:
    return step.confidence or 0.0


def strength(step: Step, index: int) -> float:
    """Ours. Wording is often unlikely and harmless, above all at the start; numbers are neither.

    The weights are rounded from a fit to first wrong steps; docs/reason-results.md has the test.
    """
    opening = 0.65 if index == 0 else 0
    numbers = 1.0 if step.numbers is None else step.numbers
    return numbers - 0.04 * (step.surprise or 0) + opening - step.miscalculates


def weakest_step(
    steps: Sequence[Step], first: int = 0, by: Callable[[Step, int], float] = confidence
) -> int | None:
    """The index of the weakest step from `first` on, if any of them was scored."""
    scored = [
        (not is_reasoning(step.text), by(step, index), index)
        for index, step in enumerate(steps)
        if index >= first and step.confidence is not None
    ]
    return min(scored)[2] if scored else None
