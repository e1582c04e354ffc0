"""Bootstrap intervals and paired tests for any measure, from its rows of counts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wenheng.core.errors import InputError, OptionError
from wenheng.core.progress import report
from wenheng.score.measure import Measure
from wenheng.score.options import check_range, choose
from wenheng.score.tally import ALPHA, Column, Tally

Reals = NDArray[np.float64]

TESTS = ("auto", "bootstrap", "randomization")
MOST_SYSTEMS = 100
# With fewer segments or clusters the bootstrap test rejects too often; randomisation is exact.
FEWEST_FOR_BOOTSTRAP = 200
# Resamples are drawn for this many at a time, over this many segments at a time.
_RESAMPLES_AT_ONCE = 125
_UNITS_AT_ONCE = 2048


def resample(
    tally: Tally,
    *,
    resamples: int | None = None,
    seed: int = 0,
    test: str = "auto",
    clusters: Sequence[Any] | None = None,
) -> Tally:
    """The same tally, whose scores now have 95% intervals and, between systems, p-values.

    Every system and measure sees the same draws. With `clusters`, one label a segment, whole
    clusters are drawn.
    """
    systems = len(tally.names)
    if systems > MOST_SYSTEMS:
        raise OptionError(f"Paired tests take at most {MOST_SYSTEMS} systems; turn intervals off.")
    pairs = list(combinations(range(systems), 2))
    if resamples is None:
        # Holm's correction multiplies the least p-value, 1 / (resamples + 1), by the pairs.
        resamples = 1000 if len(pairs) < 1000 * ALPHA else 40 * len(pairs)
    if not all(isinstance(number, int | np.integer) for number in (resamples, seed)):
        raise OptionError(f"resamples and seed must be whole numbers, not {resamples} and {seed}.")
    check_range("resamples", resamples, 40, 1_000_000)
    check_range("seed", seed, 0, 2**63)
    if len(pairs) >= ALPHA * (resamples + 1):
        raise OptionError(
            f"With {resamples} resamples no difference between {systems} systems could be "
            f"significant. Use {math.ceil(len(pairs) / ALPHA)} or more."
        )
    tables = [_unit_rows(column, tally.segments, clusters) for column in tally.columns]
    units = len(tables[0])
    test = choose("test", test.lower().replace("isation", "ization"), TESTS)
    if test == "auto" or units < 2:
        test = "bootstrap" if units >= FEWEST_FOR_BOOTSTRAP else "randomization"
    fact = f"resamples={resamples},seed={seed}"
    fact += f",test={test}" if pairs else ""
    fact += f",clusters={units}" if clusters is not None else ""

    measures = [column.measure for column in tally.columns]
    draws = _bootstrap(measures, tables, resamples, seed)
    observed = [np.array(column.totals(), dtype=float) for column in tally.columns]
    if test == "randomization" and pairs:
        extremes = _randomize(measures, tables, observed, resamples, seed)
    else:
        extremes = list(map(_bootstrap_extremes, draws, observed))
    columns = [
        _annotate(column, fact, _intervals(scores, units), (1 + extreme) / (1 + resamples))
        for column, scores, extreme in zip(tally.columns, draws, extremes, strict=True)
    ]
    return replace(tally, columns=columns)


def holm(p_values: Reals) -> Reals:
    """Holm's (1979) step-down correction."""
    order = np.argsort(p_values, kind="stable")
    scaled = p_values[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def _unit_rows(column: Column, segments: int, clusters: Sequence[Any] | None) -> Reals:
    """One line for each unit that is drawn, holding every system's row."""
    rows = np.frombuffer(column.rows).reshape(segments, -1)
    if clusters is None:
        return rows
    if len(clusters) != segments:
        raise InputError(f"There are {len(clusters)} cluster labels for {segments} segments.")
    numbers: dict[Any, int] = {}
    index = [numbers.setdefault(cluster, len(numbers)) for cluster in clusters]
    sums = np.zeros((len(numbers), rows.shape[1]))
    np.add.at(sums, index, rows)
    return sums


def _chunks(total: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, total)) for start in range(0, total, size))


def _scores(measure: Measure, sums: Reals) -> Reals:
    """Scores for an array whose last axis holds one or more rows side by side."""
    scores = measure.scores(np.ascontiguousarray(sums))
    return np.frombuffer(scores).reshape(len(sums), -1)


def _bootstrap(
    measures: list[Measure], tables: list[Reals], resamples: int, seed: int
) -> list[Reals]:
    """For each measure, every system's score in every resample."""
    generator = np.random.default_rng([seed, 0])
    units = len(tables[0])
    blocks = list(_chunks(units, _UNITS_AT_ONCE))
    shares = [(block.stop - block.start) / units for block in blocks]
    parts: list[list[Reals]] = [[] for _ in tables]
    for chunk in _chunks(resamples, _RESAMPLES_AT_ONCE):
        size = chunk.stop - chunk.start
        sums = [np.zeros((size, table.shape[1])) for table in tables]
        # Deal each resample's draws among the blocks, then draw within one block at a time.
        dealt = generator.multinomial(units, shares, size).T
        for block, draws in zip(blocks, dealt, strict=True):
            width = block.stop - block.start
            cells = np.repeat(np.arange(size) * width, draws)
            cells += generator.integers(width, size=len(cells), dtype=np.int32)
            times = np.bincount(cells, minlength=size * width).reshape(size, width).astype(float)
            for total, table in zip(sums, tables, strict=True):
                total += times @ table[block]
        for part, measure, total in zip(parts, measures, sums, strict=True):
            part.append(_scores(measure, total))
        report("Resamples", chunk.stop, resamples)
    return [np.concatenate(part) for part in parts]


def _count_extremes(differences: Reals, first: float, others: Reals) -> Reals:
    """How many differences are at least as large as the observed one, rounding aside."""
    slack = 1e-10 * np.maximum(abs(first), np.abs(others))
    counts: Reals = (np.abs(differences) >= np.abs(others - first) - slack).sum(axis=0, dtype=float)
    return counts


def _bootstrap_extremes(scores: Reals, observed: Reals) -> Reals:
    """The two-sided paired bootstrap test, with the differences shifted to a mean of about 0."""
    noise = scores - observed
    extremes = np.zeros((len(observed), len(observed)))
    for a in range(len(observed) - 1):
        differences = noise[:, a + 1 :] - noise[:, a : a + 1]
        extremes[a, a + 1 :] = _count_extremes(differences, observed[a], observed[a + 1 :])
    return extremes


def _randomize(
    measures: list[Measure], tables: list[Reals], observed: list[Reals], resamples: int, seed: int
) -> list[Reals]:
    """Approximate randomisation: each unit's two outputs change places with probability ½."""
    generator = np.random.default_rng([seed, 1])
    systems = len(observed[0])
    extremes = [np.zeros((systems, systems)) for _ in tables]
    for chunk in _chunks(resamples, _RESAMPLES_AT_ONCE):
        size = chunk.stop - chunk.start
        sums = [np.zeros((2, size, table.shape[1])) for table in tables]
        for block in _chunks(len(tables[0]), _UNITS_AT_ONCE):
            swaps = generator.integers(2, size=(size, block.stop - block.start), dtype=bool)
            sides = np.stack([~swaps, swaps]).astype(float)
            for total, table in zip(sums, tables, strict=True):
                total += sides @ table[block]
        for measure, total, scores, counts in zip(measures, sums, observed, extremes, strict=True):
            kept, moved = total.reshape(2, size, systems, -1)
            for a in range(systems - 1):
                differences = _scores(measure, kept[:, a + 1 :] + moved[:, a : a + 1])
                differences = differences - _scores(measure, kept[:, a : a + 1] + moved[:, a + 1 :])
                counts[a, a + 1 :] += _count_extremes(differences, scores[a], scores[a + 1 :])
        report("Randomisation trials", chunk.stop, resamples)
    return extremes


def _tail(units: int) -> float:
    """The tail to cut off for 95%: Hesterberg's (2014) widening, which matters for few units."""
    z, df = 1.959963984540054, units - 1
    t = z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2)
    return math.erfc(t * math.sqrt(units / df / 2)) / 2


def _intervals(scores: Reals, units: int) -> list[tuple[float, float] | None]:
    if units < 2:
        return [None] * scores.shape[1]
    ordered = np.sort(scores, axis=0)
    cut = max(int(_tail(units) * (len(scores) + 1) + 0.5) - 1, 0)
    return list(zip(ordered[cut].tolist(), ordered[-1 - cut].tolist(), strict=True))


def _annotate(
    column: Column, fact: str, intervals: list[tuple[float, float] | None], raw: Reals
) -> Column:
    upper = np.triu_indices(len(raw), 1)
    adjusted = np.ones_like(raw)
    adjusted[upper] = adjusted.T[upper] = holm(raw[upper])
    labels = []
    for i, label in enumerate(column.labels):
        details: dict[str, Any] = {"p_values": adjusted[i].tolist()} if len(raw) > 1 else {}
        if i > 0:
            details["uncorrected_p_value"] = float(raw[0, i])
        p_value = float(adjusted[0, i]) if i > 0 else None
        labels.append(replace(label.extend(fact, **details), ci=intervals[i], p_value=p_value))
    return replace(column, labels=labels)
