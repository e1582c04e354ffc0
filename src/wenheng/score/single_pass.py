"""Parse files once, not twice: presume the references' script, and check it while counting."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from wenheng.core.scripts import Census, Script
from wenheng.score.corpus import Batch, Corpus, ReferenceList

Result = TypeVar("Result")


class _OtherScriptError(Exception):
    """The references read so far do not bear out the first of them."""


class _Presumed(Corpus):
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.names = corpus.names
        self.is_presumed = False  # only if a metric asks: chrF never does

    @cached_property
    def script(self) -> Script:
        self.is_presumed = True
        return ReferenceList(next(self.reference_batches())).script

    def reference_batches(self) -> Iterator[list[Any]]:
        return self.corpus.reference_batches()

    def batches(self) -> Iterator[Batch]:
        census = Census()
        for batch in self.corpus.batches():
            if self.is_presumed:
                census.update(batch.references)
                if census.script() is not self.script:
                    raise _OtherScriptError
            yield batch

    def place(self, index: int) -> str:
        return self.corpus.place(index)


def in_one_pass(work: Callable[[Corpus], Result], corpus: Corpus) -> Result:
    """The result of `work(corpus)`. Work on a corpus that changes script is started again."""
    try:
        return work(_Presumed(corpus))
    except _OtherScriptError:
        return work(corpus)
