"""Gather the parts of a run's report and write it."""

import msgspec

from wenheng.core.files import StrPath
from wenheng.core.writing import check_output
from wenheng.reason.results import BANDS
from wenheng.reason.summary import Run
from wenheng.report.page import pack, write_page
from wenheng.report.plots import Heading


def write_report(run: Run, path: StrPath) -> None:
    check_output(path)
    scores = [system.scores for system in run.summary.systems]
    is_graded = "accuracy" in scores[0]
    data = {"results": run.results, "methods": run.methods, "bands": BANDS}
    write_page(
        path,
        "wenheng.reason.page",
        {"run": pack(msgspec.json.encode(data))},
        model=run.settings["model"],
        questions=len(run.results) // len(run.methods),
        methods=[Heading(name, series=i) for i, name in enumerate(run.methods)],
        points=[(s["generated_tokens"], s["accuracy"]) for s in scores] if is_graded else [],
        intervals=[s["accuracy"].ci for s in scores] if is_graded else [],
        table=run.summary.tables()[0],
        notes=run.notes(),
        failures=len(run.failures),
        bands=BANDS,
    )
