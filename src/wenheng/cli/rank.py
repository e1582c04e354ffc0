"""wenheng rank"""

from typing import Any

import click

from wenheng.cli.inputs import encoding_option
from wenheng.cli.output import Output, output_options
from wenheng.cli.progress import showing_progress


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option(
    "--qrels", metavar="QRELS", help="The relevance judgements, unless RUN holds gold answers."
)
@click.option(
    "-m",
    "--metric",
    "metrics",
    multiple=True,
    metavar="METRIC",
    help="NAME[@k][:min_grade=N]. Default: mrr, mrr@10 and ndcg@10.",
)
@click.option("--hyp-field", metavar="FIELD", help="The field that holds the ranked answers.")
@click.option("--ref-field", metavar="FIELD", help="The field that holds the gold answers.")
@encoding_option
@click.option(
    "--per-query",
    "--per-segment",
    metavar="FILE",
    help="Write each query's values: .jsonl or .csv.",
)
@output_options
def rank(
    runs: tuple[str, ...],
    qrels: str | None,
    metrics: tuple[str, ...],
    per_query: str | None,
    **options: Any,
) -> None:
    """Score rankings against relevance judgements, as trec_eval -c does.

    Each RUN is one system: a TREC or MS MARCO run, a table with qid, docid and score, or JSON
    Lines of ranked answers. Repeat -m for several metrics.

    \b
    Metrics: mrr, map, ndcg, precision, recall and hits, each with an optional @k.
    """
    from wenheng.core.files import Source
    from wenheng.score.ranking.metrics import DEFAULT_METRICS
    from wenheng.score.ranking.tallying import tally_runs

    output = Output.take(options)
    if per_query:
        from wenheng.score.segment_file import check_records_output

        check_records_output(per_query, [Source(path).path for path in (*runs, qrels) if path])
    # A file that is given twice is two systems, so it needs two names.
    named = {f"{r} ({i})" if r in runs[: i - 1] else r: r for i, r in enumerate(runs, 1)}
    with showing_progress():
        tally = tally_runs(named, qrels, metrics or DEFAULT_METRICS, **options)
    if per_query:
        tally.write_queries(per_query)
    output.print_tally(tally)
