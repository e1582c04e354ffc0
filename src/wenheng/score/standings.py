"""Scores as a table: systems under short names, sorted, with the best marked."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from wenheng.report.tables import Cell, Figure, Table
from wenheng.score.tally import ALPHA, Column, Tally

_PER_CENT = ("bleu", "deltableu", "chrf", "chrf++", "ter")
_SUFFIXES = r"(?i)(?<=.)(\.(txt|jsonl?|ndjson|[ct]sv|parquet|arrow|xlsx|gz|xz|zst|bz2))+$"


def short_names(names: Sequence[str]) -> list[str]:
    """File names without suffixes or, where those clash, the parts of the paths that differ."""
    paths = [re.split(r"[/\\]", str(name)) for name in names]
    bare = [[*path[:-1], re.sub(_SUFFIXES, "", path[-1])] for path in paths]
    candidates = [[path[-1] for path in bare]]
    for split in (bare, paths):
        common = set.intersection(*map(set, split))
        parts = [[part for part in path if part not in common] or path[-1:] for path in split]
        candidates.append(["/".join(path) for path in parts])
    candidates.append(list(map(str, names)))
    short = next((c for c in candidates if len(set(c)) == len(set(names))), candidates[-1])
    repeated = Counter(short)
    return [f"{name} ({i + 1})" if repeated[name] > 1 else name for i, name in enumerate(short)]


def decimals(column: Column) -> int:
    largest = max(map(abs, column.totals()))
    if column.measure.name in _PER_CENT or largest >= 10:
        return 2
    return 2 - math.floor(math.log10(largest)) if 1e-12 < largest < 0.01 else 4


def ranking(column: Column) -> list[int]:
    """The systems' positions, best first."""
    scores = column.totals()
    sign = 1 if column.measure.lower_is_better else -1
    return sorted(range(len(scores)), key=lambda i: sign * scores[i])


def figures(column: Column) -> list[Figure]:
    scores = column.totals()
    best = scores[ranking(column)[0]]
    p_values = best.details.get("p_values")
    marks = [
        "best" if score == best else "tied" if p_values and p_values[i] >= ALPHA else ""
        for i, score in enumerate(scores)
    ]
    places = decimals(column)
    return [
        Figure(score.score, places, score.ci, mark if len(scores) > 1 else "")
        for score, mark in zip(scores, marks, strict=True)
    ]


def standings(tally: Tally, groups: Mapping[str, Tally] | None = None) -> Table:
    """Sorted by the first metric. Each group follows the whole, in the same form."""
    names = short_names(tally.names)
    rows: list[list[Cell]] = []
    parts = [("(all)", tally), *(groups or {}).items()]
    for group, part in parts:
        columns = [figures(column) for column in part.columns]
        lead: list[Cell] = [group, Figure(part.segments, 0)] if groups else []
        rows += [[*lead, names[i], *(c[i] for c in columns)] for i in ranking(part.columns[0])]
    header = [*(["group", "segments"] if groups else []), "system", *(c.key for c in tally.columns)]
    labels = [label for _, part in parts for column in part.columns for label in column.labels]
    notes = ["Brackets hold 95% intervals."] if any(label.ci for label in labels) else []
    if any(label.p_value is not None for label in labels):
        notes.append(f"Significance: paired tests, p < {ALPHA} after Holm's correction.")
    return Table(header, rows, notes, list(dict.fromkeys(label.signature for label in labels)))
