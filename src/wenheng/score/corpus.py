"""Aligned hypotheses and references, handed out in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.scripts import Census, Script, is_several
from wenheng.score.columns import as_column
from wenheng.score.kernels.think import has_think_tag

# Small enough to stay in the processor's cache, large enough that threads seldom wait for the GIL.
BATCH_CHARACTERS = 200_000
MOST_BATCH_SEGMENTS = 4096


class Batch(NamedTuple):
    start: int
    systems: list[list[Any]]  # for each system, one hypothesis a segment
    references: list[Any]  # for each segment, a reference or a list of them
    weights: list[Any] | None = None

    def split(self, size: int) -> "Iterator[Batch]":
        """The same segments, at most `size` to a batch."""
        for at in range(0, len(self.references), size):
            span = slice(at, at + size)
            systems = [texts[span] for texts in self.systems]
            weights = None if self.weights is None else self.weights[span]
            yield Batch(self.start + at, systems, self.references[span], weights)


class References(ABC):
    """All that a metric may look at to settle its automatic options. Never a hypothesis."""

    @abstractmethod
    def reference_batches(self) -> Iterator[list[Any]]:
        """Every segment's entry, in order. May be called more than once."""

    @cached_property
    def script(self) -> Script:
        census = Census()
        for entries in self.reference_batches():
            census.update(entries)
        return census.script()

    @cached_property
    def has_think_tags(self) -> bool:
        return any(
            has_think_tag(text)
            for entries in self.reference_batches()
            for entry in entries
            for text in (entry if is_several(entry) else [entry])
        )


class ReferenceList(References):
    def __init__(self, entries: list[Any]) -> None:
        self.entries = entries

    def reference_batches(self) -> Iterator[list[Any]]:
        yield self.entries


class Corpus(References):
    names: list[str]

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """Every segment, in order. May be called more than once."""

    @abstractmethod
    def place(self, index: int) -> str:
        """Where a segment is, in the user's terms."""

    def ids(self) -> list[str] | None:
        """The segments' own ids, if they have any."""
        return None


def batch_size(columns: list[list[Any]]) -> int:
    """How many segments make a batch, judged from a sample of each column."""
    characters = 1.0
    for column in columns:
        sample = column[:: len(column) // 16 + 1]
        characters += sum(map(_size, sample)) / len(sample)
    return int(min(BATCH_CHARACTERS / characters + 1, MOST_BATCH_SEGMENTS))


def _size(entry: Any) -> int:
    if isinstance(entry, list | tuple):
        return sum(len(text) if isinstance(text, str | list) else 1 for text in entry)
    return len(entry) if isinstance(entry, str) else 1


class ListCorpus(ReferenceList, Corpus):
    def __init__(self, systems: Mapping[str, Any], references: Any, weights: Any = None) -> None:
        if not isinstance(systems, Mapping) or not systems:
            raise InputError("systems must be a dict from each system's name to its hypotheses.")
        self.names = list(systems)
        self.systems = [as_column(texts, name) for name, texts in systems.items()]
        super().__init__(as_column(references, "references"))
        self.weights = None if weights is None else as_column(weights, "ref_weights")
        columns = list(zip(self.names, self.systems, strict=True))
        if self.weights is not None:
            columns.append(("ref_weights", self.weights))
        for name, column in columns:
            if len(column) != len(self.entries):
                raise InputError(
                    f"{name} has {len(column)} entries but references has {len(self.entries)}. "
                    "Each needs one entry a segment; a segment's several references go in one list."
                )
        if not self.entries:
            raise InputError("There is nothing to score: the lists are empty.")

    def batches(self) -> Iterator[Batch]:
        whole = Batch(0, self.systems, self.entries, self.weights)
        return whole.split(batch_size([*self.systems, self.entries]))

    def place(self, index: int) -> str:
        return f"The segment at index {index}"
