"""Corpus scores a batch at a time, for training loops, in one process or across ranks."""

from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.extras import require
from wenheng.core.scripts import Script
from wenheng.score.columns import as_column
from wenheng.score.corpus import ListCorpus
from wenheng.score.counting import Counts, count, gather
from wenheng.score.kernels.kernel import add_rows
from wenheng.score.measure import Measure
from wenheng.score.result import Scores
from wenheng.score.scorer import DEFAULT_METRICS, Scorer
from wenheng.score.survey import Survey, check_countable

if TYPE_CHECKING:
    from wenheng.score.scorer import Metrics


class Accumulator:
    """Keeps summed counts, never texts. `compute` equals `evaluate` on all that it was given.

    The first update chooses the tokenisers. As one batch can mislead, counts are also kept as
    English and as Chinese would be tokenised, and those are used if later references call for it.
    """

    def __init__(
        self,
        metrics: "Metrics" = DEFAULT_METRICS,
        *,
        pretokenized: bool = False,
        keep_think: bool = False,
    ) -> None:
        self._scorer = Scorer(metrics, pretokenized=pretokenized, keep_think=keep_think)
        check_countable(self._scorer.metrics)
        self._bound: dict[Script, list[Measure]] = {}
        self.reset()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bound": {}}  # measures may hold a model

    def reset(self) -> None:
        """Forget every update, and the choice of tokenisers."""
        self._survey = Survey()
        self._counts = gather([])
        self._sums: dict[str, array[float]] = {}  # by the spec of a measure

    @property
    def segments(self) -> int:
        return self._counts.segments

    def update(self, hyps: Any, refs: Any, *, ref_weights: Any = None) -> None:
        """Add a batch, which may be empty. One that is refused changes nothing."""
        hyps, refs = as_column(hyps, "hypotheses"), as_column(refs, "references")
        if not hyps and not refs:
            return
        batch = ListCorpus({"hypotheses": hyps}, refs, ref_weights)
        survey = Survey.total([self._survey, Survey.of(batch)])
        measures = {measure.spec: measure for measure in self._measures(survey.script)}
        for script in (Script.SPACED, Script.CHINESE):
            measures |= {measure.spec: measure for measure in self._spare_measures(script)}
        keep_think = self._scorer.keep_think or survey.has_think_tags
        counts = gather(count(list(measures.values()), batch, 1, keep_think))
        if not self.segments:
            self._sums = {spec: array("d", bytes(8 * m.width)) for spec, m in measures.items()}
        self._add(dict(zip(measures, counts.rows, strict=True)), counts)
        self._survey = survey

    def merge(self, other: "Accumulator") -> "Accumulator":
        """Add the other's segments to this one, and return it. Their signatures must agree."""
        self._check_metrics(other)
        if self.segments and other.segments:
            _refuse_unequal(
                [measure.spec for measure in self._measures(self._survey.script)],
                [measure.spec for measure in self._measures(other._survey.script)],
                "Their references are in different languages. If they are parts of one test "
                "set, use Accumulator.combine, which chooses again from all the references.",
            )
        self._absorb(other)
        return self

    @classmethod
    def combine(cls, parts: Iterable["Accumulator"]) -> "Accumulator":
        """A new accumulator for a whole test set, whatever tokenisers its parts chose alone."""
        parts = list(parts)
        if not parts:
            raise InputError("There are no accumulators to combine.")
        whole = cls(parts[0]._scorer.metrics, keep_think=parts[0]._scorer.keep_think)
        for part in parts:
            whole._check_metrics(part)
            whole._absorb(part)
        return whole

    def compute(self, *, all_ranks: bool = False, group: Any = None) -> Scores:
        """The scores so far or, with `all_ranks`, those of every torch.distributed rank together.

        Then every rank of `group` must call it, and each gets the same scores or the same error.
        """
        if all_ranks or group is not None:
            whole = self.combine(_from_all_ranks(self, group))
            whole._bound = self._bound
            return whole.compute()
        if not self.segments:
            raise InputError("There is nothing to score: no update has brought a segment.")
        if self._counts.think_stripped and self._survey.has_think_tags:
            raise InputError(
                "<think> blocks were stripped from some hypotheses before references with such "
                "tags came. Score them all whole with keep_think=True."
            )
        measures = self._measures(self._survey.script)
        for measure in measures:
            if measure.spec not in self._sums:
                raise InputError(
                    f"The references as a whole call for {measure.spec}, but some batches were in "
                    "another language and were counted otherwise. Ask for the metric in that form."
                )
        counts = self._counts._replace(rows=[self._sums[measure.spec] for measure in measures])
        return self._scorer.tally_counts(["hypotheses"], measures, counts).results()[0].scores

    def _measures(self, script: Script) -> list[Measure]:
        if script not in self._bound:
            self._bound[script] = self._scorer.bind(Survey.supposing(script))
        return self._bound[script]

    def _spare_measures(self, script: Script) -> list[Measure]:
        """Only the kernels: running a second model on every batch would cost too much."""
        if all(metric.has_kernel for metric in self._scorer.metrics):
            return self._measures(script)
        survey = Survey.supposing(script)
        return [metric.bind(survey, False) for metric in self._scorer.metrics if metric.has_kernel]

    def _check_metrics(self, other: "Accumulator") -> None:
        ours, theirs = (
            [*map(_identity, scorer.metrics), f"keep_think={scorer.keep_think}"]
            for scorer in (self._scorer, other._scorer)
        )
        _refuse_unequal(ours, theirs, "Make both with the same metrics, options and fits.")

    def _absorb(self, other: "Accumulator") -> None:
        if not other.segments:
            return
        if not self.segments:
            self._sums = {
                spec: array("d", bytes(8 * len(row))) for spec, row in other._sums.items()
            }
        self._add(other._sums, other._counts)
        self._survey = Survey.total([self._survey, other._survey])

    def _add(self, rows: "dict[str, array[float]]", counts: Counts) -> None:
        # A sum that lacks some segments is of no use.
        self._sums = {spec: row[:] for spec, row in self._sums.items() if spec in rows}
        for spec, row in self._sums.items():
            add_rows(row, rows[spec])
        self._counts = gather([self._counts, counts._replace(rows=[])])


def _identity(metric: Any) -> str:
    return "|".join(filter(None, [metric.spec(), getattr(metric, "fitted_on", None)]))


def _refuse_unequal(ours: list[str], theirs: list[str], advice: str) -> None:
    if ours != theirs:
        raise OptionError(
            f"Cannot merge different signatures: {' '.join(ours)} and {' '.join(theirs)}. {advice}"
        )


def _from_all_ranks(own: Accumulator, group: Any) -> list[Accumulator]:
    distributed = require("torch.distributed", "models", "compute(all_ranks=True)")
    if not (distributed.is_available() and distributed.is_initialized()):
        return [own]
    parts = [own] * distributed.get_world_size(group)
    distributed.all_gather_object(parts, own, group)
    return parts
