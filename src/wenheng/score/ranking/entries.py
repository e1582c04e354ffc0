"""A run or a set of qrels, wherever it is kept, and the checks on its ids and values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

from wenheng.core.errors import InputError, SegmentError
from wenheng.score.kernels.postings import Postings, ScatteredError, as_id, as_number, fault, show
from wenheng.score.ranking import names


class Entries(ABC):
    """`is_run` says whether values are scores to sort by, or grades."""

    # Where queries have no ids, they are numbered from 1, and `feed` leaves their count here.
    numbered: int | None = None

    def __init__(self, name: str, is_run: bool) -> None:
        self.name = name
        self.is_run = is_run

    @abstractmethod
    def feed(self, postings: Postings) -> None:
        """Add every entry. May be called twice."""

    @abstractmethod
    def place(self, line: int) -> str:
        """Where an entry is, in the user's terms."""

    def doubt(self, query: bytes, postings: Postings) -> SegmentError | None:
        """A fault that a query's entries show only together. It stands if no more of them come."""
        return None

    def gold(self) -> "Entries":
        """The qrels that a run of ranked answers carries with it."""
        raise InputError(
            f"{self.name} has no gold answers of its own. Name the relevance judgements: "
            "--qrels FILE, or qrels= in Python."
        )

    def by_query(self, convert: Callable[[bytes, Postings], Any]) -> dict[bytes, Any]:
        """Convert each query's entries. Only one query's are held, if they come together."""
        converted = {}
        doubts: list[SegmentError] = []

        def take(query: bytes, postings: Postings) -> None:
            if not doubts and (doubt := self.doubt(query, postings)):
                doubts.append(doubt)
            converted[query] = convert(query, postings)

        def read(grouped: bool) -> None:
            doubts.clear()
            postings = Postings(take, grouped)
            self.feed(postings)
            postings.finish()
            if doubts:
                raise doubts[0]

        try:
            try:
                read(grouped=True)
            except ScatteredError:
                read(grouped=False)
        except SegmentError as error:
            error.place = self.place(error.index)
            raise
        return converted


def add_documents(postings: Postings, query: bytes, entry: Any, is_run: bool, line: int) -> None:
    """Add a query's entry: a dict of scores or grades, a ranked list, or the relevant ones."""
    postings.select(query)
    entry = entry.tolist() if hasattr(entry, "tolist") else entry
    try:
        if isinstance(entry, Mapping):
            documents, values = entry.keys(), entry.values()
        else:
            documents, values = _ranked(entry, line) if is_run else _relevant(entry, line)
        postings.add_all(documents, values, "score" if is_run else "grade", line)
    except SegmentError as error:
        raise fault(line, f"for query {show(query)}, {error.args[0]}") from None


def _ranked(entry: Any, line: int) -> tuple[Any, Any]:
    if isinstance(entry, str | bytes | Set) or not isinstance(entry, Iterable):
        shown = repr(entry)[:80]
        raise fault(line, f"{shown} is neither a ranked list nor a dict of scores")
    items = list(entry)
    return _with_values(items, True, line) or (items, range(0, -len(items), -1))


def _relevant(entry: Any, line: int) -> tuple[Any, Any]:
    items = (
        [entry]
        if isinstance(entry, str | bytes) or not isinstance(entry, Iterable)
        else list(entry)
    )
    if graded := _with_values(items, False, line):
        return graded
    # Gold answers are often repeated, once for each person who gave them.
    distinct = {as_id(item, line): item for item in items}
    return distinct.values(), [1] * len(distinct)


def _with_values(items: list[Any], is_run: bool, line: int) -> tuple[Any, Any] | None:
    """The documents and values of pairs or objects. Objects without values become their ids."""
    if not items or not isinstance(items[0], list | tuple | Mapping):
        return None
    if all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
        return [item[0] for item in items], [item[1] for item in items]
    if all(isinstance(item, Mapping) for item in items):
        keys = list(map(str, items[0]))
        if document := names.first_named(keys, names.ITEM):
            value, name = names.value_field(keys, is_run)
            values = [as_number(item.get(value), name, line) for item in items] if value else None
            for key in () if value or is_run else set(keys) - {document}:
                if {str(item.get(key)) for item in items} in ({"0", "1"}, {"False", "True"}):
                    raise fault(line, f'if "{key}" says what is relevant, call it "relevance"')
            items[:] = [item.get(document) for item in items]
            return (items, values) if values else None
    raise fault(
        line,
        f"cannot read the list that starts with {repr(items[0])[:80]}. Its items must be all ids, "
        "all pairs of an id and a number, or all objects with a docid, id, answer or text",
    )


class Keyed(Entries):
    """A dict from each query to its documents."""

    def __init__(self, queries: Mapping[Any, Any], name: str, is_run: bool) -> None:
        super().__init__(name, is_run)
        self.queries = queries

    def place(self, line: int) -> str:
        return self.name

    def feed(self, postings: Postings) -> None:
        ids = set()
        for key, entry in self.queries.items():
            query = as_id(key, 0)
            if query in ids:
                raise fault(0, f"query {show(query)} is listed twice, as a string and an integer")
            ids.add(query)
            add_documents(postings, query, entry, self.is_run, 0)
