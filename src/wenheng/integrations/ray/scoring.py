"""Two passes over a corpus's pieces: one surveys the references, the next counts the rows.

Workers keep nothing between pieces, so Ray can give a lost piece to another. Rows come back in
order and are added one by one, which makes even the last digit equal to the local result.
"""

import os
import pickle
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wenheng.core.errors import InputError, SegmentError, WenhengError
from wenheng.core.progress import report
from wenheng.integrations.ray.cluster import connection, import_ray
from wenheng.integrations.ray.dataset import DatasetCorpus, in_order, table_corpus
from wenheng.score.corpus import Corpus, ListCorpus
from wenheng.score.counting import Counts, count, gather
from wenheng.score.measure import Measure
from wenheng.score.result import Scores
from wenheng.score.scorer import DEFAULT_METRICS, Scorer
from wenheng.score.shards import ShardCorpus
from wenheng.score.significance import resample
from wenheng.score.survey import Survey, check_countable
from wenheng.score.tally import Tally

if TYPE_CHECKING:
    from wenheng.score.scorer import Metrics

# A task costs Ray Data milliseconds, so one should bring more work than that.
PIECE_BYTES = 2_000_000
PIECE_ROWS = 16_384
_EXCEPTION_LINE = re.compile(r"[\w.]+(Error|Exception)(: |$)")


class _Pieces(NamedTuple):
    dataset: Any
    rows: int  # how many of its rows a worker takes at a time
    open: Callable[[Any], Iterator[Corpus]]  # from an Arrow table of them to their segments


def _pieces(corpus: Corpus) -> _Pieces:
    if isinstance(corpus, DatasetCorpus):
        dataset = corpus.dataset
        # A block is one task, and a dataset made from a single table has a single block.
        wanted = min(dataset.size_bytes() // PIECE_BYTES, dataset.count())
        if 2 * dataset.num_blocks() < wanted:
            dataset = dataset.repartition(wanted).materialize()
        return _Pieces(dataset, PIECE_ROWS, partial(_open_rows, corpus.names, corpus.ref_field))
    ray = import_ray()
    if isinstance(corpus, ShardCorpus):
        items = [{"files": shard} for shard in corpus.shards]
        dataset = ray.data.from_items(items, override_num_blocks=len(items))
        return _Pieces(dataset, 1, partial(_open_shards, corpus.open))
    # Only this process can read the corpus. The object store takes it, and spills it to disk.
    dataset = ray.data.from_arrow_refs([ray.put(table) for table in _packed(corpus)])
    return _Pieces(dataset, 1, _open_batches)


def _packed(corpus: Corpus) -> Iterator[Any]:
    import pyarrow

    held: list[bytes] = []
    for batch in corpus.batches():
        held.append(pickle.dumps(batch))
        report("Segments read", batch.start + len(batch.references))
        if sum(map(len, held)) > PIECE_BYTES:
            yield pyarrow.table({"batches": [held]})
            held = []
    if held:
        yield pyarrow.table({"batches": [held]})


def _open_rows(names: list[str], ref_field: str, table: Any) -> Iterator[Corpus]:
    if len(table):
        yield table_corpus(table, names, ref_field)


def _open_shards(open_shard: Callable[[list[str]], Corpus], table: Any) -> Iterator[Corpus]:
    return map(open_shard, table["files"].to_pylist())


def _open_batches(table: Any) -> Iterator[Corpus]:
    for packed in table["batches"].to_pylist():
        for batch in map(pickle.loads, packed):
            systems = {str(i): texts for i, texts in enumerate(batch.systems)}
            yield ListCorpus(systems, batch.references, batch.weights)


def _map(pieces: _Pieces, work: Callable[[Corpus], Iterator[Any]]) -> Iterator[Any]:
    """All that `work` yields on the workers, in order. What is unpickled was pickled just here."""
    open_piece = pieces.open

    def run(table: Any) -> Iterator[Any]:
        import pyarrow

        try:
            for piece in open_piece(table):
                for result in work(piece):
                    yield pyarrow.table({"result": [pickle.dumps(result)]})
        except WenhengError as error:  # raised here, it would reach the user inside a traceback
            yield pyarrow.table({"result": [pickle.dumps(error)]})

    results = in_order(pieces.dataset).map_batches(
        run, batch_size=pieces.rows, batch_format="pyarrow"
    )
    try:
        for table in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            for result in map(pickle.loads, table["result"].to_pylist()):
                if isinstance(result, WenhengError):
                    raise result
                yield result
    except import_ray().exceptions.RayError as error:
        # Ray wraps what a task raised in tracebacks and advice. They stay, as the cause.
        lines = str(error).strip().splitlines()
        raised = [line for line in lines if _EXCEPTION_LINE.match(line)]
        raise WenhengError(f"A Ray worker failed: {(raised or lines)[0]}") from error


def _survey(piece: Corpus) -> Iterator[Survey]:
    yield Survey.of(piece)


def _signatures(measures: list[Measure]) -> list[str]:
    return [measure.label(1, 1).signature for measure in measures]


@lru_cache(maxsize=1)
def _bind(job: bytes) -> tuple[list[Measure], bool]:
    """Once in each worker, for a measure may have a model to load."""
    scorer, survey, signatures = pickle.loads(job)
    measures = scorer.bind(survey)
    for own, wanted in zip(_signatures(measures), signatures, strict=True):
        if own != wanted:
            raise WenhengError(
                f"A Ray worker has {own}, but this machine has {wanted}. "
                "Install the same versions on every node."
            )
    return measures, scorer.keep_think or survey.has_think_tags


def _count(job: bytes, piece: Corpus) -> Iterator[Counts]:
    measures, keep_think = _bind(job)
    done = 0
    try:
        for part in count(measures, piece, 1, keep_think):
            done += part.segments
            yield part
    except SegmentError as error:
        error.index -= done  # from the last part that the driver got, which knows where that was
        raise


def _counts(corpus: Corpus, pieces: _Pieces, job: bytes) -> Iterator[Counts]:
    done = 0
    try:
        for part in _map(pieces, partial(_count, job)):
            done += part.segments
            report("Segments scored", done)
            yield part
    except SegmentError as error:
        error.index += done
        if not isinstance(corpus, ShardCorpus):  # whose worker has named the file and line
            error.place = corpus.place(error.index)
        raise


def tally(
    corpus: Corpus,
    metrics: "Metrics | Scorer" = DEFAULT_METRICS,
    *,
    summed: bool = False,
    cpus: int | None = None,
) -> Tally:
    """What `Scorer.tally` gives or, if `summed`, what `Scorer.totals` gives, counted on Ray.

    `cpus` limits the private cluster that is started when there is no other.
    """
    scorer = metrics if isinstance(metrics, Scorer) else Scorer(metrics)
    check_countable(scorer.metrics)
    with connection(cpus):
        pieces = _pieces(corpus)
        survey = Survey.total(_map(pieces, _survey))
        measures = scorer.bind(survey)
        job = import_ray().cloudpickle.dumps((scorer, survey, _signatures(measures)))
        counts = gather(_counts(corpus, pieces, job), summed)
    return scorer.tally_counts(corpus.names, measures, counts)


def evaluate(
    source: Any,
    metrics: "Metrics | Scorer" = DEFAULT_METRICS,
    *,
    hyp_field: str | None = None,
    ref_field: str | None = None,
    ci: bool = False,
) -> Scores:
    """Corpus scores of a Ray Dataset, or of a folder of shards that every node can read."""
    corpus: Corpus
    if isinstance(source, str | os.PathLike):
        corpus = ShardCorpus(source, hyp_field=hyp_field, ref_field=ref_field)
    elif isinstance(source, import_ray().data.Dataset):
        corpus = DatasetCorpus(source, hyp_field, ref_field)
    else:
        raise InputError(f"Give a Ray Dataset or a folder, not a {type(source).__name__}.")
    counted = tally(corpus, metrics, summed=not ci)
    return (resample(counted) if ci else counted).results()[0].scores
