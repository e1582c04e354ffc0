"""Gather the parts of a comparison's report and write it."""

from typing import TYPE_CHECKING

import numpy as np

from wenheng.core.files import StrPath
from wenheng.core.writing import check_output
from wenheng.report.page import write_page
from wenheng.report.plots import Grid, Heading, Profile, Tile
from wenheng.score.correlation import system_means
from wenheng.score.page.frequency import f1_by_frequency
from wenheng.score.page.habits import find_habits
from wenheng.score.page.panels import Panel, length_buckets
from wenheng.score.page.sample import Sample
from wenheng.score.page.segments import ODDITIES, Segments
from wenheng.score.page.texts import PageTokenizer
from wenheng.score.standings import ranking, short_names

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison


def _output_lengths(segments: Segments, order: list[int], systems: list[Heading]) -> Grid:
    wanted = sum(segments.lengths)

    def tile(count: int) -> Tile:
        """Darker from 1%, 3% and 10% of the segments."""
        depth = sum(count > share * len(segments.lengths) for share in (0, 0.01, 0.03, 0.1))
        return Tile(f"{count:,}", -depth, hint="Show these segments" if count else "")

    def row(i: int) -> list[Tile]:
        ratio = f"{segments.written[:, i].sum() / wanted:.3f}" if wanted else "n/a"
        counts = np.bincount(segments.oddities[:, i], minlength=len(ODDITIES) + 1)[1:]
        return [Tile(ratio), *map(tile, counts.tolist())]

    columns = [Heading(title.capitalize()) for title in ("length ratio", *ODDITIES)]
    return Grid(columns, systems, list(map(row, order)))


def _by_frequency(sample: Sample, order: list[int], systems: list[Heading]) -> Profile:
    scores = f1_by_frequency(sample)
    return Profile(list(scores), systems, [[f1[i] for f1 in scores.values()] for i in order], 1)


def write_report(comparison: "Comparison", path: StrPath) -> None:
    check_output(path, getattr(comparison.corpus, "paths", ()))
    tally = comparison.tally
    segments = Segments(comparison, PageTokenizer.suiting(tally))
    blocks = segments.pack()
    # A system's series, and so its colour, is its place by the first metric.
    order = ranking(tally.columns[0])
    places = {system: place for place, system in enumerate(order)}
    systems = [Heading(name, series=places[i]) for i, name in enumerate(short_names(tally.names))]
    buckets = length_buckets(segments.lengths)
    groups = {
        Heading(name, f"n = {group.segments:,}"): group for name, group in comparison.groups.items()
    }
    panels = [
        Panel(column, systems, buckets, {name: group.columns[i] for name, group in groups.items()})
        for i, column in enumerate(tally.columns)
    ]
    standings, *correlations = comparison.tables()
    sample = Sample.of(segments)
    human = None if comparison.human is None else system_means(comparison.human)
    write_page(
        path,
        "wenheng.score.page",
        blocks,
        tally=tally,
        systems=systems,
        order=order,
        panels=panels,
        groups=list(groups),
        buckets=buckets,
        oddities=ODDITIES,
        output_lengths=_output_lengths(segments, order, panels[0].systems),
        sampled=sample.segments,
        by_frequency=_by_frequency(sample, order, panels[0].systems),
        habits=find_habits(sample),
        notes=[result.notes() for result in comparison.systems],
        human=human if human is not None and np.isfinite(human).sum() > 1 else None,
        correlations=correlations,
        signatures=standings.signatures,
        has_sources=comparison.sources is not None,
        ignores_case=segments.tokenizer.lowercase,
    )
