"""Whether two LaTeX answers are equal, by math-verify in a process that can be killed.

Its own time limits are signals, which work in the main thread only, and 9^{9^9} never ends.
Run as a script, this file is that process.
"""

import atexit
import json
import re
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from threading import Lock, Timer

SECONDS_TO_START = 120.0
SECONDS_TO_COMPARE = 10.0


class _Worker:
    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.communicate()

    def _ask(self, pair: tuple[str, str], seconds: float) -> bytes:
        process = self._process
        assert process and process.stdin and process.stdout  # noqa: PT018
        timer = Timer(seconds, process.kill)
        timer.daemon = True
        timer.start()
        reply = b""
        with suppress(OSError):
            process.stdin.write(json.dumps(pair).encode() + b"\n")
            process.stdin.flush()
            reply = process.stdout.readline().strip()
        timer.cancel()
        if not reply:
            self._stop()
        return reply

    def compare(self, first: str, second: str) -> bool:
        from wenheng.core.errors import MissingExtraError

        with self._lock:
            if self._process is None:
                # Neither the working folder nor this file's may shadow a module: numbers.py would.
                start = "import runpy, sys; sys.path[:] = sys.argv[2:]; "
                start += "runpy.run_path(sys.argv[1], run_name='__main__')"
                self._process = subprocess.Popen(
                    [sys.executable, "-I", "-c", start, __file__, *filter(None, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
                if self._ask((r"\frac12", "0.5"), SECONDS_TO_START) != b"True":
                    self._stop()
                    raise MissingExtraError(
                        "Comparing LaTeX answers needs math-verify, which does not run. "
                        'In the wenheng folder, run: pip install ".[reason]"'
                    )
            return self._ask((first, second), SECONDS_TO_COMPARE) == b"True"


def _serve() -> None:
    import faulthandler
    from dataclasses import replace

    from math_verify import LatexExtractionConfig, parse, verify

    # Its removal of units would take 3ab for 3. A unit in \text{} is removed here instead.
    settings = replace(LatexExtractionConfig().normalization_config, units=False)
    reader = LatexExtractionConfig(normalization_config=settings)
    unit = re.compile(r"(?<=\S)(?:\\[, ]|\s)*\\(?:text|mbox)\{[^{}]*\}(?:\^\{?[23]\}?)?$")

    for line in sys.stdin:
        # Ends this process if its parent was killed in the middle of an endless comparison.
        faulthandler.dump_traceback_later(6 * SECONDS_TO_COMPARE, exit=True)
        # LaTeX only: the reader of plain expressions hands its text to Python's eval.
        first, second = (
            parse(f"$\\boxed{{{unit.sub('', latex)}}}$", [reader], parsing_timeout=None)
            for latex in json.loads(line)
        )
        print(verify(first, second, timeout_seconds=None), flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
else:
    are_equal = lru_cache(4096)(_Worker().compare)
