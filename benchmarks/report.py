"""The HTML report: time and memory to write it, and time to open, sort and search it."""

import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from browser import chromium, wait_for_list
from harness import Benchmark, lines, run_command, timed

ROUNDS = 3


def write(data, segments, folder):
    """The ten WMT23 zh-en systems, repeated to this length."""
    sources = [data / "wmt23/zh-en/ref.txt", *sorted(data.glob("wmt23/zh-en/systems/*.txt"))]
    ref, *systems = copies = [folder / source.name for source in sources]
    for source, copy in zip(sources, copies, strict=True):
        copy.write_text("\n".join(islice(cycle(lines(source)), segments)) + "\n", "utf-8")
    score = [sys.executable, "-m", "wenheng", "score", *systems, "-r", ref]
    report = folder / "report.html"
    figures = {}
    for name, extra in (("without_report", []), ("with_report", ["--report", report])):
        run = timed(partial(run_command, *score, *extra))
        _, megabytes = run.pop("result")
        figures[name] = {key: round(value, 2) for key, value in run.items()}
        figures[name]["peak_megabytes"] = round(megabytes)
    return report, figures


def use(browser, report):
    """Seconds from each action until the list of segments is drawn, in a new tab."""
    page = browser.new_page()
    page.set_default_timeout(120_000)
    actions = {
        "open": lambda: page.goto(report.as_uri()),
        "sort": lambda: page.select_option("[name=sort]", "weighted"),
        "change_metric": lambda: page.select_option("#metric", "1"),
        "first_search": lambda: page.fill("[name=query]", "battery"),
        "later_search": lambda: page.fill("[name=query]", "the price"),
    }

    def perform(action):
        action()
        wait_for_list(page)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    seconds = {
        name: round(timed(partial(perform, action))["seconds"], 2)
        for name, action in actions.items()
    }
    heap = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")
    page.close()
    return seconds, (heap["usedSize"] + heap.get("backingStorageSize", 0)) / 2**20


if __name__ == "__main__":
    bench = Benchmark(__doc__)
    for segments in (2000, 100_000):
        if not bench.wants(work := f"report, 10 systems, {segments} segments, BLEU and chrF"):
            continue
        with tempfile.TemporaryDirectory() as folder:
            report, writing = write(bench.data, segments, Path(folder))
            with chromium() as browser:
                rounds, heaps = zip(*(use(browser, report) for _ in range(ROUNDS)), strict=True)
            bench.record(
                work=work,
                **writing,
                file_megabytes=round(report.stat().st_size / 2**20, 1),
                seconds_in_each_round={name: [r[name] for r in rounds] for name in rounds[0]},
                script_megabytes_after_searching=round(max(heaps)),
            )
