"""Perplexity from token log-probabilities that are already known."""

import math
from array import array
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

from wenheng.core.errors import InputError, SegmentError
from wenheng.score.columns import as_column
from wenheng.score.options import choose
from wenheng.score.perplexity.measures import TOKENS, WIDTH, tally_rows, text_row
from wenheng.score.perplexity.result import Perplexities
from wenheng.score.perplexity.texts import as_texts
from wenheng.score.tally import Tally

SCALES = ("ln", "log2", "log10", "probability")
_NATS = {"ln": 1.0, "log2": math.log(2), "log10": math.log(10)}
# Below this a probability is 0 as a double. APIs write -9999 for "not among the top tokens".
_LOWEST = -709.0
# Rounding in half precision can lift a sure token's log-probability just above 0.
_HIGHEST = 1e-4


def _nats(value: Any, scale: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or value != value:
        raise SegmentError(f"{'null' if value is None else repr(value)[:40]} is not a number")
    number = float(value)
    if scale != "probability":
        logarithm = number * _NATS[scale]
        advice = "if these are probabilities, set scale to probability"
    else:
        logarithm = math.log(number) if number > 0 else math.inf if number else -math.inf
        advice = "if these are logarithms, set scale to ln, log2 or log10"
    if logarithm > _HIGHEST:
        kind = "probability" if scale == "probability" else "log-probability"
        raise SegmentError(f"{number:g} cannot be a {kind}; {advice}")
    if logarithm < _LOWEST:
        raise SegmentError(f"{number:g} stands for a probability of 0, so perplexity is infinite")
    return -logarithm


def _unpack(entry: Any) -> tuple[list[Any], Any]:
    """The values of a list, or of an OpenAI `logprobs` object; and its first token, if given."""
    first = None
    if isinstance(entry, Mapping) and "token_logprobs" in entry:
        entry, tokens = entry["token_logprobs"], entry.get("tokens")
        first = tokens[0] if isinstance(tokens, list) and tokens else None
    elif isinstance(entry, Mapping) and "content" in entry:
        entry = entry["content"]
    if isinstance(entry, str | bytes | Mapping) or not hasattr(entry, "__iter__"):
        raise SegmentError(f"{entry!r:.40} is not a list with a number for each token")
    values = as_column(entry, "log-probabilities")
    return [v.get("logprob", v) if isinstance(v, Mapping) else v for v in values], first


def _row(entry: Any, text: str | None, scale: str) -> tuple[list[float], bool]:
    """The row, and whether the text that was scored is known."""
    values, first = _unpack(entry)
    unscored = ""
    if values and values[0] is None:  # an echoed prompt: nothing came before its first token
        values = values[1:]
        if not isinstance(first, str):
            text = None
        elif text and text.startswith(first):
            unscored = first
    nats = math.fsum(_nats(value, scale) for value in values)
    return text_row(nats, len(values), text or "", unscored), bool(text) or not values


def tally_logprobs(
    entries: Iterable[tuple[Any, str | None]], scale: str, name: str, place: Callable[[int], str]
) -> Tally:
    """From each text's values and, where known, the text itself."""
    scale = choose("scale", scale, SCALES)
    rows = array("d")
    has_texts = True
    try:
        for entry, text in entries:
            row, has_text = _row(entry, text, scale)
            rows.extend(row)
            has_texts &= has_text
    except SegmentError as error:
        error.place = place(len(rows) // WIDTH)
        raise
    if not any(rows[TOKENS::WIDTH]):
        raise InputError(f"Nothing to score in {name}: it has no token's probability.")
    return tally_rows(name, rows, f"given={scale}", has_texts=has_texts)


def perplexity_from_logprobs(
    logprobs: Any, texts: Any = None, *, scale: str = "ln", ci: bool = False
) -> Perplexities:
    """`logprobs` has a list of values for each text, or is one text's list.

    `scale` is ln, log2, log10 or probability. With `texts` there are bits per byte and character.
    """
    entries = [logprobs] if isinstance(logprobs, Mapping) else as_column(logprobs, "logprobs")
    last = entries[-1] if entries else None
    if isinstance(last, Real) or (isinstance(last, Mapping) and "logprob" in last):
        entries = [entries]
    known = [None] * len(entries) if texts is None else as_texts(texts)
    if len(known) != len(entries):
        raise InputError(f"There are {len(known)} texts but {len(entries)} lists of logprobs.")
    pairs = zip(entries, known, strict=True)
    return Perplexities(tally_logprobs(pairs, scale, "logprobs", "logprobs[{}]".format), ci)
