"""Work through many questions, several at a time, so that one failure does not end the rest."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from itertools import islice
from threading import Event
from typing import Any

from wenheng.core.journal import Journal
from wenheng.core.progress import report
from wenheng.models.errors import ModelError
from wenheng.reason.output import as_lines, stored_results
from wenheng.reason.questions import Question
from wenheng.reason.results import Outcome

# This many failed questions in a row mean that the server is down, not that they are at fault.
MOST_FAILURES_IN_A_ROW = 20

Solve = Callable[[Question, Sequence[str], Event], list[Outcome]]


def _as_solved(
    solve: Solve[Outcome], work: list[tuple[Question, list[str]]], concurrency: int
) -> Generator[list[Outcome], None, None]:
    cancelled, remaining = Event(), iter(work)
    running: set[Future[list[Outcome]]] = set()
    pool = ThreadPoolExecutor(concurrency, "wenheng-question")
    try:
        while True:
            starting = islice(remaining, concurrency - len(running))
            running |= {pool.submit(solve, *item, cancelled) for item in starting}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in sorted(done, key=lambda future: future.exception() is not None):
                yield future.result()
    finally:
        cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)


def solve_all(
    solve: Solve[Outcome],
    kind: type[Outcome],
    questions: Sequence[Question],
    methods: Sequence[str],
    settings: dict[str, Any],
    concurrency: int,
    journal: Journal | None,
) -> list[Outcome]:
    """The journal gets each result as it comes, and at the end all of them in order."""
    with journal.held() if journal else nullcontext():
        stored = stored_results(journal, kind, questions, settings) if journal else []
        results = {(str(r.id), r.method): r for r in stored if r.error is None}
        if journal and journal.path.exists():
            journal.rewrite(as_lines(results.values(), settings))
        work = [
            (question, missing)
            for question in questions
            if (missing := [m for m in methods if (str(question.id), m) not in results])
        ]
        done, failures = len(questions) - len(work), 0
        # Questions that failed before are no sign of an outage, and must not bar the way.
        most_failures = max(MOST_FAILURES_IN_A_ROW, 2 * concurrency) + len(stored) - len(results)
        report("Questions", done, len(questions))
        with closing(_as_solved(solve, work, concurrency)) as solved:
            for new in solved:
                results |= {(str(result.id), result.method): result for result in new}
                if journal:
                    journal.append(as_lines(new, settings))
                report("Questions", done := done + 1, len(questions))
                if not all(result.error for result in new):
                    failures = 0
                elif (failures := failures + 1) == most_failures:
                    raise ModelError(f"{failures} questions in a row failed. {new[0].error}")
        ordered = [results[str(question.id), m] for question in questions for m in methods]
        if journal:
            journal.rewrite(as_lines(ordered, settings))
        return ordered
