"""Run the epochs. Threads update the same rows without locks (Hogwild)."""

from functools import partial
from threading import Lock, local
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wenheng.core.errors import OptionError
from wenheng.core.parallel import ordered_map
from wenheng.core.progress import report
from wenheng.mine.word2vec import kernels, tables
from wenheng.mine.word2vec.encoding import CHUNK, Encoded
from wenheng.mine.word2vec.settings import LAST_RATE, Settings
from wenheng.mine.word2vec.simd import aligned_matrix


class _Trainer:
    def __init__(self, corpus: Encoded, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        size, dim = len(corpus.words), settings.dim
        self._inputs, self.vectors = aligned_matrix(size, dim)
        self._outputs, _ = aligned_matrix(size, dim)
        random = np.random.default_rng(settings.seed)
        for block in np.array_split(self.vectors, 1 + size // CHUNK):
            block[:] = (random.random(block.shape, np.float32) * 2 - 1) / dim
        self._keep = tables.keep_chances(corpus.counts, settings.sample)
        self._is_hierarchical = settings.hs or not settings.negative
        self._table: NDArray[Any]
        if self._is_hierarchical:
            self._table, self._most_targets = tables.huffman_parents(corpus.counts)
        else:
            self._table, self._most_targets = (
                tables.alias_table(corpus.counts),
                settings.negative + 1,
            )
        self._reading, self._thread = Lock(), local()

    def _buffers(self) -> tuple[NDArray[Any], ...]:
        if not hasattr(self._thread, "buffers"):
            shapes = (CHUNK, CHUNK, (CHUNK, 2), CHUNK * self._most_targets, CHUNK + 1)
            numbers = [np.zeros(shape, np.int32) for shape in shapes]
            self._thread.buffers = (*numbers, np.zeros(self._most_targets, np.float32))
        return tuple(self._thread.buffers)

    def _rate(self, epoch: int, position: int) -> float:
        progress = (epoch + position / self._corpus.chunks[-1][1]) / self._settings.epochs
        return self._settings.rate + (LAST_RATE - self._settings.rate) * progress

    def train_chunk(self, epoch: int, chunk: tuple[int, int]) -> tuple[float, int]:
        settings, (start, end) = self._settings, chunk
        ids, words, spans, targets, ends, steps = self._buffers()
        ids = ids[: end - start]
        with self._reading:
            self._corpus.file.seek(4 * start)
            self._corpus.file.readinto(ids)  # type: ignore[attr-defined]
        seeds = np.random.SeedSequence([settings.seed, epoch, start]).generate_state(2, np.uint64)
        words = words[
            : kernels.plan_windows(ids, self._keep, settings.window, seeds[0], words, spans)
        ]
        if self._is_hierarchical:
            kernels.plan_paths(words, self._table, len(self.vectors), targets, ends)
        else:
            kernels.plan_noise(words, self._table, settings.negative, seeds[1], targets, ends)
        plan = (words, spans, targets, ends, (self._rate(epoch, start), self._rate(epoch, end)))
        loss, predictions = kernels.learn(
            settings.arch == "cbow", self._inputs, self._outputs, *plan, steps
        )
        return loss, predictions


def train(
    corpus: Encoded, settings: Settings, threads: int | None
) -> tuple[NDArray[np.float32], list[float]]:
    """The input vectors, and each epoch's mean loss for a prediction."""
    trainer = _Trainer(corpus, settings)
    losses: list[float] = []
    for epoch in range(settings.epochs):
        task = f"Epoch {epoch + 1} of {settings.epochs}"
        task += f", after a loss of {losses[-1]:.3f}" if losses else ""
        total, predictions = 0.0, 0
        outcomes = ordered_map(partial(trainer.train_chunk, epoch), corpus.chunks, threads)
        for (_, end), (loss, count) in zip(corpus.chunks, outcomes, strict=True):
            total, predictions = total + loss, predictions + count
            report(task, end, corpus.chunks[-1][1])
        losses.append(total / max(predictions, 1))
        if not np.isfinite(trainer.vectors.sum()):
            raise OptionError("Training diverged. Lower the rate.")
    return trainer.vectors, losses
