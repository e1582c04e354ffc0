"""Split a solution into steps: by its own numbering if it has one, and otherwise by sentence."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from wenheng.reason.answers.statements import has_marker
from wenheng.reason.sentences import BLOCK, sentence_starts

_COUNT = r"\s*[\d一二三四五六七八九十]{1,3}\s*"
_LABEL = re.compile(
    r"\s*(?P<tag></?think>\s*)?(?:[#*>\- ]{0,8}(?:"
    rf"(?P<named>(?i:step) ?\d{{1,3}}(?=\*\*|\s*[:：)\-–—\n]|\.(?!\d))"
    rf"|(?:步[骤驟]{_COUNT}|第{_COUNT}步)(?![的中里裡得所\d]))"
    r"\**\s*[:：.、，,)\-–—]?"
    r"|(?P<listed>\d{1,2}(?:[.)](?=\s|\*|[\u3400-\u9fff])|[、）])|[(（]\d{1,2}[)）]|[①-⑳])"
    r")\**\s*)?"
)
_OPENER = re.compile(r"(?i)step[- ]by[- ]step|一步一步|逐步")
_WORD = re.compile(r"[A-Za-z]+|\d+|[^\W\d_]")
_BLOCK_END = re.compile(r"(?:\$\$|\\\]|\\end\{[\w*]+\})\s*\Z")
_FEWEST_WORDS = 3


class Span(NamedTuple):
    """A step is text[start:next start]. Without its label and white space, text[body:end]."""

    start: int
    body: int
    end: int


def _leads_on(text: str) -> bool:
    """A heading, an introduction or a word like "Okay." is no step by itself."""
    text = text.strip()
    is_heading = text.startswith("#") and "\n" not in text and not has_marker(text)
    is_short = len(_WORD.findall(text[:200])) < _FEWEST_WORDS and not (
        "=" in text or has_marker(text)
    )
    return is_heading or is_short or text.rstrip("*").endswith((":", "：", ",", "，"))


def _span(text: str, start: int, stop: int) -> Span:
    end = start + len(text[start:stop].rstrip())
    label = _LABEL.match(text, start, stop)
    return Span(start, min(label.end(), end) if label else start, end)


def without_label(step: str) -> str:
    return step[_span(step, 0, len(step)).body :]


def _are_past_the_names(labels: list[re.Match[str]]) -> list[bool]:
    """For each label, whether no "Step 3:" comes later within the same side of a think tag."""
    past = [True]
    for label in reversed(labels):
        past.append(bool(label["tag"]) or (past[-1] and not label["named"]))
    return past[:0:-1]


def find_steps(text: str) -> list[Span]:
    if not text.strip():
        return []
    places = [0, *sentence_starts(text)]
    starts = [0]
    body = 0
    numbering = None  # "named" within "Step 2: ...", and "listed" within "2. ..."
    labels = [label for place in places if (label := _LABEL.match(text, place))]  # may be empty
    for place, stop, label, is_last in zip(
        places, [*places[1:], len(text)], labels, _are_past_the_names(labels), strict=True
    ):
        if place < body:
            continue
        so_far = text[max(body, place - 200) : place]
        if numbering == "named" and is_last and so_far.endswith("\n\n"):
            numbering = None
        _, newline, indent = text[max(place - 16, 0) : place].rpartition("\n")
        starts_line = not place or bool(newline and not indent.strip()) or bool(label["tag"])
        is_nested = starts_line and (bool(indent) or text.startswith(("- ", "* "), place))
        is_listed = label["listed"] and (starts_line or numbering) and not (numbering and is_nested)
        if label["named"] or label["tag"] or (is_listed and numbering != "named"):
            numbering = "named" if label["named"] else "listed" if is_listed else None
            is_new = True
        elif text.startswith("=", place):
            is_new = False
        elif BLOCK.match(text, place):  # it belongs to the words before it, if there are any
            is_new = not numbering and bool(_BLOCK_END.search(so_far))
        elif has_marker(text[place:stop]):
            is_new = not _leads_on(so_far)
        elif numbering == "named" or (numbering and (is_nested or not starts_line)):
            is_new = False
        elif is_new := not _leads_on(so_far):
            numbering = None
        if is_new and place > body:
            starts.append(place)
        if is_new or not place:
            body = label.end() if numbering or label["tag"] or not place else place
    return [_span(text, *ends) for ends in zip(starts, [*starts[1:], len(text)], strict=True)]


def join_steps(steps: Sequence[str]) -> tuple[str, list[Span]]:
    """A solution whose author has already divided it, with a step a line."""
    text = "\n".join(steps)
    starts = list(accumulate((len(step) + 1 for step in steps), initial=0))
    return text, [_span(text, *ends) for ends in pairwise(starts)]


def is_reasoning(step: str) -> bool:
    """Not so a step that only announces the work, or only repeats its result."""
    if "=" in step:
        return True
    if _OPENER.search(step) and not re.search(r"\d", step):
        return False
    return not (has_marker(step) and len(step) < 100)
