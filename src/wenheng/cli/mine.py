"""wenheng mine"""

from typing import TYPE_CHECKING, Any

import click

from wenheng.cli.corpus import corpus_options, given_options, input_paths
from wenheng.cli.output import PRINTING_OPTIONS, echo, echo_json, print_comparison, with_options
from wenheng.cli.progress import showing_progress

if TYPE_CHECKING:
    from wenheng.mine.patterns.mining import Mined

_SHOWN = 20
_FOR_TAGGING = {"corpus", "examples", "pretokenized", "dictionary", "field", "encoding"}


def _print_best(mined: "Mined", table_format: str, as_json: bool) -> None:
    from wenheng.report.tables import FORMATS, Cell, Figure, Table

    subjects = len(mined.by_subject())
    if as_json:
        return echo_json({"patterns": len(mined), "subjects": subjects})
    click.echo(f"{len(mined):,} patterns of {subjects:,} subjects.", err=True)
    rows: list[list[Cell]] = [
        [pattern.subject, pattern.event, Figure(pattern.score, 2), Figure(pattern.count, 0)]
        for pattern in mined.patterns[:_SHOWN]
    ]
    if rows:
        echo(FORMATS[table_format](Table(["subject", "event", "score", "count"], rows)))


@click.command()
@click.option("-o", "--output", required=True, metavar="PATTERNS", help="A .jsonl or .csv file.")
@click.option(
    "--seeds", metavar="FILE", help="A subject and an event a line. Default: life events."
)
@click.option("--vectors", metavar="VECTORS", help="Default: train them on the corpus.")
@click.option("--subject", "subjects", multiple=True, metavar="WORD", help="Look for this one too.")
@click.option("--examples", type=int, metavar="N", help="Sentences a pattern. Default: 5.")
@click.option("--patterns", metavar="FILE", help="Tag the corpus with these, already mined.")
@click.option("--gold", metavar="FILE", help="Score the ranking against labelled patterns.")
@click.option("--report", metavar="FILE.html", help="Write an offline page with the evidence.")
@corpus_options
@with_options(*PRINTING_OPTIONS)
def mine(
    output: str,
    patterns: str | None,
    gold: str | None,
    report: str | None,
    table_format: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Find (subject, event) patterns in posts, such as (父母, 離婚), with their evidence.

    Each CORPUS is a file with a post a line or record, or a folder of such files.
    """
    from wenheng.core.writing import check_output
    from wenheng.mine.patterns.gold import read_gold
    from wenheng.mine.patterns.mining import mine_patterns, tag_posts
    from wenheng.score.segment_file import check_records_output

    given = given_options(options | {"subjects": options["subjects"] or None})
    if patterns and (others := sorted(given.keys() - _FOR_TAGGING)):
        raise click.UsageError(f"--patterns mines nothing new, so it takes no {others[0]}.")
    inputs = input_paths(options, options["seeds"], options["vectors"], patterns, gold)
    check_records_output(output, inputs)
    if report:
        check_output(report, [*inputs, output])
    if gold:
        read_gold(gold, options["encoding"])  # so that a fault in it shows before the work
    with showing_progress():
        mined = tag_posts(patterns=patterns, **given) if patterns else mine_patterns(**given)
    mined.save(output)
    if report:
        mined.write_report(report)
    if gold:
        print_comparison(mined.evaluate(gold, options["encoding"]), table_format, as_json)
    else:
        _print_best(mined, table_format, as_json)
