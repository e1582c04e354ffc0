"""How sure a model was of each step (Yao et al. 2024), and which step to doubt first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from wenheng.models.generation import Trace
from wenheng.reason.steps import Span, is_reasoning

TRANSITION_TOKENS = 3  # K
DIVERGENCE_POWER = 0.3  # τ


@dataclass(frozen=True)
class Step:
    """A solution's steps join up to its text. The numbers are None without token probabilities."""

    text: str
    confidence: float | None = None  # average + transition − divergence
    average: float | None = None
    transition: float | None = None
    divergence: float | None = None


def divergence(probabilities: Sequence[float]) -> float:
    """ln(KL^τ + 1), where KL is from the normalised probabilities to a uniform distribution."""
    mean = fmean(probabilities)
    kl = fmean(p / mean * math.log(p / mean) if p else 0 for p in probabilities)
    # Rounding can leave an even distribution just below 0, where the power is not a real number.
    return math.log1p(max(kl, 0) ** DIVERGENCE_POWER)


def score_step(text: str, probabilities: Sequence[float]) -> Step:
    if not probabilities:
        return Step(text)
    average, transition = fmean(probabilities), fmean(probabilities[:TRANSITION_TOKENS])
    uneven = divergence(probabilities)
    return Step(text, average + transition - uneven, average, transition, uneven)


def score_steps(trace: Trace, spans: Sequence[Span]) -> list[Step]:
    """A step's label and the white space around it are not scored."""
    stops = [*(span.start for span in spans[1:]), len(trace.text)]
    return [
        score_step(
            trace.text[span.start : stop],
            trace.probabilities[trace.tokens(span.body, span.end)] if span.body < span.end else (),
        )
        for span, stop in zip(spans, stops, strict=False)
    ]


def weakest_step(steps: Sequence[Step], first: int = 0) -> int | None:
    """The index of the least confident step from `first` on, if any of them was scored."""
    scored = [
        (not is_reasoning(step.text), step.confidence, index)
        for index, step in enumerate(steps)
        if index >= first and step.confidence is not None
    ]
    return min(scored)[2] if scored else None
