"""A corpus as word ids in a temporary file, so that memory follows the vocabulary alone."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wenheng.core.errors import InputError
from wenheng.mine.text.corpus import Corpus
from wenheng.mine.text.folding import fold_words
from wenheng.mine.text.segmenter import LINE_ENDS, Segmenter

Ids = NDArray[np.int32]

END = -1  # of a line
_DROPPED = -2
# A thread takes this many ids at a time. A longer line is trained in parts, none of it left out.
CHUNK = 1 << 14


class Encoded(NamedTuple):
    words: list[str]  # in falling frequency
    counts: NDArray[np.int64]
    raw_words: int  # with those below the minimum count
    file: IO[bytes]
    chunks: list[tuple[int, int]]  # where each starts and ends, in ids


def _read(file: IO[bytes], ids: int) -> Ids:
    return np.frombuffer(file.read(4 * ids), np.int32)


def _vocabulary(
    spellings: list[str], counts: NDArray[np.int64], segmenter: Segmenter, min_count: int
) -> tuple[list[str], NDArray[np.int64], Ids, int]:
    """Spellings that fold alike are one word, which is written as it most often was."""
    order = [
        i for i in np.argsort(-counts, kind="stable").tolist() if segmenter.is_word(spellings[i])
    ]
    commonest: dict[str, int] = {}
    keys = fold_words([spellings[i] for i in order])
    heads = np.array([commonest.setdefault(k, i) for k, i in zip(keys, order, strict=True)], int)
    totals = np.zeros_like(counts)
    np.add.at(totals, heads, counts[order])
    kept = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= min_count)]
    table = np.full(len(spellings), _DROPPED, np.int32)
    table[kept] = np.arange(len(kept))
    table[order] = table[heads]
    table[: len(LINE_ENDS)] = END
    return [spellings[i].replace(" ", "_") for i in kept], totals[kept], table, int(totals.sum())


def _renumber(file: IO[bytes], table: Ids) -> list[tuple[int, int]]:
    """In place, and into chunks that end with a line where they can."""
    chunks: list[tuple[int, int]] = []
    read = written = 0
    while file.seek(4 * read) >= 0 and len(ids := table[_read(file, CHUNK)]):
        ends = np.flatnonzero(ids == END)
        ids = ids[: ends[-1] + 1] if len(ends) else ids
        read += len(ids)
        ids = ids[ids != _DROPPED]
        file.seek(4 * written)
        file.write(ids.tobytes())
        chunks.append((written, written := written + len(ids)))
    return chunks


@contextmanager
def encoded(
    corpus: Corpus, segmenter: Segmenter, min_count: int, keep_case: bool
) -> Iterator[Encoded]:
    numbers = defaultdict(count(len(LINE_ENDS)).__next__, {e: i for i, e in enumerate(LINE_ENDS)})
    counts = np.zeros(0, np.int64)
    with tempfile.TemporaryFile() as file:
        for posts in corpus.blocks("Texts read"):
            spellings = segmenter.spellings("\n".join([*posts.texts, ""]), keep_case)
            ids = np.fromiter(map(numbers.__getitem__, spellings), np.int32)
            file.write(ids.tobytes())
            if len(counts) < len(numbers):
                counts = np.pad(counts, (0, len(numbers)))
            np.add.at(counts, ids, 1)
        found = _vocabulary(list(numbers), np.resize(counts, len(numbers)), segmenter, min_count)
        words, totals, table, raw_words = found
        numbers.clear()
        if len(words) < 2:
            raise InputError(
                f"The corpus has {raw_words:,} words, and fewer than two that occur {min_count} "
                "times. Give more text, or lower --min-count."
            )
        yield Encoded(words, totals, raw_words, file, _renumber(file, table))
