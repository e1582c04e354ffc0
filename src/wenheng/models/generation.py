"""What is asked of a model that writes, what comes back, and the protocol between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import NamedTuple, Protocol, runtime_checkable


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True)
class Tokens:
    """`prompt` counts all that a model was given, and `cached` the part it did not compute."""

    prompt: int = 0
    cached: int = 0
    generated: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(
            self.prompt + other.prompt, self.cached + other.cached, self.generated + other.generated
        )


@dataclass(frozen=True)
class Trace:
    """A text with each token's start in it and its probability, if the model gave those.

    The tokens that make up one character share a start. Only a local model gives `ids`.
    """

    text: str = ""
    starts: tuple[int, ...] = ()
    probabilities: tuple[float, ...] = ()
    ids: tuple[int, ...] = ()

    def __add__(self, other: "Trace") -> "Trace":
        return Trace(
            self.text + other.text,
            self.starts + tuple(len(self.text) + start for start in other.starts),
            self.probabilities + other.probabilities,
            self.ids + other.ids,
        )

    def tokens(self, start: int, end: int) -> slice:
        """The tokens that write any of text[start:end]."""
        first = bisect_right(self.starts, start)
        first = first and bisect_left(self.starts, self.starts[first - 1])
        return slice(first, bisect_left(self.starts, end))

    def before(self, position: int) -> "Trace":
        """The whole tokens that come before the character at this position."""
        count = self.tokens(position, position).start
        text = self.text[: min([*self.starts[count : count + 1], position])]
        return Trace(text, self.starts[:count], self.probabilities[:count], self.ids[:count])


@dataclass(frozen=True)
class Request:
    """Equal requests may be given the same reply. The last two fields do not change its text."""

    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0
    stop: tuple[str, ...] = ()
    prefix: Trace = Trace()  # the start of the reply, which the model continues
    needs_probabilities: bool = field(default=False, compare=False)
    is_resumable: bool = field(default=False, compare=False)  # a prefix may be cut from the reply


@dataclass(frozen=True)
class Generation:
    trace: Trace  # what follows the prefix
    is_complete: bool  # the model ended it, not a limit
    tokens: Tokens
    # A back end may reuse its work on this reply for as long as this object lives.
    memory: object = field(default=None, compare=False, repr=False)


@runtime_checkable
class Backend(Protocol):
    name: str
    facts: dict[str, str]  # what its replies depend on, apart from the requests
    concurrency: int  # how many requests keep it busy
    continues: bool  # whether it is known to take a request's prefix

    def generate(self, requests: Sequence[Request], cancelled: Event) -> list[Generation]:
        """Blocks, and may be called from many threads. Gives up soon after `cancelled` is set.

        Raises RequestError if other requests may yet succeed, and otherwise ModelError.
        """
