"""What automatic options need to know of references that are never all in one place."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import OptionError
from wenheng.core.scripts import Census, Script
from wenheng.score.corpus import ReferenceList, References

if TYPE_CHECKING:
    from wenheng.score.metrics.metric import Metric


class Survey(References):
    """Stands in for the references when metrics are bound. It is small, and surveys add up."""

    def __init__(self, census: Census | None = None, has_think_tags: bool = False) -> None:
        census = census or Census()
        self._counts = census.counts()
        self.script = census.script()
        self.has_think_tags = has_think_tags

    @classmethod
    def of(cls, references: References) -> "Survey":
        census = Census()
        has_think_tags = False
        for entries in references.reference_batches():
            census.update(entries)
            has_think_tags = has_think_tags or ReferenceList(entries).has_think_tags
        return cls(census, has_think_tags)

    @classmethod
    def total(cls, parts: Iterable["Survey"]) -> "Survey":
        census = Census()
        has_think_tags = False
        for part in parts:
            census.add_counts(part._counts)
            has_think_tags |= part.has_think_tags
        return cls(census, has_think_tags)

    @classmethod
    def supposing(cls, script: Script) -> "Survey":
        survey = cls()
        survey.script = script
        return survey

    def reference_batches(self) -> Iterator[list[Any]]:
        yield from ()  # a metric may ask for them; only reading them is refused
        raise _needs_references("This metric")


def check_countable(metrics: "Iterable[Metric]") -> None:
    """Refuse what a survey cannot bind, before any work is done or model loaded."""
    for metric in metrics:
        if metric.reads_references:
            raise _needs_references(metric.name)


def _needs_references(subject: str) -> OptionError:
    return OptionError(
        f"{subject} needs all the references at once, so it cannot be counted in parts. "
        "Score the whole set in one process: without --engine ray, or with wenheng.evaluate. "
        "Or else give bertscore a model or lang and no idf and, from Python, fix cider's weights "
        "with CIDEr().fit(refs)."
    )
