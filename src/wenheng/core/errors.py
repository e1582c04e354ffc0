"""Errors whose message is meant for the user: what is wrong, where, and what to do."""

from collections.abc import Iterable


class WenhengError(Exception):
    """The command line prints these without a traceback."""


class InputError(WenhengError, ValueError):
    """The data cannot be used as it is."""


class EmptyError(InputError):
    """A file has no records, which is a fault unless it is one shard of many."""


class SegmentError(InputError):
    """A fault in one segment. The code that knows where the segment came from says so."""

    index = 0
    place = ""

    def __str__(self) -> str:
        problem = str(self.args[0])
        return f"{self.place}: {problem}." if self.place else f"Cannot score this: {problem}."


class OptionError(WenhengError, ValueError):
    """A name or a setting is unknown, out of range or at odds with another."""


class MissingExtraError(WenhengError, ImportError):
    """An optional dependency is not installed."""


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, if one is near, and then all of them."""
    from difflib import get_close_matches

    by_folded = {choice.lower(): choice for choice in choices}
    folded = name.lower()
    near = get_close_matches(folded, by_folded, n=1, cutoff=0.7)
    near = near or [choice for choice in by_folded if len(folded) > 2 and folded in choice]
    near = near or get_close_matches(folded, by_folded, n=1, cutoff=0.5)
    guess = f"Did you mean {by_folded[near[0]]}? " if near else ""
    return f"{guess}Choices: {', '.join(by_folded.values())}."
