"""wenheng score"""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click

from wenheng.cli.inputs import Inputs, input_options
from wenheng.cli.output import Output, output_options
from wenheng.cli.progress import showing_progress

if TYPE_CHECKING:
    from wenheng.score.files import FileCorpus

# Options that name one text a segment, and the argument of `compare` that each feeds.
_COLUMNS = {"group_by": "group_by", "cluster_by": "cluster_by", "source": "sources"}


@click.command()
@input_options
@click.option(
    "-m",
    "--metric",
    "metrics",
    multiple=True,
    metavar="METRIC",
    help="NAME[:option=value,...]. Default: bleu and chrf.",
)
@click.option(
    "--preset", metavar="NAME", help="llamafactory: that tool's four numbers, from its own file."
)
@click.option("--keep-think", is_flag=True, help="Score <think> blocks too, not just the answers.")
@click.option(
    "--scores",
    multiple=True,
    metavar="[NAME=]WHERE",
    help="Your own per-segment scores, as one more metric. WHERE is a field, a file for each "
    "system (repeat the option) or one table for all.",
)
@click.option("--lower-is-better", multiple=True, metavar="NAME", help="Say so of --scores NAME.")
@click.option(
    "--human", multiple=True, metavar="WHERE", help="Correlate each metric with these scores."
)
@click.option("--group-by", metavar="FIELD", help="Break scores down by this field, or file.")
@click.option("--cluster-by", metavar="FIELD", help="Resample whole documents, named by this.")
@click.option("--source", metavar="FIELD", help="The source texts, for --report and --per-segment.")
@output_options
@click.option("--per-segment", metavar="FILE", help="Write each segment's scores: .jsonl or .csv.")
@click.option("--report", metavar="FILE.html", help="Write plots and every segment as one page.")
@click.option("--threads", type=click.IntRange(1), metavar="N", help="Default: every core.")
@click.option(
    "--engine",
    type=click.Choice(["local", "ray"], False),
    default="local",
    help="ray counts on the cluster at RAY_ADDRESS, or else on a private one.",
)
def score(
    inputs: Inputs,
    metrics: tuple[Any, ...],
    preset: str | None,
    keep_think: bool,
    per_segment: str | None,
    report: str | None,
    threads: int | None,
    engine: str,
    **options: Any,
) -> None:
    """Score system outputs against references.

    Each HYP is one system: a file, or a folder of shards. Repeat -r for several references and -m
    for several metrics.

    \b
    Metrics: bleu, chrf, chrf++, ter, rouge1 to rouge9, rougeL, rougeLsum,
    rougeW, rougeS, rougeSU, deltableu, cer, wer, exact, f1, meteor, cider,
    bertscore.
    """
    from wenheng.score.comparison import Comparison, compare
    from wenheng.score.scorer import DEFAULT_METRICS, Scorer

    output = Output.take(options)
    if preset:
        from wenheng.score.presets import find_preset

        chosen = find_preset(preset)
        metrics = (*chosen.metrics, *metrics)
        keep_think |= chosen.keep_think
        if not (inputs.references or inputs.hyp_field or inputs.ref_field):
            inputs = inputs._replace(hyp_field=(chosen.hyp_field,), ref_field=(chosen.ref_field,))
    scorer = Scorer(metrics or DEFAULT_METRICS, keep_think=keep_think)
    corpus = inputs.corpus()
    columns = _read_columns(corpus, options)
    ci = output.wants_ci(len(corpus.names), implied="cluster_by" in columns or bool(report))
    if per_segment:
        from wenheng.score.segment_file import check_records_output

        check_records_output(per_segment, corpus.paths)
    if report:
        from wenheng.core.writing import check_output

        check_output(report, filter(None, [*corpus.paths, per_segment]))
    with showing_progress():
        summed = not (ci or columns or per_segment or report)
        tally = None
        if engine == "ray":
            from wenheng.integrations import ray

            with redirect_stdout(sys.stderr):  # where Ray announces a lost worker
                tally = ray.tally(corpus, scorer, summed=summed, cpus=threads)
        if summed:
            comparison = Comparison(tally or scorer.totals(corpus, threads=threads))
        else:
            settings = {"threads": threads, "tally": tally, **output.resampling, **columns}
            comparison = compare(corpus, metrics=scorer, ci=ci, **settings)
        if per_segment:
            comparison.write_segments(per_segment)
        if report:
            comparison.write_report(report)
    output.print(comparison)


def _read_columns(corpus: "FileCorpus", options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `compare` that come from further fields and files."""
    columns: dict[str, Any] = {
        argument: corpus.shared_column(options[option])
        for option, argument in _COLUMNS.items()
        if options[option]
    }
    if options["lower_is_better"]:
        columns["lower_is_better"] = options["lower_is_better"]
    if options["human"] or options["scores"]:
        from wenheng.score.ratings import read_named_ratings, read_ratings

        columns["human"] = read_ratings(corpus, options["human"]) if options["human"] else None
        columns["scores"] = read_named_ratings(corpus, options["scores"])
    return columns
