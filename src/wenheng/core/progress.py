"""Progress events. Long work reports them; whoever started it may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# What is being done, how much is done, and out of how much if that is known.
Listener = Callable[[str, int, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report(task: str, done: int, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(task, done, total)


@contextmanager
def on_progress(listener: Listener) -> Iterator[None]:
    """Call listener(task, done, total) for the work done inside this block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
