"""What every benchmark shares: the data folder, timing side by side, and the JSON record."""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

# Rust peers read this when they start their thread pools.
os.environ.setdefault("RAYON_NUM_THREADS", "1")

BIN = Path(sys.executable).parent


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def spread(texts: list[str], count: int) -> list[str]:
    """At most this many texts, evenly spaced and in order, so that lengths stay as mixed."""
    count = min(count, len(texts))
    return [texts[i * len(texts) // count] for i in range(count)]


def timed(function: Callable[[], Any]) -> dict[str, Any]:
    """One call's result, wall time and processor time, that of child processes included."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result = function()
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    return {"result": result, "seconds": wall, "cpu_seconds": cpu}


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines(path)]


def run_command(*command: Any) -> tuple[str, float]:
    """A command's output and its peak memory in MB."""
    # A child's peak includes its parent's size at the fork, so a fresh interpreter is the parent.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-S", "-c", launcher, *map(str, command)]
    output = subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout
    *printed, kilobytes = output.splitlines()
    return "\n".join(printed), int(kilobytes) / 1024


def command(*arguments: Any) -> Callable[[], Any]:
    """A whole process, as something to time."""
    return lambda: subprocess.run([*map(str, arguments)], capture_output=True, check=True)


def best_times(
    functions: Sequence[Callable[[], Any]], seconds: float, fewest_rounds: int = 1
) -> list[float]:
    """Each function's shortest wall time. They take turns, until each has had its share of time."""
    best = [float("inf")] * len(functions)
    spent = [0.0] * len(functions)
    rounds = 0
    while rounds < fewest_rounds or min(spent) < seconds / 5 or max(spent) < seconds:
        for i, function in enumerate(functions):
            if rounds < fewest_rounds or spent[i] < seconds:
                start = time.perf_counter()
                function()
                elapsed = time.perf_counter() - start
                best[i] = min(best[i], elapsed)
                spent[i] += elapsed
        rounds += 1
    return best


class Benchmark:
    """Prints one JSON line a measurement, after one that describes the machine."""

    def __init__(self, description: str | None, **options: tuple[Any, str]) -> None:
        """`options` are the script's own, each with its default and its help."""
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", type=Path, help="the folder that docs/performance.md describes")
        parser.add_argument("--only", default="", help="run the work whose name has this text")
        parser.add_argument("--seconds", type=float, default=1.5, help="time to give each side")
        for name, (default, help) in options.items():
            flag = "--" + name.replace("_", "-")
            parser.add_argument(flag, type=type(default), default=default, help=help)
        self.options = arguments = parser.parse_args()
        self.data: Path = arguments.data
        self.only: str = arguments.only.lower()
        self.seconds: float = arguments.seconds
        self.record(
            platform=platform.platform(), python=sys.version.split()[0], cores=os.cpu_count()
        )

    def wants(self, work: str) -> bool:
        return self.only in work.lower()

    def record(self, **fields: Any) -> None:
        print(json.dumps(fields, ensure_ascii=False), flush=True)

    def record_runs(
        self, work: str, ours: dict[str, Any], peer: str, theirs: dict[str, Any], **fields: Any
    ) -> None:
        """Two results of `timed`, for work that is too slow to repeat."""
        self.record(
            work=work,
            seconds=round(ours["seconds"], 2),
            peer=peer,
            peer_seconds=round(theirs["seconds"], 2),
            ratio=round(theirs["seconds"] / ours["seconds"], 2),
            cpu_ratio=round(theirs["cpu_seconds"] / ours["cpu_seconds"], 2),
            **fields,
        )

    def race(
        self,
        work: str,
        items: int,
        ours: Callable[[], Any],
        peers: dict[str, tuple[Callable[[], Any], float]],
        fewest_rounds: int = 2,
    ) -> None:
        """Time our function beside each peer's; a peer comes with the ratio we aim for."""
        if not self.wants(work):
            return
        functions = [ours, *(function for function, _target in peers.values())]
        our_time, *times = best_times(functions, self.seconds, fewest_rounds)
        for (peer, (_function, target)), seconds in zip(peers.items(), times, strict=True):
            self.record(
                work=work,
                per_second=float(f"{items / our_time:.3g}"),
                peer=peer,
                peer_per_second=float(f"{items / seconds:.3g}"),
                ratio=round(seconds / our_time, 2),
                target=target,
            )
