"""A corpus that streams from users' files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wenheng.core.errors import InputError
from wenheng.core.files import read_lines
from wenheng.score.corpus import Batch, Corpus


def _in_step(paths: Sequence[str]) -> Iterator[list[list[str]]]:
    """Blocks of equally many lines from each file."""
    readers = [read_lines(Path(path)) for path in paths]
    held: list[list[str]] = [[] for _ in paths]
    done = 0
    while True:
        held = [lines or next(reader, []) for lines, reader in zip(held, readers, strict=True)]
        size = min(map(len, held))
        if size == 0:
            break
        yield [lines[:size] for lines in held]
        held = [lines[size:] for lines in held]
        done += size
    counts = [done + len(h) + sum(map(len, r)) for h, r in zip(held, readers, strict=True)]
    for path, count in zip(paths, counts, strict=True):
        if count != counts[-1]:
            raise InputError(
                f"{path} has {count} lines but {paths[-1]} has {counts[-1]}. "
                "Each line must be one segment."
            )


def _entries(columns: list[list[str]]) -> list[Any]:
    return columns[0] if len(columns) == 1 else list(map(list, zip(*columns, strict=True)))


class FileCorpus(Corpus):
    def __init__(self, hypotheses: Sequence[str], references: Sequence[str]) -> None:
        if not references:
            raise InputError("Name the references with -r FILE.")
        self.names = list(hypotheses)
        self.references = list(references)

    def reference_batches(self) -> Iterator[list[Any]]:
        return map(_entries, _in_step(self.references))

    def batches(self) -> Iterator[Batch]:
        start, systems = 0, len(self.names)
        for columns in _in_step(self.names + self.references):
            yield Batch(start, columns[:systems], _entries(columns[systems:]))
            start += len(columns[0])

    def place(self, index: int) -> str:
        return f"{', '.join(self.names)}, line {index + 1}"
