"""Write every segment's texts and scores, one record for each system and segment."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import InputError
from wenheng.core.files import StrPath
from wenheng.core.scripts import is_several
from wenheng.core.writing import check_output, writing
from wenheng.report.tables import write_csv

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison

FORMAT_VERSION = 1
_KEYS = ("system", "segment", "id", "group", "source", "hypothesis", "references", "format_version")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NOT_WRITTEN = ".xlsx .xls .ods .parquet .pq .arrow .feather .gz .xz .zst .zstd .bz2 .zip".split()


def check_records_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """As `check_output`, and refuse a suffix that would promise another format."""
    if Path(path).suffix.lower() in _NOT_WRITTEN:
        raise InputError(f"Cannot write {path}: use the suffix .jsonl, .csv or .tsv.")
    check_output(path, inputs)


def _records(comparison: "Comparison") -> Iterator[dict[str, Any]]:
    tally = comparison.tally
    matrices = {
        f"{column.key}_score" if column.key in _KEYS else column.key: column.segment_scores()
        for column in tally.columns
    }
    shared = {
        "id": comparison.corpus.ids() if comparison.corpus else None,
        "group": comparison.group_labels,
        "source": comparison.sources,
    }
    for batch in comparison.texts():
        span = slice(batch.start, batch.start + len(batch.references))
        scores = {key: matrix[span].tolist() for key, matrix in matrices.items()}
        for i, entry in enumerate(batch.references):
            for system, name in enumerate(tally.names):
                yield {
                    "system": name,
                    "segment": batch.start + i + 1,
                    **{key: values[batch.start + i] for key, values in shared.items() if values},
                    "hypothesis": batch.systems[system][i],
                    "references": list(entry) if is_several(entry) else [entry],
                    **{key: values[i][system] for key, values in scores.items()},
                    "format_version": FORMAT_VERSION,
                }


def write_segments(comparison: "Comparison", path: StrPath) -> None:
    write_records(_records(comparison), path, getattr(comparison.corpus, "paths", ()))


def write_records(
    records: Iterator[dict[str, Any]], path: StrPath, inputs: Iterable[StrPath] = ()
) -> None:
    """JSON Lines or, by the path's suffix, CSV or TSV, in which a list takes one cell."""
    check_records_output(path, inputs)
    separator = _SEPARATORS.get(Path(path).suffix.lower())
    if separator is None:
        with writing(path) as file:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        return
    first = next(records)
    rows = (
        ["\n".join(map(str, cell)) if isinstance(cell, list) else cell for cell in record.values()]
        for record in chain([first], records)
    )
    with writing(path, "utf-8-sig") as file:  # without the mark, Excel garbles Chinese
        write_csv(file, chain([first], rows), separator)
