"""Compare systems: which is better, how sure that is, and where they differ."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import StrPath
from wenheng.report.tables import FORMATS, Figure, Table
from wenheng.score.columns import as_column, is_missing
from wenheng.score.corpus import Batch, Corpus, ListCorpus
from wenheng.score.kernels.think import final_answers
from wenheng.score.options import choose
from wenheng.score.result import Scores, SystemResult
from wenheng.score.scorer import DEFAULT_METRICS, Scorer
from wenheng.score.standings import standings
from wenheng.score.tally import Tally

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from wenheng.score.correlation import Correlation
    from wenheng.score.scorer import Metrics


@dataclass(frozen=True)
class Comparison:
    """`comparison["system"]["bleu"]` is a score, with its `ci` and `p_value`."""

    tally: Tally
    corpus: Corpus | None = None
    groups: dict[str, Tally] = field(default_factory=dict)
    correlations: "list[Correlation]" = field(default_factory=list)
    group_labels: list[str] | None = None  # this and the next have one entry a segment
    sources: list[str] | None = None
    human: "NDArray[np.float64] | None" = None  # as `correlations` takes them

    @cached_property
    def systems(self) -> list[SystemResult]:
        """In the order given. Each `p_value` is against the first."""
        return self.tally.results()

    def __getitem__(self, name: str) -> Scores:
        return {result.name: result.scores for result in self.systems}[name]

    def __repr__(self) -> str:
        return self.table()

    def to_dict(self) -> dict[str, Any]:
        whole: dict[str, Any] = {"systems": [result.to_dict() for result in self.systems]}
        if self.groups:
            whole["groups"] = [
                {"name": name, **Comparison(tally).to_dict()} for name, tally in self.groups.items()
            ]
        if self.correlations:
            whole["correlations"] = [asdict(correlation) for correlation in self.correlations]
        return whole

    def tables(self) -> list[Table]:
        """The standings and, if there are human scores, the correlations."""
        tables = [standings(self.tally, self.groups)]
        if self.correlations:
            header = ["metric", "level", "points", "pearson", "spearman", "kendall"]
            rows: Any = [
                [c.metric, c.level, Figure(c.points, 0)]
                + [Figure(value, 3) for value in (c.pearson, c.spearman, c.kendall)]
                for c in self.correlations
            ]
            tables.append(Table(header, rows, ["Correlation with the human scores."]))
        return tables

    def table(self, format: str = "text") -> str:
        """As text, markdown, latex or csv."""
        render = FORMATS[choose("format", format, list(FORMATS))]
        return "\n\n".join(map(render, self.tables()))

    def texts(self) -> Iterator[Batch]:
        """The texts as they were scored: without <think> blocks, if those were stripped."""
        if self.corpus is None:
            raise OptionError("This comparison has scores only, no texts.")
        stripped = "|think=stripped|" in self.tally.columns[0].labels[0].signature
        for batch in self.corpus.batches():
            if stripped:
                batch = batch._replace(systems=list(map(final_answers, batch.systems)))
            yield batch

    def write_segments(self, path: StrPath) -> None:
        """Every segment's texts and scores, as JSON Lines or, by its suffix, CSV."""
        from wenheng.score.segment_file import write_segments

        write_segments(self, path)

    def write_report(self, path: StrPath) -> None:
        """One offline HTML file with the scores, where the systems differ, and every segment."""
        from wenheng.score.page.write import write_report

        write_report(self, path)


def _labels(values: Any, title: str, segments: int) -> list[str] | None:
    if values is None:
        return None
    labels = ["" if is_missing(value) else str(value) for value in as_column(values, title)]
    if len(labels) != segments:
        raise InputError(f"{title} has {len(labels)} entries for {segments} segments.")
    return labels


def compare(
    systems: Mapping[str, Any] | Corpus,
    refs: Any = None,
    metrics: "Metrics | Scorer" = DEFAULT_METRICS,
    *,
    ci: bool = True,
    resamples: int | None = None,
    seed: int = 0,
    test: str = "auto",
    cluster_by: Sequence[Any] | None = None,
    group_by: Sequence[Any] | None = None,
    scores: Mapping[str, Any] | None = None,
    lower_is_better: Collection[str] = (),
    human: Any = None,
    sources: Sequence[str] | None = None,
    pretokenized: bool = False,
    keep_think: bool = False,
    ref_weights: Any = None,
    threads: int | None = None,
    tally: Tally | None = None,
) -> Comparison:
    """Score named systems against the same references, with intervals and paired tests.

    `cluster_by`, `group_by` and `sources` have one entry a segment. `scores` maps the name of a
    metric of your own to each system's per-segment values; `human` holds such values too. Pass
    `tally` if the rows were already counted, as on a cluster.
    """
    corpus = systems if isinstance(systems, Corpus) else ListCorpus(systems, refs, ref_weights)
    if isinstance(metrics, Scorer):
        keep_think, metrics = keep_think or metrics.keep_think, metrics.metrics
    scorer = Scorer(metrics, pretokenized=pretokenized, keep_think=keep_think)
    if lower_is_better and not scores:
        raise OptionError("lower-is-better is for your own scores; built-in metrics know theirs.")
    lower_is_better = [
        choose("entry of lower_is_better", name, list(scores or ()))
        for name in ([lower_is_better] if isinstance(lower_is_better, str) else lower_is_better)
    ]
    whole = tally or scorer.tally(corpus, threads=threads)
    for name, values in (scores or {}).items():
        from wenheng.score.given import score_column

        if name in scorer.keys:
            raise OptionError(f"Your scores cannot be called {name}: that metric is asked for too.")
        column = score_column(name, values, whole, name in lower_is_better)
        whole = replace(whole, columns=[*whole.columns, column])
    clusters = _labels(cluster_by, "cluster_by", whole.segments)
    labels = _labels(group_by, "group_by", whole.segments)
    groups: dict[str, Tally] = {}
    if clusters:
        from wenheng.score.groups import cluster_labels

        clusters = cluster_labels(clusters, corpus)
    if labels:
        from wenheng.score.groups import break_down, group_labels

        labels = group_labels(labels)
        groups = break_down(whole, labels, corpus, scorer, threads)
    found: list[Correlation] = []
    if human is not None:
        from wenheng.score.correlation import correlations
        from wenheng.score.given import as_matrix

        human = as_matrix(human, "human", whole)
        found = correlations(whole, human)
    if ci:
        from wenheng.score.significance import resample

        settings: dict[str, Any] = {"resamples": resamples, "seed": seed, "test": test}
        if clusters and len(set(clusters)) == 1:
            raise InputError("Every segment is in one cluster, so there is nothing to resample.")
        whole = resample(whole, clusters=clusters, **settings)
        for name, group in groups.items():
            own = clusters and [c for c, g in zip(clusters, labels or (), strict=True) if g == name]
            groups[name] = resample(group, clusters=own, **settings)
    sources = _labels(sources, "sources", whole.segments)
    return Comparison(whole, corpus, groups, found, labels, sources, human)
