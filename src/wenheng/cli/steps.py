"""A solution in the terminal: its steps coloured by confidence, with the cut marked."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from click import style

from wenheng.reason.confidence import Step
from wenheng.reason.results import BANDS, Result, Review
from wenheng.report.tables import printable

_COLOURS = ("red", "yellow", "green")


def _lines(text: str) -> list[str]:
    return [printable(line) for line in text.strip().split("\n") if line.strip()]


def _steps(steps: Sequence[Step], kept: int, marked: int | None, mark: str) -> Iterator[str]:
    for index, step in enumerate(steps):
        if index == marked:
            yield style(f"  ----  {mark}", fg="red", bold=True)
        number, colour = "", None
        if step.confidence is not None:
            number, colour = (
                f"{step.confidence:.2f}",
                _COLOURS[bisect_right(BANDS, step.confidence)],
            )
        for line in _lines(step.text):
            yield style(f"{number:>6}  {line}", fg=colour, dim=index < kept)
            number = ""


def _heading(shown: Result | Review) -> str:
    return style("\n".join(_lines(f"[{shown.id}] {shown.question}")), bold=True)


def show_result(result: Result) -> str:
    """The solution chosen, and any that was cut. The others take a line each."""
    lines = [_heading(result)]
    for index, attempt in enumerate(result.attempts):
        outcome = attempt.answer or ("no answer" if attempt.is_complete else "cut off")
        lines.append(printable(f"{result.method}, solution {index + 1}: {outcome}"))
        if index == result.chosen or attempt.cut is not None or attempt.kept:
            lines += _steps(attempt.steps, attempt.kept, attempt.cut, "cut here")
    verdict = {None: "", True: " (right)", False: f" (wrong: {result.reference})"}[result.correct]
    ending = result.error or f"Answer: {result.prediction or 'none'}{verdict}"
    return "\n".join([*lines, style(printable(ending), bold=True), ""])


def show_review(review: Review) -> str:
    steps = _steps(review.steps, 0, review.weakest, "the weakest step follows")
    return "\n".join([_heading(review), *steps, *_lines(review.error or ""), ""])
