"""Ranking from Python."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from wenheng.score.ranking.metrics import DEFAULT_METRICS
from wenheng.score.ranking.tallying import tally_runs
from wenheng.score.result import Scores

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison


def rank(
    run: Any,
    qrels: Any = None,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    *,
    ci: bool = False,
    **reading: Any,
) -> Scores:
    """The mean of each metric over the judged queries, as `trec_eval -c` gives it.

    `run` is a path, a data frame, a dict from each query to {document: score} or to a ranked
    list, or a list of ranked lists. `qrels` has the same forms, with grades for scores and the
    relevant documents for ranked lists. Without `qrels`, `run` holds gold answers too, or is a
    list of each query's first relevant rank. `reading` is `hyp_field`, `ref_field` or `encoding`.
    """
    return compare_runs({"run": run}, qrels, metrics, ci=ci, **reading)["run"]


def rank_queries(
    run: Any, qrels: Any = None, metrics: str | Iterable[str] = DEFAULT_METRICS, **reading: Any
) -> dict[str, dict[str, float]]:
    """For each metric, the value of every judged query."""
    return tally_runs({"run": run}, qrels, metrics, **reading).values(0)


def compare_runs(
    runs: Mapping[str, Any],
    qrels: Any = None,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    *,
    ci: bool = True,
    resamples: int | None = None,
    seed: int = 0,
    test: str = "auto",
    **reading: Any,
) -> "Comparison":
    """Score named runs against the same qrels, with intervals and paired tests over queries."""
    from wenheng.score.comparison import Comparison

    tally = tally_runs(runs, qrels, metrics, **reading)
    if not ci:
        return Comparison(tally)
    from wenheng.score.significance import resample

    return Comparison(resample(tally, resamples=resamples, seed=seed, test=test))
