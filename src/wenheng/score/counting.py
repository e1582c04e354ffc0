"""Turn a corpus into rows of counts, a batch at a time, on as many threads as help."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from wenheng.core.errors import SegmentError
from wenheng.core.parallel import ordered_map
from wenheng.core.progress import report
from wenheng.score.columns import as_references, as_text
from wenheng.score.corpus import Batch, Corpus, References
from wenheng.score.kernels.engine import Engine
from wenheng.score.kernels.kernel import add_rows
from wenheng.score.kernels.think import final_answers, tagged_indices
from wenheng.score.measure import BatchMeasure, KernelMeasure, Measure


class Counts(NamedTuple):
    """For each measure, rows by segment and then by system; or, once summed, by system alone."""

    segments: int
    fewest_references: int
    most_references: int
    rows: "list[array[float]]"
    think_segments: tuple[int, ...] = ()  # for each system, the hypotheses with a <think> tag
    think_stripped: bool = False


def build_engine(measures: Sequence[Measure]) -> Engine:
    return Engine([(m.kernel(), m.tokenizers) for m in measures if isinstance(m, KernelMeasure)])


def _checked(batch: Batch) -> Batch:
    references: list[list[str]] = []
    try:
        for i, entry in enumerate(batch.references):
            for system in batch.systems:
                as_text(system[i], False)
            references.append([as_text(text, True) for text in as_references(entry, False)])
    except SegmentError as error:
        error.index = len(references)
        raise
    return batch._replace(references=references)


def strips_think(references: References | None) -> bool:
    return references is not None and not references.has_think_tags


class BatchCounter:
    """Counts batches for a fixed list of measures. Each thread borrows an engine of its own.

    <think> blocks are stripped unless `references` holds such tags, or is None.
    """

    def __init__(self, measures: Sequence[Measure], references: References | None) -> None:
        self.measures = measures
        self.references = references
        self.has_kernels = any(isinstance(measure, KernelMeasure) for measure in measures)
        self.has_others = any(isinstance(measure, BatchMeasure) for measure in measures)
        self._idle: list[Engine] = []

    def __call__(self, batch: Batch) -> Counts:
        try:
            return self._count(batch)
        except SegmentError as error:
            error.index += batch.start
            raise

    def _count(self, batch: Batch) -> Counts:
        tagged = [tagged_indices(texts) for texts in batch.systems]
        stripped = any(tagged) and strips_think(self.references)
        if stripped:
            batch = batch._replace(systems=list(map(final_answers, batch.systems)))
        from_kernels: list[array[float]] = []
        if self.has_others:
            checked = _checked(batch)
            sizes = [len(entry) for entry in checked.references]
        if self.has_kernels:
            try:
                engine = self._idle.pop()
            except IndexError:
                engine = build_engine(self.measures)
            from_kernels = engine.rows(batch.systems, batch.references, batch.weights)
            sizes = [engine.fewest_references, engine.most_references]
            self._idle.append(engine)
        rows = [
            measure.rows(checked) if isinstance(measure, BatchMeasure) else from_kernels.pop(0)
            for measure in self.measures
        ]
        touched = tuple(map(len, tagged))
        return Counts(len(batch.references), min(sizes), max(sizes), rows, touched, stripped)


def _small_at_first(batches: Iterator[Batch]) -> Iterator[Batch]:
    """A short job is over before large buffers repay their page faults."""
    for batch in islice(batches, 8):
        yield from batch.split(len(batch.references) // 5 + 1)
    yield from batches


def count(
    measures: Sequence[Measure], corpus: Corpus, threads: int | None, keep_think: bool
) -> Iterator[Counts]:
    counter = BatchCounter(measures, None if keep_think else corpus)
    batches = iter(corpus.batches())
    if counter.has_others:
        threads = 1
    else:
        batches = _small_at_first(batches)
    done = 0
    try:
        for part in ordered_map(counter, batches, threads):
            done += part.segments
            report("Segments scored", done)
            yield part
    except SegmentError as error:
        error.place = corpus.place(error.index)
        raise


def gather(parts: Iterable[Counts], summed: bool = False) -> Counts:
    """Join the parts' rows or, if `summed`, add them up over the segments and keep none."""
    segments, fewest, most = 0, 1 << 31, 0
    gathered: list[array[float]] = []
    touched: tuple[int, ...] = ()
    stripped = False
    for part in parts:
        touched = tuple(map(sum, zip_longest(touched, part.think_segments, fillvalue=0)))
        stripped |= part.think_stripped
        segments += part.segments
        fewest = min(fewest, part.fewest_references)
        most = max(most, part.most_references)
        gathered = gathered or [
            array("d", [0]) * (len(rows) // part.segments if summed else 0) for rows in part.rows
        ]
        for kept, rows in zip(gathered, part.rows, strict=True):
            if summed:
                add_rows(kept, rows)
            else:
                kept.extend(rows)
    return Counts(segments, fewest, most, gathered, touched, stripped)
