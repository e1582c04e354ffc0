"""The n-grams that each system over- and under-produces.

An n-gram counts once a segment, so one output that loops cannot fill the list.
"""

from collections.abc import Iterator
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wenheng.score.kernels.marks import Marker
from wenheng.score.page.segments import Segments
from wenheng.score.page.texts import PageTokenizer, segment_batches

ORDER = 4
LISTED = 12
# A larger corpus is sampled down to this size, which bounds the memory.
MOST_TOKENS = 2_000_000
MOST_CHARACTERS = 12_000_000
_CANDIDATES = 40 * LISTED
_LEAST_GAP = 1.5  # segments; a mean of several references or systems need not be whole

Reals = NDArray[np.float64]


class Habit(NamedTuple):
    text: str
    own: float  # this and the next two count segments
    references: float
    others: float


class Habits(NamedTuple):
    """`lists[system][0]` is against the references, `[1]` against the other systems."""

    segments: int
    lists: list[list[tuple[list[Habit], list[Habit]]]]  # over-produced, under-produced
    length_ratios: list[float | None]


class _Counts:
    """The n-grams found in several segments: a column each, and a row for each side."""

    def __init__(self, segments: list[list[str]], systems: int, tokenizer: PageTokenizer) -> None:
        self.texts = list(chain.from_iterable(segments))
        located = Marker(tokenizer, ORDER).locate(tokenizer.readable(self.texts))
        starts, self.bounds, self.ends, self.lengths, grams, ranks = map(np.asarray, located)
        grams, ranks = grams.reshape(ORDER, -1), ranks.reshape(ORDER, -1)
        self.ids = grams[0]
        sizes = np.array([len(texts) for texts in segments])
        segment = np.repeat(np.arange(len(sizes)), sizes)
        # The references are one side, the last, and each counts for its share of the segment's.
        side = np.minimum(np.concatenate([np.arange(size) for size in sizes]), systems)
        weight = np.where(side < systems, 1, 1 / (sizes[segment] - systems))
        self.tokens = np.bincount(side, np.diff(starts) * weight)
        self.text = np.repeat(np.arange(len(self.texts), dtype=np.int32), np.diff(starts))
        room = starts[1:][self.text] - np.arange(len(self.text), dtype=np.int32)
        tables, examples = [], []
        for n in range(1, ORDER + 1):
            at = np.flatnonzero((room >= n) & (ranks[n - 1] == 1))
            gram, text = grams[n - 1, at], self.text[at]
            example = np.zeros(gram.max(initial=0) + 1, np.intp)
            example[gram] = at
            recurs = np.zeros(len(example), bool)
            recurs[gram[segment[text] != segment[self.text[example[gram]]]]] = True
            kept = recurs[gram]
            column, text, width = np.cumsum(recurs)[gram[kept]] - 1, text[kept], recurs.sum()
            table = np.bincount(side[text] * width + column, weight[text], (systems + 1) * width)
            tables.append(table.reshape(systems + 1, width))
            examples.append(example[recurs])
        self.table: Reals = np.concatenate(tables, axis=1, dtype=float)
        self.example = np.concatenate(examples)
        self.order = np.repeat(np.arange(1, ORDER + 1), list(map(len, examples)))

    def spelled(self, gram: int) -> str:
        first = self.example[gram]
        text = self.text[first]
        start = self.ends[first] - self.lengths[first] - self.bounds[text]
        end = self.ends[first + self.order[gram] - 1] - self.bounds[text]
        return " ".join(self.texts[text][start:end].split())

    def _token_ids(self, gram: int) -> list[int]:
        first = self.example[gram]
        return list(self.ids[first : first + self.order[gram]].tolist())

    def excess(self, more: Reals, fewer: Reals) -> Iterator[int]:
        """The n-grams that `more` has most clearly more of, less those that repeat an earlier."""
        grams = np.flatnonzero(more - fewer >= _LEAST_GAP)
        more, fewer = more[grams], fewer[grams]
        # The gap in standard deviations, leaning to a whole phrase over a piece of it.
        merit = (more - fewer) / np.sqrt(more + fewer) * (1 + self.order[grams] / 20)
        listed: list[list[int]] = []
        for gram in grams[np.argsort(-merit, kind="stable")[:_CANDIDATES]].tolist():
            ids = self._token_ids(gram)
            if not any(_overlap(ids, earlier) for earlier in listed):
                listed.append(ids)
                yield gram
                if len(listed) == LISTED:
                    return


def _overlap(a: list[int], b: list[int]) -> bool:
    """Whether one holds the other or, if both are long, all but one end of it."""
    short, long = sorted((a, b), key=len)
    pieces = [short] if len(short) < 3 else [short[1:], short[:-1]]
    return any(piece == long[i : i + len(piece)] for piece in pieces for i in range(len(long)))


def find_habits(packed: Segments) -> Habits:
    comparison, tokenizer = packed.comparison, packed.tokenizer
    systems, total = len(comparison.tally.names), comparison.tally.segments
    excess = max(packed.tokens / MOST_TOKENS, packed.characters / MOST_CHARACTERS, 1)
    chosen = np.random.default_rng(0).permutation(total) < total / excess
    every = chain.from_iterable(segment_batches(comparison, tokenizer.tokens_given))
    segments = list(compress(every, chosen.tolist()))
    counts = _Counts(segments, systems, tokenizer)
    references, together = counts.table[-1], counts.table[:-1].sum(axis=0)

    def lists(own: Reals) -> list[tuple[list[Habit], list[Habit]]]:
        others = (together - own) / max(systems - 1, 1)

        def habits(more: Reals, fewer: Reals) -> list[Habit]:
            return [
                Habit(counts.spelled(gram), own[gram], references[gram], others[gram])
                for gram in counts.excess(more, fewer)
            ]

        baselines = [references, others] if systems > 1 else [references]
        return [(habits(own, baseline), habits(baseline, own)) for baseline in baselines]

    *written, wanted = counts.tokens.tolist()
    ratios = [tokens / wanted if wanted else None for tokens in written]
    return Habits(len(segments), list(map(lists, counts.table[:-1])), ratios)
