"""Minimum-Bayes-risk decoding: of many sampled outputs, the one that agrees most with the rest."""

from collections import Counter
from typing import Any

import numpy as np

from wenheng.core.errors import InputError, OptionError
from wenheng.score.corpus import ReferenceList
from wenheng.score.kernels.think import final_answers
from wenheng.score.pairwise import checked_texts
from wenheng.score.registry import parse_metric

# The matrix is made this many cells at a time, so memory does not grow with its square.
MOST_CELLS = 4_000_000


def mbr(
    candidates: Any, metric: Any = "chrf", *, keep_think: bool = False, threads: int | None = None
) -> str:
    """The candidate with the best mean score against all the candidates; the first on a tie.

    Candidates are compared without their <think> blocks, and the winner is returned whole. One
    with no answer neither wins nor votes, unless none has an answer.
    """
    metric = parse_metric(metric)
    if not hasattr(metric, "pairwise") or getattr(metric, "pretokenized", False):
        raise OptionError(f"mbr needs a pairwise metric of texts, such as chrf, not {metric.name}.")
    texts: list[str] = checked_texts(candidates, "candidates", False)
    if not texts:
        raise InputError("There are no candidates to choose from.")
    answers = texts if keep_think else final_answers(texts)
    # Samples often repeat, so each answer is scored once and weighed by its count.
    votes = Counter(answer for answer in answers if answer.strip())
    if not votes:
        return texts[0]
    distinct = list(votes)
    weights = np.array(list(votes.values()), dtype=float)
    if metric.bind(ReferenceList(distinct), True).lower_is_better:
        weights = -weights
    options = {"threads": threads} if metric.has_kernel else {}
    step = max(MOST_CELLS // len(distinct), 1)
    utilities = np.concatenate(
        [
            metric.pairwise(distinct[start : start + step], distinct, **options) @ weights
            for start in range(0, len(distinct), step)
        ]
    )
    # Equal sums of the same terms in another order can differ in their last digits.
    is_best = np.isclose(utilities, utilities.max(), rtol=1e-12, atol=0)
    return texts[answers.index(distinct[int(is_best.argmax())])]
