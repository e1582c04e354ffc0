"""Runs a set of kernels over segments, tokenising each text once for all of them."""

from array import array
from collections.abc import Callable, Sequence
from typing import Any

import cython

from wenheng.core.errors import SegmentError
from wenheng.score.columns import as_references, as_text, as_tokens, as_weights
from wenheng.score.result import Label, Score, Scores
from wenheng.score.tokenizers.tokenizer import Tokenizer

if not cython.compiled:
    from wenheng.core.scripts import Census
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.memory import Buffer, as_reals, check_interrupt, copy_bytes
    from wenheng.score.kernels.think import has_think_tag
    from wenheng.score.kernels.tokens import Tokens

# For a pair shorter than this, giving up the GIL costs more than the work.
SHORT: int = cython.declare(cython.Py_ssize_t, 4000)
# An engine that has grown past this many characters is not kept for the next call.
LARGE: int = cython.declare(cython.Py_ssize_t, 100_000)


class Engine:
    """Owns its buffers: one thread at a time, and not again after an error."""

    def __init__(self, parts: Sequence[tuple[Kernel, Sequence[Tokenizer]]]) -> None:
        self.references = Buffer(4)  # how many each segment has
        self.weights = Buffer(8)  # one for each text of the batch
        self.kernels = []
        streams: dict[Tokenizer, Tokens] = {}
        stream = cython.declare(Tokens, None)
        kernel = cython.declare(Kernel, None)
        # Code without the GIL cannot walk a list, so streams and kernels are chained.
        for part, tokenizers in parts:
            for tokenizer in tokenizers:
                if tokenizer not in streams:
                    self.first_stream = streams[tokenizer] = Tokens(tokenizer)
                    self.first_stream.next = stream
                    stream = self.first_stream
                self.pretokenized = tokenizer.pretokenized
            self.first_kernel = part
            self.first_kernel.attach([streams[tokenizer] for tokenizer in tokenizers])
            self.first_kernel.weights = self.weights
            self.first_kernel.next = kernel
            kernel = self.first_kernel
            self.kernels.append(kernel)

    def clear(self) -> None:
        self.segment = self.segments = self.most_references = 0
        self.fewest_references = 0x7FFFFFFF
        stream: Tokens | None = self.first_stream
        while stream is not None:
            stream.batch.clear()
            stream = stream.next

    def add(self, text: Any, is_reference: bool) -> None:
        if self.pretokenized:
            text = as_tokens(text, is_reference)
        elif type(text) is not str:
            text = as_text(text, is_reference)
        stream: Tokens | None = self.first_stream
        while stream is not None:
            stream.batch.add(text, is_reference)
            stream = stream.next

    def add_references(self, entry: Any) -> int:
        if type(entry) is str:
            self.add(entry, True)
            return 1
        if self.pretokenized or type(entry) is not list or not entry:
            entry = as_references(entry, self.pretokenized)
        for text in entry:
            self.add(text, True)
        return len(entry)

    def add_weights(self, weights: Any, count: int) -> None:
        first = self.first_stream.batch.count - count
        self.weights.reserve(first + count)
        if weights is not None:
            weights = as_weights(weights, count)
        for i in range(count):
            self.weights.reals[first + i] = 1.0 if weights is None else weights[i]

    def begin_segment(self, entry: Any, weights: Any) -> None:
        self.segment = self.segments
        count = self.add_references(entry)
        self.add_weights(weights, count)
        self.references.reserve(self.segments + 1)
        self.references.ints[self.segments] = count
        self.fewest_references = min(self.fewest_references, count)
        self.most_references = max(self.most_references, count)
        self.segments += 1

    def run(self) -> None:
        first = 0
        for segment in range(self.segments):
            self.segment = segment
            references = self.references.ints[segment]
            self.first_stream.encode(first, references, references + self.hypotheses)
            self.first_kernel.fill(segment)
            first += references + self.hypotheses

    def rows(
        self, systems: list[list[Any]], references: list[Any], weights: Any
    ) -> "list[array[float]]":
        """For each kernel, the rows of every segment, and within a segment of every system."""
        self.clear()
        self.hypotheses = len(systems)
        try:
            for i in range(len(references)):
                self.begin_segment(references[i], None if weights is None else weights[i])
                for system in systems:
                    self.add(system[i], False)
            with cython.nogil:
                self.run()
        except SegmentError as error:
            error.index = self.segment
            raise
        rows = []
        for kernel in self.kernels:
            size = 8 * self.segments * self.hypotheses * kernel.width
            rows.append(array("d", copy_bytes(kernel.rows.bytes, size)))
        return rows

    def run_pair(self, hypothesis: Any, entry: Any, weights: Any) -> None:
        self.clear()
        self.hypotheses = 1
        self.begin_segment(entry, weights)
        self.add(hypothesis, False)
        if self.first_stream.batch.size < SHORT:
            self.run()
        else:
            with cython.nogil:
                self.run()

    def matrix(self, hypotheses: list[Any], references: list[Any]) -> "array[float]":
        """The first kernel's score of every hypothesis (row) against every reference (column)."""
        self.clear()
        m = len(references)
        n = len(hypotheses)
        for text in references:
            self.add(text, True)
        self.add_weights(None, m)
        for text in hypotheses:
            self.add(text, False)
        kernel = self.first_kernel
        kernel.rows.reserve(n * kernel.width)
        rows = kernel.rows.reals
        scores = array("d", bytes(8 * m * n))
        cells = as_reals(scores)
        with cython.nogil:
            self.first_stream.encode(0, m, m + n)
            for j in range(m):
                kernel.count(j, j + 1, rows, 0)
                for i in range(n):
                    cells[i * m + j] = kernel.score(rows, i * kernel.width)
                if self.first_stream.batch.size > 1_000_000:
                    check_interrupt()
        return scores


def make_score(value: float, label: Label, row: bytes) -> Score:
    """Score.from_row, without the cost of a Python call."""
    score = Score(value)
    score._label = label
    score._row = row
    return score


def label_rows(values: "array[float]", label: Label, rows: "array[float]") -> list[Score]:
    cells = rows.tobytes()
    size = len(cells) // len(values)
    return [make_score(v, label, cells[i * size : (i + 1) * size]) for i, v in enumerate(values)]


class PairScorer:
    """Scores one pair a call, from any thread, with engines that are kept between calls."""

    def __init__(
        self,
        prepare: Callable[[Any], tuple[Engine, list[Label]]],
        keys: list[str],
        as_segment: Callable[[Any, Any, Any], Scores],
    ) -> None:
        self.as_segment = as_segment
        self.prepare = prepare
        self.keys = keys
        self.idle: dict[int, list[tuple[Engine, list[Label]]]] = {}
        self.census = Census()

    def score(self, hypothesis: Any, entry: Any, weights: Any, keyed: bool) -> Any:
        """All the scores by key or, if not `keyed`, the first one alone."""
        if has_think_tag(hypothesis):
            scores = self.as_segment(hypothesis, entry, weights)
            return scores if keyed else scores[self.keys[0]]
        # The script and the number of references decide the tokenisers and the signatures.
        situation = self.census.situation(entry)
        idle = self.idle.get(situation)
        if idle is None:
            idle = self.idle[situation] = []
        ready = idle.pop() if idle else self.prepare(entry)
        engine, labels = ready
        engine.run_pair(hypothesis, entry, weights)
        result: Any = Scores() if keyed else None
        for i in range(len(labels)):
            kernel = engine.kernels[i]
            row = copy_bytes(kernel.rows.bytes, 8 * kernel.width)
            score = make_score(kernel.score(kernel.rows.reals, 0), labels[i], row)
            if keyed:
                result[self.keys[i]] = score
            else:
                result = score
        if engine.first_stream.batch.size < LARGE:
            idle.append(ready)
        return result
