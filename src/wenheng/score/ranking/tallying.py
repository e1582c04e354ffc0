"""Score runs against qrels: a tally with one row for each judged query and run."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import StrPath
from wenheng.score.kernels.postings import Postings, show
from wenheng.score.measure import MeanMeasure
from wenheng.score.ranking.entries import Entries
from wenheng.score.ranking.metrics import DEFAULT_METRICS, Outcome, RankMetric, parse_metrics
from wenheng.score.ranking.objects import Listed, as_entries
from wenheng.score.result import Label, sign
from wenheng.score.tally import Column, Tally

Qrels = dict[bytes, dict[bytes, int]]  # for each judged query, the grades above 0
Outcomes = dict[bytes, Outcome]

NOTHING = Outcome([], 0)
FORMAT_VERSION = 1  # of the file of per-query values


@dataclass(frozen=True)
class RankTally(Tally):
    queries: list[str]

    def values(self, run: int) -> dict[str, dict[str, float]]:
        """For each metric, the value of each judged query in the run with this index."""
        step = 2 * len(self.names)
        return {
            column.key: dict(zip(self.queries, column.rows[2 * run :: step], strict=True))
            for column in self.columns
        }

    def write_queries(self, path: StrPath) -> None:
        """A record for each run and judged query, as JSON Lines or, by its suffix, CSV."""
        from wenheng.score.segment_file import write_records

        def records() -> Iterator[dict[str, Any]]:
            for run, name in enumerate(self.names):
                values = self.values(run)
                for query in self.queries:
                    own = {key: by_query[query] for key, by_query in values.items()}
                    yield {"system": name, "query": query, **own, "format_version": FORMAT_VERSION}

        write_records(records(), path)


def tally_runs(
    runs: Mapping[str, Any],
    qrels: Any = None,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    *,
    hyp_field: str | None = None,
    ref_field: str | None = None,
    encoding: str = "utf-8",
) -> RankTally:
    """The value of every judged query, named run and metric. See `rank` for what a run may be."""
    asked = parse_metrics(metrics)
    if not isinstance(runs, Mapping) or not runs:
        raise InputError("runs must be a dict from each run's name to the run.")
    if qrels is not None and all(map(_is_one_ranking, runs.values())):
        runs, qrels = {name: [run] for name, run in runs.items()}, [qrels]
    reading = (hyp_field, ref_field, encoding)
    sources = [as_entries(run, str(name), True, *reading) for name, run in runs.items()]
    ranks = [source for source in sources if isinstance(source, Listed) and source.holds_ranks]
    if qrels is not None:
        given = as_entries(qrels, "qrels", False, *reading)
        judged = _read_qrels([given])
        outcomes = [_read_run(source, judged, given) for source in sources]
    elif len(ranks) == len(sources):
        if any(metric.name == "precision" for metric in asked.values()):
            raise OptionError("Ranks do not say how much was retrieved: ask for precision@k.")
        outcomes = [source.outcomes() for source in ranks]
        for source in ranks:
            _check_pairing(source, ranks[0])
        judged = {query: {b"": 1} for query in outcomes[0]}
    else:
        golds = [source.gold() for source in sources]
        judged = _read_qrels(golds)
        outcomes = [_read_run(source, judged, golds[0]) for source in sources]
    columns = [_column(key, metric, judged, outcomes) for key, metric in asked.items()]
    queries = [query.decode("utf-8", "surrogatepass") for query in judged]
    return RankTally(list(map(str, runs)), len(judged), columns, queries)


def _is_one_ranking(run: Any) -> bool:
    return isinstance(run, list) and bool(run) and all(isinstance(item, str) for item in run)


def _read_qrels(sources: Sequence[Entries]) -> Qrels:
    judged: Qrels = {}
    for source in sources:
        for query, grades in source.by_query(lambda _, postings: postings.relevant()).items():
            if judged.setdefault(query, grades) != grades:
                raise InputError(
                    f"{source.name} has other gold answers for query {show(query)} than an "
                    "earlier run. Runs that are compared must share them."
                )
    if not judged:
        raise InputError(f"{sources[0].name} has no query, so there is nothing to score.")
    return judged


def _read_run(run: Entries, judged: Qrels, qrels: Entries) -> Outcomes:
    def locate(query: bytes, postings: Postings) -> Outcome:
        return Outcome(postings.locate(judged.get(query, {})), postings.count)

    outcomes = run.by_query(locate)
    if not outcomes:
        raise InputError(f"{run.name} has no query, so there is nothing to score.")
    _check_pairing(run, qrels)
    return outcomes


def _check_pairing(run: Entries, qrels: Entries) -> None:
    if run.numbered != qrels.numbered:
        ours, theirs = (
            "query ids" if side.numbered is None else f"{side.numbered:,} queries without ids"
            for side in (run, qrels)
        )
        raise InputError(
            f"{run.name} has {ours} but {qrels.name} has {theirs}. Both need query ids, or else "
            "one entry for each query, in the same order."
        )


def _column(key: str, metric: RankMetric, judged: Qrels, runs: list[Outcomes]) -> Column:
    rows = array("d", [1]) * (2 * len(judged) * len(runs))
    signature = sign(metric.spec, f"queries={len(judged)}")
    labels = []
    for i, run in enumerate(runs):
        values = [
            metric.value(run.get(q, NOTHING), grades.values()) for q, grades in judged.items()
        ]
        rows[2 * i :: 2 * len(runs)] = array("d", values)
        labels.append(Label(metric.name, signature, None, _details(metric, judged, run, values)))
    return Column(key, MeanMeasure(metric.name, metric.spec), labels, rows)


def _details(
    metric: RankMetric, judged: Qrels, run: Outcomes, values: list[float]
) -> dict[str, Any]:
    missing = [query for query in judged if query not in run]
    unjudged = [query for query in run if query not in judged]
    tied, lowest, highest = 0, 0.0, 0.0
    for (query, grades), value in zip(judged.items(), values, strict=True):
        low = high = value
        if (outcome := run.get(query, NOTHING)).has_ties:
            low, high = (metric.value(outcome.extreme(b), grades.values()) for b in (False, True))
        tied += low != high
        lowest += low
        highest += high
    details: dict[str, Any] = {
        "missing_queries": len(missing),
        "unjudged_queries": len(unjudged),
        "tied_queries": tied,
        "tie_range": [lowest / len(judged), highest / len(judged)],
    }
    notes = []
    if missing:
        notes.append(
            f"The run lacks {len(missing):,} of {len(judged):,} judged queries, which score 0: "
            f"{_some(missing)}."
            + (f" It has {len(unjudged):,} unjudged: {_some(unjudged)}." if unjudged else "")
        )
    if len(missing) < len(judged) and not any(outcome[0] for outcome in run.values()):
        notes.append("No relevant document is anywhere in the run. Are ids written alike in both?")
    if tied:
        ends = [f"{end:.4f}" for end in details["tie_range"]]
        effect = "move it by under 0.0001" if ends[0] == ends[1] else f"give {' to '.join(ends)}"
        notes.append(
            f"Tied scores affect {metric.spec} on {tied:,} of {len(judged):,} queries. Ties go to "
            f"the greater document id, as in trec_eval; other orders {effect}."
        )
    return details | {"note": "\n".join(notes)} if notes else details


def _some(queries: list[bytes]) -> str:
    return ", ".join(map(show, queries[:3])) + ", ..." * (len(queries) > 3)
