"""Metrics as text, for frameworks that keep only JSON between a sample and the corpus score."""

from wenheng.core.errors import OptionError
from wenheng.score.registry import parse_metric
from wenheng.score.scorer import Scorer


def faithful_specs(scorer: Scorer, framework: str) -> list[str]:
    """Each metric's spec. One that its spec would not rebuild is refused."""
    for metric in scorer.metrics:
        try:
            is_rebuilt = parse_metric(metric.spec()) == metric
        except OptionError:
            is_rebuilt = False
        if not is_rebuilt:
            raise OptionError(
                f"{framework} keeps a metric only as its name and options, which cannot hold the "
                f"function, class or fitted weights of this {metric.name}. Name a built-in "
                "metric, or score the logged outputs with wenheng.evaluate."
            )
    return [metric.spec() for metric in scorer.metrics]
