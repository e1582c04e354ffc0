"""One ordered map, which moves to threads when the work turns out to be worth them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import TypeVar

from wenheng.core.errors import OptionError

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_BEFORE_THREADS = 0.005


def thread_count(threads: int | None) -> int:
    """The number asked for or, by default, the cores this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if threads < 1:
        raise OptionError(f"threads must be 1 or more, not {threads}.")
    return threads


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> Iterator[Result]:
    """Yield function(item) in order, reading only a few items ahead."""
    threads = thread_count(threads)
    remaining = iter(items)
    start = perf_counter()
    for item in remaining:
        if threads > 1 and perf_counter() - start > SECONDS_BEFORE_THREADS:
            yield from _on_threads(function, item, remaining, threads)
            return
        yield function(item)


def _on_threads(
    function: Callable[[Item], Result], first: Item, rest: Iterator[Item], threads: int
) -> Iterator[Result]:
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        pending = deque([pool.submit(function, first)])
        for item in rest:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the workers
