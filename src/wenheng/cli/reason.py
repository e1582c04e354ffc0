"""wenheng reason"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from wenheng.cli.output import PRINTING_OPTIONS, echo, echo_json, print_comparison, with_options
from wenheng.cli.progress import showing_progress
from wenheng.cli.reasoner import METHOD_NAMES, open_reasoner, prompt_file, reasoner_options

if TYPE_CHECKING:
    from wenheng.reason.questions import Question
    from wenheng.reason.results import Result, Review


def _check_outputs(output: str | None, report: str | None, inputs: list[str | None]) -> None:
    from wenheng.core.files import Source
    from wenheng.core.writing import check_output
    from wenheng.reason.output import check_jsonl_output

    paths = [Source(path).path for path in inputs if path]
    if output:
        check_jsonl_output(output, paths)
    if report:
        check_output(report, [*paths, *filter(None, [output])])


def _fail_if_any(outcomes: "Sequence[Result | Review]", advice: str) -> None:
    from wenheng.report.tables import printable

    if failed := [outcome for outcome in outcomes if outcome.error is not None]:
        first = printable(f"The first is question {failed[0].id}: {failed[0].error}")
        raise click.ClickException(f"{len(failed):,} of {len(outcomes):,} failed{advice}. {first}")


def _review(
    questions: "list[Question]",
    options: dict[str, Any],
    output: str | None,
    show: bool,
    as_json: bool,
) -> None:
    import msgspec

    from wenheng.cli.steps import show_review

    if options["base_url"]:
        raise click.UsageError("Servers do not score a given text. Drop --base-url.")
    if not any(question.solution for question in questions):
        raise click.UsageError("Give --solution, or a file with the field solution or steps.")
    reasoner = open_reasoner(options)
    with showing_progress():
        reviews = reasoner.review_all(questions, output=output)
    if as_json:
        echo_json({"solutions": msgspec.to_builtins(reviews)})
    elif show:
        echo("\n".join(map(show_review, reviews)))
    _fail_if_any(reviews, "")


@click.command()
@click.argument("questions", required=False)
@click.option("-q", "--question", metavar="TEXT", help="One question, in place of QUESTIONS.")
@click.option(
    "--method", "methods", multiple=True, metavar="NAME", help=f"{METHOD_NAMES}. Repeat to compare."
)
@click.option("-o", "--output", metavar="OUT.jsonl", help="Write, or resume, the results.")
@click.option("--report", metavar="FILE.html", help="Write an offline page of the run.")
@click.option("--show/--no-show", default=None, help="Print the steps. Default: on without -o.")
@click.option("--score-steps", is_flag=True, help="Score the solutions in QUESTIONS; write none.")
@click.option("--solution", metavar="TEXT", help="Score this solution to --question.")
@click.option("--field", metavar="FIELD", help="The field that holds the question.")
@click.option("--ref-field", metavar="FIELD", help="The field that holds the right answer.")
@reasoner_options
@with_options(*PRINTING_OPTIONS)
def reason(
    questions: str | None,
    question: str | None,
    methods: tuple[str, ...],
    output: str | None,
    report: str | None,
    show: bool | None,
    score_steps: bool,
    solution: str | None,
    field: str | None,
    ref_field: str | None,
    table_format: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Answer questions step by step, and spend more tokens where the model is unsure.

    QUESTIONS has a question a line or record, with an optional id and answer; - is standard
    input. Run the same command again to resume from OUT.jsonl.
    """
    from wenheng.cli.steps import show_result
    from wenheng.reason.methods.registry import choose_methods
    from wenheng.reason.questions import read_questions

    if (questions is None) == (question is None):
        raise click.UsageError("Give a file of questions, or one with --question.")
    if solution is not None and question is None:
        raise click.UsageError("--solution goes with --question. For a file, use --score-steps.")
    score_steps = score_steps or solution is not None
    if score_steps and (methods or report):
        raise click.UsageError("Scoring given steps takes no --method or --report.")
    names = choose_methods(methods or ["auto"])
    _check_outputs(output, report, [questions, options["examples"], prompt_file(options)])
    asked = read_questions(
        questions or [{"question": question, "solution": solution}],
        field=field,
        ref_field=ref_field,
        encoding=options["encoding"],
        with_solutions=score_steps,
    )
    if show is None:
        show = table_format == "text" and (not output or len(asked) == 1)
    if score_steps:
        return _review(asked, options, output, show, as_json)
    reasoner = open_reasoner(options)
    with showing_progress():
        run = reasoner.run(asked, names, output=output)
    if report:
        run.write_report(report)
    if show and not as_json:
        echo("\n".join(map(show_result, run.results)))
    for note in run.notes():
        click.echo(note, err=True)
    if as_json and not output:
        import msgspec

        # With no file to hold them, the answers would be lost.
        echo_json(run.summary.to_dict() | {"results": msgspec.to_builtins(run.results)})
    else:
        print_comparison(run.summary, table_format, as_json)
    _fail_if_any(run.results, ", and count as wrong" + "; run again to retry them" * bool(output))
