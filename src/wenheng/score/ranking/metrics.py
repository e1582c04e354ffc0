"""The ranking metrics: each is a function of where one query's relevant documents rank."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby
from math import log2
from typing import NamedTuple

from wenheng.core.errors import OptionError, suggest
from wenheng.score.options import check_range, parse_option, result_keys

DEFAULT_METRICS = ("mrr", "mrr@10", "ndcg@10")

# A retrieved document with a grade above 0: its rank and grade, and the first and last rank that
# share its score.
Hit = tuple[int, int, int, int]


class Outcome(NamedTuple):
    """What a run did for one query."""

    hits: list[Hit]  # by rank
    retrieved: int

    @property
    def has_ties(self) -> bool:
        return any(first < last for _, _, first, last in self.hits)

    def extreme(self, best: bool) -> "Outcome":
        """The outcome if every tie were broken in the run's favour, or against it."""
        hits = []
        for (first, last), tied in groupby(self.hits, key=lambda hit: hit[2:]):
            grades = sorted((hit[1] for hit in tied), reverse=best)
            start = first if best else last - len(grades) + 1
            hits += [(rank, grade, first, last) for rank, grade in enumerate(grades, start)]
        return Outcome(hits, self.retrieved)


def _dcg(hits: Iterable[tuple[int, ...]]) -> float:
    return sum(hit[1] / log2(hit[0] + 1) for hit in hits)


# Each takes the relevant hits within the cutoff (at least one), the grades of all the query's
# relevant documents, the cutoff, and how many documents the run has for the query.
_FORMULAS: dict[str, Callable[[list[Hit], list[int], int | None, int], float]] = {
    "mrr": lambda hits, grades, k, n: 1 / hits[0][0],
    "map": lambda hits, grades, k, n: sum(i / h[0] for i, h in enumerate(hits, 1)) / len(grades),
    "ndcg": lambda hits, grades, k, n: _dcg(hits) / _dcg(enumerate(sorted(grades)[::-1][:k], 1)),
    "precision": lambda hits, grades, k, n: len(hits) / (k or n),
    "recall": lambda hits, grades, k, n: len(hits) / len(grades),
    "hits": lambda hits, grades, k, n: 1.0,
}
# What trec_eval, ir_measures and ranx call them, without hyphens and underscores.
_ALIASES = {"reciprank": "mrr", "rr": "mrr", "mapcut": "map", "ap": "map", "ndcgcut": "ndcg"}
_ALIASES |= {"p": "precision", "r": "recall", "hit": "hits", "hitrate": "hits", "success": "hits"}


@dataclass(frozen=True)
class RankMetric:
    """Only the first `cutoff` ranks count, and only grades of `min_grade` or more."""

    kind: str = field(metadata={"option": False})
    cutoff: int | None = field(metadata={"option": False})
    min_grade: int = 1

    @property
    def name(self) -> str:
        return self.kind if self.cutoff is None else f"{self.kind}@{self.cutoff}"

    @property
    def spec(self) -> str:
        return self.name if self.min_grade == 1 else f"{self.name}:min_grade={self.min_grade}"

    def value(self, outcome: Outcome, grades: Iterable[int]) -> float:
        deepest = self.cutoff or outcome.retrieved
        hits = [hit for hit in outcome.hits if hit[0] <= deepest and hit[1] >= self.min_grade]
        if not hits:
            return 0.0
        relevant = [grade for grade in grades if grade >= self.min_grade]
        return _FORMULAS[self.kind](hits, relevant, self.cutoff, outcome.retrieved)


def _parse(asked: object) -> RankMetric:
    typed, _, setting = str(asked).partition("|")[0].partition(":")
    parts = re.fullmatch(
        r"([a-z]+)(?:[@.]?([0-9]{1,12}))?", re.sub(r"(?<!@)-|[_\s]", "", typed.lower())
    )
    kind = _ALIASES.get(parts[1], parts[1]) if parts else None
    if parts is None or kind not in _FORMULAS:
        advice = suggest(typed.partition("@")[0], _FORMULAS)
        raise OptionError(f"Unknown metric {typed!r}. {advice} Each may have a cutoff: mrr@10.")
    cutoff = None if parts[2] is None else int(parts[2])
    if cutoff == 0:
        raise OptionError(f"The cutoff of {typed} must be 1 or more.")
    if not setting:
        return RankMetric(kind, cutoff)
    key, _, text = setting.partition("=")
    if key.strip().lower().replace("-", "_") != "min_grade":
        raise OptionError(f"{typed} has no option {key!r}. Its one option is min_grade.")
    if kind == "ndcg":
        raise OptionError("ndcg takes each grade as the gain, so it has no min_grade.")
    min_grade = parse_option(RankMetric, "min_grade", text.strip())
    check_range("min_grade", min_grade, 1, 10**9)
    return RankMetric(kind, cutoff, min_grade)


def parse_metrics(asked: str | Iterable[str]) -> dict[str, RankMetric]:
    """The metrics by name. A name that is asked for twice is keyed with its options."""
    metrics = [_parse(spec) for spec in ([asked] if isinstance(asked, str) else asked)]
    return dict(zip(result_keys(metrics, lambda metric: metric.spec), metrics, strict=True))
