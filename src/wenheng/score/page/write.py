"""Gather the parts of a comparison's report and write it."""

from pathlib import Path
from typing import TYPE_CHECKING

from wenheng.report.page import write_page
from wenheng.report.plots import Heading
from wenheng.score.page.habits import find_habits
from wenheng.score.page.panels import Panel, length_buckets
from wenheng.score.page.segments import Segments
from wenheng.score.page.texts import PageTokenizer
from wenheng.score.standings import ranking, short_names

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison


def write_report(comparison: "Comparison", path: Path) -> None:
    tally = comparison.tally
    segments = Segments(comparison, PageTokenizer.suiting(tally))
    blocks = segments.pack()
    # A system's series, and so its colour, is its place by the first metric.
    order = ranking(tally.columns[0])
    places = {system: place for place, system in enumerate(order)}
    systems = [Heading(name, series=places[i]) for i, name in enumerate(short_names(tally.names))]
    buckets = length_buckets(segments.lengths)
    groups = {
        Heading(name or "(none)", f"n = {group.segments:,}"): group
        for name, group in comparison.groups.items()
    }
    panels = [
        Panel(column, systems, buckets, {name: group.columns[i] for name, group in groups.items()})
        for i, column in enumerate(tally.columns)
    ]
    standings, *correlations = comparison.tables()
    write_page(
        path,
        "wenheng.score.page",
        blocks,
        tally=tally,
        systems=systems,
        order=order,
        panels=panels,
        groups=list(groups),
        habits=find_habits(segments),
        correlations=correlations,
        signatures=standings.signatures,
        has_sources=comparison.sources is not None,
        ignores_case=segments.tokenizer.lowercase,
    )
