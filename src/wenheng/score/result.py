"""What every tool returns: scores that carry their details and signature."""

import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from wenheng.core.errors import suggest
from wenheng.core.version import VERSION


def sign(spec: str, *facts: str) -> str:
    """A signature: a metric with every setting spelled out, then what else the score rests on."""
    return "|".join([spec, *filter(None, facts), f"wenheng={VERSION}"])


def fold_name(name: str) -> str:
    """A metric's name, the same for ROUGE-L, rouge_l and rougeL."""
    return re.sub(r"[-_\s]", "", name.lower())


@dataclass(frozen=True)
class Label:
    """What many scores share. `describe` turns a row of counts into a score's details."""

    metric: str
    signature: str
    describe: Callable[["array[float]"], dict[str, Any]] | None = None
    details: dict[str, Any] = field(default_factory=dict)
    ci: tuple[float, float] | None = None
    p_value: float | None = None

    def extend(self, fact: str, **details: Any) -> "Label":
        """A copy with one more fact in its signature, and more details."""
        start, _, version = self.signature.rpartition("|")
        return replace(self, signature=f"{start}|{fact}|{version}", details=self.details | details)


class Score(float):
    """A number that can be used as one, and knows how it came about.

    Details are worked out on demand, so a score costs little more than a float to make.
    """

    __slots__ = ("_label", "_row")
    _label: Label
    _row: Any

    @classmethod
    def of(
        cls,
        metric: str,
        score: float,
        details: dict[str, Any],
        signature: str,
        ci: tuple[float, float] | None = None,
        p_value: float | None = None,
    ) -> "Score":
        return cls.from_row(score, Label(metric, signature, None, details, ci, p_value), None)

    @classmethod
    def from_row(cls, score: float, label: Label, row: Any) -> "Score":
        result = cls(score)
        result._label = label
        result._row = row
        return result

    @property
    def metric(self) -> str:
        return self._label.metric

    @property
    def score(self) -> float:
        return float(self)

    @property
    def details(self) -> dict[str, Any]:
        label = self._label
        return (label.describe(array("d", self._row)) if label.describe else {}) | label.details

    @property
    def signature(self) -> str:
        return self._label.signature

    @property
    def ci(self) -> tuple[float, float] | None:
        return self._label.ci

    @property
    def p_value(self) -> float | None:
        return self._label.p_value

    def to_dict(self) -> dict[str, Any]:
        return {
            "metric": self.metric,
            "score": self.score,
            "details": self.details,
            "signature": self.signature,
            "ci": None if self.ci is None else list(self.ci),
            "p_value": self.p_value,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.metric, self.score, self.details, self.signature, self.ci, self.p_value)
        return Score.of, fields

    def __repr__(self) -> str:
        return f"Score({self.metric}={self.score!r})"

    def __str__(self) -> str:
        return str(self.score)


class Scores(dict[str, Score]):
    """Scores in the order asked, by metric name. A name asked twice is keyed with its options."""

    __slots__ = ()

    def __missing__(self, key: str) -> Score:
        """Find a score by its name in any case, or by options that its signature bears out."""
        name, _, options = str(key).lower().replace(" ", "").partition(":")
        wanted = {option if "=" in option else f"{option}=true" for option in options.split(",")}
        found = []
        for own_key, score in self.items():
            is_named = not options and fold_name(name) == fold_name(own_key)
            if is_named or own_key.lower() == str(key).lower():
                return score
            signed = set(re.split("[:,|]", score.signature.lower()))
            # A signature leaves out the switches that are off.
            unmet = {
                option
                for option in wanted - signed
                if not option.endswith("=false") or option.replace("=false", "=true") in signed
            }
            names = fold_name(score.metric), fold_name(score.metric).rstrip("+")
            if options and fold_name(name) in names and not unmet:
                found.append(score)
        if len(found) == 1:
            return found[0]
        raise KeyError(f"No score for {key}. {suggest(str(key), self)}")


@dataclass(frozen=True)
class SystemResult:
    name: str
    segments: int
    scores: Scores

    def notes(self) -> list[str]:
        """What a reader of these scores should be told."""
        notes = []
        for score in self.scores.values():
            details = score.details
            if details.get("think_segments") and "|think=stripped|" in score.signature:
                notes.append(
                    f"{details['think_segments']:,} of {self.segments:,} segments have a <think> "
                    "block; only what follows it was scored (--keep-think scores all)."
                )
            if "note" in details:
                notes.append(details["note"])
        return list(dict.fromkeys(notes))

    def to_dict(self) -> dict[str, Any]:
        scores = [score.to_dict() for score in self.scores.values()]
        return {"name": self.name, "segments": self.segments, "scores": scores}
