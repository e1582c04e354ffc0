"""Where a solution states its answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wenheng.reason.sentences import sentences

_NOT_STATING = "".join(
    rf"(?<!{words} )"
    for words in ("this", "verify the", "check the", "confirm the", "find the", "get the")
)
_MARKER = re.compile(
    rf"(?i:\b(?:{_NOT_STATING}answer(?: to (?:the|this|your) (?:question|problem))?"
    r"|(?:correct|right|best) (?:option|choice))\**"
    r"(?:\s{1,9}(?:is|would be|should be|will be)\b\**\s*:?|\s{0,9}[:：=]))"
    r"|(?im:^[^\w\n]{0,12}(?:final answer|answer|最[终終]答案|答案)[* ]*$)"
    r"|<answer>|【答案】"
    r"|(?m:^ {0,9}####(?= *[-$¥]?[\d,.]*\d\s*$))"
    r"|(?<![检檢][查验驗])(?<![验驗][证證])(?:答案|正[确確]的?[选選][项項])\**(?:就|[应應][该該]?)?"
    r"(?:(?:是(?!否[^\W定])|[为為选選])\**\s*[:：]?|\s{0,9}[:：])"
    r"|(?<!不)[故应應][选選](?![择擇用取])"
    r"|(?P<sentence>(?<![解回作问問])答\**[:：])"
)
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
# What may come between a marker and its statement: a bullet, an item's number, an adverb.
_FILLER = re.compile(
    r"[*:： ]*?(?:\n\s*(?:\d\.|[-*•]) +(?=\S))|[*:：\s]*"
    r"(?i:(?:therefore|thus|then|clearly|(?:most )?likely|probably|definitely|simply),? )?"
)
# What a model writes when it copies the instruction instead of following it.
_PLACEHOLDER = re.compile(r"[\W_]*(?:[NX]|<[\w ]*>|\[[a-z ]*\])?[\W_]*")
LONGEST_STATEMENT = 500
_MOST_TRIED = 8


class Statement(NamedTuple):
    text: str
    is_sentence: bool = False  # as after 答：, which restates the question around the value


def has_marker(text: str) -> bool:
    return bool(_MARKER.search(text) or _BOX.search(text))


def _last_box(text: str) -> str | None:
    """The content of the last \\boxed{} that has any."""
    for box in reversed(list(_BOX.finditer(text))[-_MOST_TRIED:]):
        content, depth = text[box.end() : box.end() + LONGEST_STATEMENT], 1
        for brace in re.finditer(r"\\.|[{}]", content):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                if content := content[: brace.start()].strip():
                    return content
                break
    return None


def statements(text: str) -> Iterator[Statement]:
    """The last box alone or else, the last first, what follows "The answer is" and its like."""
    if box := _last_box(text):
        yield Statement(f"\\({box}\\)")
        return
    for marker in reversed(list(_MARKER.finditer(text))[-_MOST_TRIED:]):
        rest = text[marker.end() : marker.end() + LONGEST_STATEMENT].partition("</answer>")[0]
        statement = "".join(sentences(_FILLER.sub("", rest, count=1))[:1])
        if not _PLACEHOLDER.fullmatch(statement):
            yield Statement(statement, bool(marker["sentence"]))


def is_placeholder(sentence: str) -> bool:
    """Whether it is only marks, or announces an answer and gives none."""
    if has_marker(sentence):
        return next(statements(sentence), None) is None
    return not re.search(r"\w", sentence)
