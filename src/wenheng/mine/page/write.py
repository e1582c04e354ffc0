"""Gather the parts of the patterns' report and write it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wenheng.core.files import StrPath
from wenheng.core.writing import check_output
from wenheng.mine.patterns.evidence import Evidence
from wenheng.report.page import write_page
from wenheng.report.plots import Axis

if TYPE_CHECKING:
    from wenheng.mine.patterns.mining import Mined

MOST_EVENTS = 30  # for a subject
MOST_SENTENCES = 5  # for a pattern
_ON_MAP = {"subject": 20, "event": 50}
_CHARACTER = (0.012, 0.045)  # about its width and height, as shares of the map's


class Label(NamedTuple):
    word: str
    role: str
    x: str
    y: str


def _pieces(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The sentence in parts, each with its role or none."""
    done = 0
    for (start, end), role in sorted(
        [(evidence.subject_span, "subject"), (evidence.event_span, "event")]
    ):
        yield evidence.text[done:start], ""
        yield evidence.text[max(start, done) : end], role
        done = max(end, done)
    yield evidence.text[done:], ""


def _map(mined: "Mined") -> list[Label]:
    """The best patterns' words on their first two principal components, less any that overlap."""
    if (vectors := mined.vectors) is None:
        return []
    roles: dict[str, str] = {}
    for role, most in _ON_MAP.items():
        words = dict.fromkeys(getattr(pattern, role) for pattern in mined)
        roles |= dict.fromkeys([word for word in words if word in vectors][:most], role)
    if min(len(roles), vectors.matrix.shape[1]) < 3:
        return []
    units = vectors.units([vectors.index(word) for word in roles])
    points = np.linalg.svd(units - units.mean(0), full_matrices=False)[0][:, :2]
    across, up = Axis.over(points[:, 0].tolist()), Axis.over(points[:, 1].tolist())
    shares = points / [across.high - across.low, up.high - up.low]
    widths = [_CHARACTER[0] * len(word) / (2 if word.isascii() else 1) for word in roles]
    shown: list[int] = []
    for i, share in enumerate(shares):
        gaps = ((abs(share - shares[j]), (widths[i] + widths[j]) / 2) for j in shown)
        if all(gap[0] > width or gap[1] > _CHARACTER[1] for gap, width in gaps):
            shown.append(i)
    labels = [
        Label(word, role, across.x(x), up.y(y))
        for (word, role), (x, y) in zip(roles.items(), points.tolist(), strict=True)
    ]
    return [labels[i] for i in shown]


def write_report(mined: "Mined", path: StrPath) -> None:
    check_output(path)
    write_page(
        path,
        "wenheng.mine.page",
        {},
        count=len(mined),
        subjects=mined.by_subject(),
        labels=_map(mined),
        pieces=_pieces,
        most_events=MOST_EVENTS,
        most_sentences=MOST_SENTENCES,
    )
