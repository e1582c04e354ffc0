"""Show progress on standard error, once the work has taken long enough to need it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import click

from wenheng.core.progress import on_progress

QUIET_SECONDS = 1.0
SECONDS_BETWEEN_LINES = 10.0


class _Display:
    """Bars in a terminal; in a log, a plain line now and then."""

    def __init__(self) -> None:
        self.is_terminal = sys.stderr.isatty()
        self.due = monotonic() + (QUIET_SECONDS if self.is_terminal else SECONDS_BETWEEN_LINES)
        self.bars: Any = None
        self.tasks: dict[str, Any] = {}

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if monotonic() < self.due:
            return
        if not self.is_terminal:
            click.echo(f"{task}: {done:,}" + (f" of {total:,}" if total else ""), err=True)
            self.due = monotonic() + SECONDS_BETWEEN_LINES
            return
        if self.bars is None:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            self.bars = Progress(*columns, console=Console(stderr=True), transient=True)
            self.bars.start()
        if task not in self.tasks:
            self.tasks[task] = self.bars.add_task(task, total=total, completed=done)
        self.bars.update(self.tasks[task], completed=done, total=total)


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _Display()
    try:
        with on_progress(display):
            yield
    finally:
        if display.bars is not None:
            display.bars.stop()
