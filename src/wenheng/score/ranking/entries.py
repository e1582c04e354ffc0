"""A run or a set of qrels, wherever it is kept, and the checks on its ids and values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral
from typing import Any

from wenheng.core.errors import InputError, SegmentError
from wenheng.score.kernels.postings import Postings, ScatteredError, fault, show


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

    def check(self, query: bytes, postings: Postings) -> None:  # noqa: B027
        """Refuse a query's entries, if only together they show a fault."""

    def gold(self) -> "Entries":
        """The qrels that a run of ranked answers carries with it."""
        raise InputError(
            f"{self.name} has no gold answers of its own. Name the relevance judgements: "
            "--qrels FILE, or qrels= in Python."
        )

    def by_query(self, convert: Callable[[bytes, Postings], Any]) -> dict[bytes, Any]:
        """Convert each query's entries. Only one query's are held, if they come together."""
        converted = {}

        def take(query: bytes, postings: Postings) -> None:
            self.check(query, postings)
            converted[query] = convert(query, postings)

        def read(grouped: bool) -> None:
            postings = Postings(take, grouped)
            self.feed(postings)
            postings.finish()

        try:
            try:
                read(grouped=True)
            except ScatteredError:
                read(grouped=False)
        except SegmentError as error:
            error.place = self.place(error.index)
            raise
        return converted


def as_id(value: Any, line: int) -> bytes:
    if isinstance(value, str):
        if value:
            return value.encode("utf-8", "surrogatepass")
    elif isinstance(value, Integral) and not isinstance(value, bool):
        return b"%d" % int(value)
    elif not (value is None or str(value) in ("nan", "<NA>")):
        raise fault(line, f"the id {str(value)[:80]} is neither a string nor an integer")
    raise fault(line, "an id is missing")


def as_number(value: Any, name: str, line: int) -> float:
    try:
        number = float(value.replace("_", "?") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if number != number:
        raise fault(line, f"the {name} {repr(value)[:80]} is not a number")
    return number


def add_documents(postings: Postings, query: bytes, entry: Any, is_run: bool, line: int) -> None:
    """Add a query's entry: a dict of scores or grades, a ranked list, or the relevant ones."""
    postings.select(query)
    value_name = "score" if is_run else "grade"

    def add(document: Any, value: Any) -> None:
        postings.add(as_id(document, line), as_number(value, value_name, line), line)

    entry = entry.tolist() if hasattr(entry, "tolist") else entry
    try:
        if isinstance(entry, Mapping):
            postings.add_scores(entry if type(entry) is dict else dict(entry), add, line)
        elif is_run:
            _add_ranked(entry, add, line)
        else:
            is_one = isinstance(entry, str) or not isinstance(entry, Iterable)
            for document in dict.fromkeys(as_id(d, line) for d in ([entry] if is_one else entry)):
                postings.add(document, 1, line)
    except SegmentError as error:
        raise fault(line, f"for query {show(query)}, {error.args[0]}") from None


def _add_ranked(entry: Any, add: Callable[[Any, Any], None], line: int) -> None:
    if isinstance(entry, str | bytes | Set) or not isinstance(entry, Iterable):
        raise fault(line, f"{repr(entry)[:80]} is neither a ranked list nor a dict of scores")
    for rank, item in enumerate(entry):
        if isinstance(item, list | tuple) and len(item) == 2:
            add(*item)
        else:
            add(item, -rank)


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
