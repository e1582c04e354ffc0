"""wenheng score"""

import click

from wenheng.cli.output import print_results
from wenheng.cli.progress import showing_progress


@click.command()
@click.argument("hypotheses", metavar="HYP...", nargs=-1, required=True)
@click.option("-r", "--ref", "references", multiple=True, metavar="REF", help="A reference file.")
@click.option(
    "-m",
    "--metric",
    "metrics",
    multiple=True,
    metavar="METRIC",
    help="NAME[:option=value,...]. Default: bleu and chrf.",
)
@click.option("--hyp-field", metavar="FIELD", help="The field that holds the hypothesis.")
@click.option("--ref-field", metavar="FIELD", help="The field that holds the reference, or a list.")
@click.option("--threads", type=click.IntRange(1), metavar="N", help="Default: every core.")
@click.option("--json", "as_json", is_flag=True, help="Print unrounded scores with details.")
def score(
    hypotheses: tuple[str, ...],
    references: tuple[str, ...],
    metrics: tuple[str, ...],
    hyp_field: str | None,
    ref_field: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Score system outputs against references.

    Each HYP is one system. Repeat -r for several references and -m for several metrics.

    \b
    Metrics: bleu, chrf, chrf++, ter, rouge1 to rouge9, rougeL, rougeLsum,
    rougeW, rougeS, rougeSU, deltableu, cer, wer, exact, f1.
    """
    from wenheng.score.files import FileCorpus
    from wenheng.score.scorer import DEFAULT_METRICS, Scorer

    scorer = Scorer(metrics or DEFAULT_METRICS)
    corpus = FileCorpus(hypotheses, references)
    with showing_progress():
        results = scorer.score(corpus, threads=threads)
    print_results(results, as_json=as_json)
