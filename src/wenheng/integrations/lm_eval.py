"""Metrics for lm-eval. Every metric's name is a function here, for a task's YAML file to name.

lm-eval calls a metric for each document and an aggregation for the task. The first only passes
the texts on, so that `corpus` can choose a tokeniser from all the references.
"""

from collections.abc import Callable, Sequence
from typing import Any

from wenheng.core.errors import InputError
from wenheng.integrations.answers import as_digits
from wenheng.integrations.specs import faithful_specs
from wenheng.score.options import spell
from wenheng.score.registry import METRICS, parse_metric
from wenheng.score.scorer import Scorer, evaluate


def _item(spec: str, keep_think: bool, prediction: Any, reference: Any) -> dict[str, Any]:
    """What lm-eval keeps of a document. It must survive JSON, and the trip between ranks."""
    return {
        "metric": spec,
        "keep_think": keep_think,
        "prediction": prediction,
        "reference": as_digits(reference),
    }


def corpus(items: list[Any]) -> float:
    """The aggregation for every metric of this module."""
    if not all(isinstance(item, dict) for item in items):
        raise InputError(
            "lm-eval turns a metric into 0 or 1 when a document has several targets. "
            "Give the task wenheng.integrations.lm_eval.process_results instead."
        )
    hyps, refs = ([item[key] for item in items] for key in ("prediction", "reference"))
    [score] = evaluate(hyps, refs, [items[0]["metric"]], keep_think=items[0]["keep_think"]).values()
    return score.score


def process_results(
    field: str, metrics: Sequence[str] | str, *, keep_think: bool = False
) -> Callable[[dict[str, Any], list[str]], dict[str, Any]]:
    """A task's `process_results`, for documents whose `field` holds one or several references."""
    scorer = Scorer(metrics, keep_think=keep_think)
    specs = dict(zip(scorer.keys, faithful_specs(scorer, "lm-eval"), strict=True))

    def process(document: dict[str, Any], results: list[str]) -> dict[str, Any]:
        return {
            key: _item(spec, scorer.keep_think, results[0], document[field])
            for key, spec in specs.items()
        }

    return process


def __getattr__(name: str) -> Callable[..., dict[str, Any]]:
    if name.lower() not in map(str.lower, METRICS):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def metric(
        references: list[Any], predictions: list[Any], keep_think: bool = False, **options: Any
    ) -> dict[str, Any]:
        settings = ",".join(f"{key}={spell(value)}" for key, value in options.items())
        spec = parse_metric(f"{name}:{settings}").spec()
        return {name: _item(spec, keep_think, predictions[0], references[0])}

    metric.__name__ = name
    return metric
