"""Several metrics scored together, for a corpus, for every segment or for one pair."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import OptionError
from wenheng.score.columns import as_references
from wenheng.score.corpus import Corpus, ListCorpus, ReferenceList, References
from wenheng.score.counting import Counts, build_engine, count, gather
from wenheng.score.kernels.engine import Engine, PairScorer, label_rows
from wenheng.score.measure import Measure
from wenheng.score.options import result_keys
from wenheng.score.registry import parse_metric
from wenheng.score.result import Label, Score, Scores, SystemResult
from wenheng.score.single_pass import in_one_pass
from wenheng.score.tally import Column, Tally

if TYPE_CHECKING:
    from wenheng.score.metrics.metric import Metric

    OneMetric = str | Metric | Callable[[str, str], float]
    Metrics = OneMetric | Iterable[OneMetric]

DEFAULT_METRICS = ("bleu", "chrf")


class Scorer:
    """Metrics are objects, or strings such as "bleu:tokenize=zh". Safe to share between threads."""

    def __init__(
        self, metrics: "Metrics", *, pretokenized: bool = False, keep_think: bool = False
    ) -> None:
        is_one = isinstance(metrics, str) or not isinstance(metrics, Iterable)
        asked: Any = [metrics] if is_one else list(metrics)  # type: ignore[arg-type]
        self.metrics = [parse_metric(metric, pretokenized) for metric in asked]
        signatures = "".join(metric for metric in asked if isinstance(metric, str))
        self.keep_think = keep_think or "|think=kept|" in signatures
        if self.keep_think and "|think=stripped|" in signatures:
            raise OptionError("A signature says think=stripped, but this run keeps <think> blocks.")
        if len({getattr(metric, "pretokenized", False) for metric in self.metrics}) > 1:
            raise OptionError("Either every metric takes pretokenized input, or none does.")
        self.keys = result_keys(self.metrics, lambda metric: metric.spec(brief=True))
        self._has_kernels_only = all(metric.has_kernel for metric in self.metrics)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Scorer, keep_think=self.keep_think), (self.metrics,)

    def bind(self, references: References, *, per_segment: bool = False) -> list[Measure]:
        """Settle every automatic option, once, from all the references."""
        return [metric.bind(references, per_segment) for metric in self.metrics]

    def corpus(
        self, hyps: Any, refs: Any, *, ref_weights: Any = None, threads: int | None = None
    ) -> Scores:
        corpus = ListCorpus({"hypotheses": hyps}, refs, ref_weights)
        return self.score(corpus, threads=threads)[0].scores

    def systems(
        self,
        systems: Mapping[str, Any],
        refs: Any,
        *,
        ref_weights: Any = None,
        threads: int | None = None,
    ) -> dict[str, Scores]:
        """Corpus scores of several named systems. The references are processed once."""
        results = self.score(ListCorpus(systems, refs, ref_weights), threads=threads)
        return {result.name: result.scores for result in results}

    def score(self, corpus: Corpus, *, threads: int | None = None) -> list[SystemResult]:
        return self.totals(corpus, threads=threads).results()

    def totals(self, corpus: Corpus, *, threads: int | None = None) -> Tally:
        """Every system's summed rows, in memory that does not grow with the corpus."""
        return self._count(corpus, threads, summed=True)

    def tally(
        self, corpus: Corpus, *, per_segment: bool = False, threads: int | None = None
    ) -> Tally:
        """The row of every segment, system and metric."""
        return self._count(corpus, threads, per_segment=per_segment)

    def _count(
        self,
        corpus: Corpus,
        threads: int | None,
        *,
        per_segment: bool = False,
        summed: bool = False,
    ) -> Tally:
        def work(corpus: Corpus) -> Tally:
            measures = self.bind(corpus, per_segment=per_segment)
            counts = gather(count(measures, corpus, threads, self.keep_think), summed)
            return self.tally_counts(corpus.names, measures, counts)

        # Lists cost nothing to go over twice, and a model costs too much to run twice.
        if isinstance(corpus, ListCorpus) or not self._has_kernels_only:
            return work(corpus)
        return in_one_pass(work, corpus)

    def tally_counts(self, names: list[str], measures: list[Measure], counts: Counts) -> Tally:
        columns = []
        for key, measure, rows in zip(self.keys, measures, counts.rows, strict=True):
            label = measure.label(counts.fewest_references, counts.most_references)
            labels = [label] * len(names)
            if any(counts.think_segments):
                fact = f"think={'stripped' if counts.think_stripped else 'kept'}"
                labels = [label.extend(fact, think_segments=n) for n in counts.think_segments]
            columns.append(Column(key, measure, labels, rows))
        return Tally(names, counts.segments, columns)

    def segments(
        self, hyps: Any, refs: Any, *, ref_weights: Any = None, threads: int | None = None
    ) -> dict[str, list[Score]]:
        """For each metric, the score of every segment."""
        corpus = ListCorpus({"hypotheses": hyps}, refs, ref_weights)
        return {
            column.key: label_rows(
                column.measure.scores(column.rows), column.labels[0], column.rows
            )
            for column in self.tally(corpus, per_segment=True, threads=threads).columns
        }

    def sentence(self, hyp: Any, ref: Any, *, ref_weights: Any = None) -> Scores:
        """One hypothesis against one reference, or a list of several."""
        if self._has_kernels_only:
            return self.pairs.score(hyp, ref, ref_weights, True)  # type: ignore[no-any-return]
        return self._as_segment(hyp, ref, ref_weights)

    def _as_segment(self, hyp: Any, ref: Any, ref_weights: Any) -> Scores:
        weights = None if ref_weights is None else [ref_weights]
        columns = self.segments([hyp], [ref], ref_weights=weights)
        return Scores({key: scores[0] for key, scores in columns.items()})

    @cached_property
    def pairs(self) -> PairScorer:
        return PairScorer(self._prepare_pair, self.keys, self._as_segment)

    def _prepare_pair(self, entry: Any) -> tuple[Engine, list[Label]]:
        measures = self.bind(ReferenceList([entry]), per_segment=True)
        references = len(as_references(entry, getattr(self.metrics[0], "pretokenized", False)))
        return build_engine(measures), [m.label(references, references) for m in measures]


def evaluate(
    hyps: Any,
    refs: Any,
    metrics: "Metrics" = DEFAULT_METRICS,
    *,
    ci: bool = False,
    pretokenized: bool = False,
    keep_think: bool = False,
    ref_weights: Any = None,
    threads: int | None = None,
) -> Scores:
    """Corpus scores by metric name.

    `refs` has one entry for each hypothesis: a string, or a list of several references.
    """
    scorer = Scorer(metrics, pretokenized=pretokenized, keep_think=keep_think)
    if not ci:
        return scorer.corpus(hyps, refs, ref_weights=ref_weights, threads=threads)
    from wenheng.score.significance import resample

    corpus = ListCorpus({"hypotheses": hyps}, refs, ref_weights)
    return resample(scorer.tally(corpus, threads=threads)).results()[0].scores
