"""wenheng score"""

import click

from wenheng.cli.inputs import Inputs, input_options
from wenheng.cli.output import print_results
from wenheng.cli.progress import showing_progress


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
@click.option("--threads", type=click.IntRange(1), metavar="N", help="Default: every core.")
@click.option("--json", "as_json", is_flag=True, help="Print unrounded scores with details.")
def score(
    inputs: Inputs,
    metrics: tuple[str, ...],
    threads: int | None,
    as_json: bool,
) -> None:
    """Score system outputs against references.

    Each HYP is one system. Repeat -r for several references and -m for several metrics.

    \b
    Metrics: bleu, chrf, chrf++, ter, rouge1 to rouge9, rougeL, rougeLsum,
    rougeW, rougeS, rougeSU, deltableu, cer, wer, exact, f1.
    """
    from wenheng.score.scorer import DEFAULT_METRICS, Scorer

    scorer = Scorer(metrics or DEFAULT_METRICS)
    corpus = inputs.corpus()
    with showing_progress():
        results = scorer.score(corpus, threads=threads)
    print_results(results, as_json=as_json)
