"""A corpus in many files: each system, and each reference, is a folder of shards."""

import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from wenheng.core.errors import EmptyError, InputError
from wenheng.core.files import Source, StrPath
from wenheng.core.tables.formats import open_table
from wenheng.score.corpus import Batch
from wenheng.score.files import FileCorpus, several

LARGEST_EMPTY_SHARD = 100_000  # bytes; larger files are not opened to see
_NOT_A_FIELD = "The file {} cannot go with folders of shards. Name a field of the shards."


def _natural(path: Path) -> list[Any]:
    """The words and numbers of a name. As a key, it sorts part-2 before part-10."""
    runs = re.findall(r"(\d+)|([^\W\d_]+)", str(path))
    return [(word, int(digits or 0)) for digits, word in runs]


def list_shards(folder: str) -> list[Path]:
    """The folder's files, below it too, less those that Spark and others mark as not data."""
    root = Path(folder)
    if not root.is_dir():
        problem = "is a file" if root.exists() else "does not exist"
        raise InputError(f"{folder} {problem}. With shards, every input must be a folder.")
    found = (path.relative_to(root) for path in root.rglob("*") if not path.is_dir())
    shards = [root / path for path in found if not any(part[0] in "._" for part in path.parts)]
    if not shards:
        raise InputError(f"{folder} has no files.")
    shards = sorted(sorted(shards), key=_natural)
    for shard in shards:  # a log or a README must not be scored; train.00 and train.01 are alike
        if re.sub(r"\d", "", shard.suffix.lower()) != re.sub(r"\d", "", shards[0].suffix.lower()):
            raise InputError(
                f"{shards[0]} and {shard} are different kinds of file. Keep only the shards."
            )
    return shards


def _marks(shards: list[Path]) -> list[list[Any]]:
    """What tells each shard from the others of its folder: 7 in gpt4-007.txt."""
    names = [_natural(shard) for shard in shards]
    shared = [len(set(runs)) == 1 for runs in zip_longest(*names)]
    return [[run for run, same in zip(name, shared, strict=False) if not same] for name in names]


def _paired(folders: list[str]) -> list[list[Path]]:
    """For each shard, its file in every folder."""
    listed = [list_shards(folder) for folder in folders]
    for folder, shards in zip(folders, listed, strict=True):
        if len(shards) != len(listed[0]):
            raise InputError(
                f"{folder} has {len(shards)} shards but {folders[0]} has {len(listed[0])}."
            )
        for i, (mark, wanted) in enumerate(zip(_marks(shards), _marks(listed[0]), strict=True)):
            if mark != wanted:
                raise InputError(
                    f"{shards[i]} would pair with {listed[0][i]}. "
                    "Give the shards of every folder the same numbers or names."
                )
    return [list(row) for row in zip(*listed, strict=True)]


def _is_empty(path: Path, encoding: str) -> bool:
    """A job with more workers than rows leaves files with no bytes, or only a header or schema."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if size > LARGEST_EMPTY_SHARD:
        return False
    try:
        table = open_table(Source(path.absolute(), encoding))
        table.first_cells(table.fields[0] if table.fields else "")
    except InputError as error:  # any other fault is reported when the shard's turn comes
        return isinstance(error, EmptyError)
    return False


def _open_shard(systems: int, options: dict[str, Any], files: list[str]) -> FileCorpus:
    return FileCorpus(files[:systems], files[systems:], **options)


class ShardCorpus(FileCorpus):
    """As `FileCorpus`, with a folder for each file. Shards pair up in the order of their names."""

    def __init__(self, hypotheses: Any, references: Any = (), **options: Any) -> None:
        folders = list(map(os.fspath, several(hypotheses)))
        if not folders:
            raise InputError("No folder of hypotheses was given.")
        self._folders = [*folders, *map(os.fspath, several(references))]
        paired = _paired(self._folders)
        encoding = options.get("encoding", "utf-8")
        paired = [row for row in paired if not all(_is_empty(path, encoding) for path in row)]
        if not paired:
            raise InputError(f"The files of {folders[0]} are all empty.")
        # Absolute, because a worker on a cluster runs in another folder.
        self.shards = [[str(path.absolute()) for path in row] for row in paired]
        self.open = partial(_open_shard, len(folders), options)
        # The first shard speaks for all on which systems and fields there are.
        super().__init__(self.shards[0][: len(folders)], self.shards[0][len(folders) :], **options)
        for weights in several(options.get("ref_weights")):
            self._check_field(weights)
        folder_of = dict(zip(self.shards[0], folders, strict=False))
        self.names = [
            next(f + name.removeprefix(p) for p, f in folder_of.items() if name.startswith(p))
            for name in self.names
        ]

    @property
    def paths(self) -> list[str]:
        return [*super().paths, *chain(*self.shards[1:]), *self._folders]

    def repeats_references(self) -> bool:
        """Whether the first two shards start alike, as the files of two systems would."""
        starts = [next(corpus.reference_batches())[:10] for corpus in islice(self._corpora(), 2)]
        return starts[:1] == starts[1:]

    def _corpora(self) -> Iterator[FileCorpus]:
        return map(self.open, self.shards)

    def reference_batches(self) -> Iterator[list[Any]]:
        for corpus in self._corpora():
            yield from corpus.reference_batches()

    def batches(self) -> Iterator[Batch]:
        start = 0
        for corpus in self._corpora():
            for batch in corpus.batches():
                yield batch._replace(start=start)
                start += len(batch.references)

    def place(self, index: int) -> str:
        for corpus in self._corpora():
            segments = sum(map(len, corpus.reference_batches()))
            if index < segments:
                break
            index -= segments
        return corpus.place(index)

    def ids(self) -> list[str] | None:
        parts = [corpus.ids() for corpus in self._corpora()]
        return None if None in parts else [id_ for part in parts for id_ in part or ()]

    def shared_column(self, name_or_path: StrPath) -> list[str]:
        self._check_field(name_or_path)
        return [text for corpus in self._corpora() for text in corpus.shared_column(name_or_path)]

    def system_numbers(self, field: str) -> list[list[float | None]]:
        parts = [corpus.system_numbers(field) for corpus in self._corpora()]
        return [list(chain(*system)) for system in zip(*parts, strict=True)]

    def file_numbers(self, path: StrPath, system: int, name: str = "score") -> list[float | None]:
        self._check_field(path)
        return [n for corpus in self._corpora() for n in corpus.file_numbers(path, system, name)]

    def _check_field(self, name: Any) -> None:
        """Read as a file, it would give every shard the same values."""
        is_file = isinstance(name, str | os.PathLike) and os.path.isfile(Source(name).path)
        if is_file and not any(table.find(os.fspath(name)) for table in self._tables):
            raise InputError(_NOT_A_FIELD.format(name))
