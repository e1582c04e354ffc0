"""A Ray Dataset as a corpus."""

from collections.abc import Iterator, Sequence
from typing import Any

from wenheng.core.errors import InputError, suggest
from wenheng.core.tables.table import plain
from wenheng.integrations.answers import as_digits
from wenheng.score.corpus import MOST_BATCH_SEGMENTS, Batch, Corpus, ListCorpus
from wenheng.score.fields import HYPOTHESIS, REFERENCE, Role
from wenheng.score.files import several


def in_order(dataset: Any) -> Any:
    """A copy whose rows come in order and without progress bars. The original is unchanged."""
    dataset = type(dataset).copy(dataset, _deep_copy=True)
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    return dataset


def table_corpus(table: Any, names: list[str], ref_field: str) -> ListCorpus:
    from pyarrow import types

    # Beside hypotheses that are lists, integers are token ids.
    has_tokens = types.is_nested(table[names[0]].type)

    def column(name: str) -> Any:
        is_kept = has_tokens or table[name].type in ("string", "large_string")
        return table[name] if is_kept else list(map(as_digits, table[name].to_pylist()))

    return ListCorpus({name: column(name) for name in names}, column(ref_field))


def _column(columns: list[str], asked: str | None, role: Role) -> str:
    if asked is not None:
        if asked not in columns:
            raise InputError(f"The dataset has no column {asked!r}. {suggest(asked, columns)}")
        return asked
    usual = [name for name in columns if plain(name) in role.usual]
    if len(usual) != 1:
        raise InputError(
            f"Cannot tell which column of the dataset holds the {role.noun}. Name it with "
            f"{role.option.strip('-').replace('-', '_')}. Columns: {', '.join(columns)}."
        )
    return usual[0]


class DatasetCorpus(Corpus):
    """Each of `hyp_field`'s columns is a system. A reference is a string or a list of them."""

    def __init__(
        self,
        dataset: Any,
        hyp_field: str | Sequence[str] | None = None,
        ref_field: str | None = None,
    ) -> None:
        # It is read twice, and the steps that make it may be a model that samples.
        self.dataset = in_order(in_order(dataset).materialize())
        if not self.dataset.count():
            raise InputError("There is nothing to score: the dataset has no rows.")
        columns = self.dataset.columns()
        self.names = [_column(columns, name, HYPOTHESIS) for name in several(hyp_field) or [None]]
        self.ref_field = _column(columns, ref_field, REFERENCE)

    def _tables(self) -> Any:
        return self.dataset.iter_batches(batch_size=MOST_BATCH_SEGMENTS, batch_format="pyarrow")

    def reference_batches(self) -> Iterator[list[Any]]:
        return (table_corpus(table, self.names, self.ref_field).entries for table in self._tables())

    def batches(self) -> Iterator[Batch]:
        start = 0
        for table in self._tables():
            for batch in table_corpus(table, self.names, self.ref_field).batches():
                yield batch._replace(start=start + batch.start)
            start += len(table)

    def place(self, index: int) -> str:
        return f"The dataset's row at index {index}"
