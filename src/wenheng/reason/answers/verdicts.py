"""Yes and no."""

import re

from wenheng.reason.answers.answer import Answer
from wenheng.reason.sentences import sentences

_VERDICT = re.compile(
    r"(?i)(?P<no>no\b|not$|false\b|否定?|不[是对對能会會可正]?[以确確]?|没有|沒有|[错錯][误誤]?)"
    r"|yes\b|true\b|是|[对對能会會有]|可以|正[确確]|肯定"
)
_POLAR = re.compile(
    r"(?i)(?:^|, )(?:is|are|was|were|do|does|did|can|could|would|will|should|has|have|had)"
    r"(?:n't)? (?!you (?:tell|help|find|calc|solve|work|comp|know)).*\?$"
    r"|是否|能否|[吗嗎]\W*$"
)
_OPEN = re.compile(
    r"(?i)\bhow\b|(?:^|, )(?:\w+ )?(?:what|which)\b|多少|多[大长長远遠高重久]|[几幾](?!乎)"
)


def is_polar(question: str) -> bool:
    """Whether it asks for yes or no."""
    asked = sentences(question[-500:])[-2:]
    if re.search("(?i)yes or no|true or false", question):
        return True
    return any(map(_POLAR.search, asked)) and not _OPEN.search(asked[-1])


def opening_verdict(text: str, is_alone: bool) -> Answer | None:
    """For plain text. If it must stand alone, "No one knows" is none."""
    found = _VERDICT.match(text.rstrip("."))
    if not found or (is_alone and not re.match(r"的?(?:\s*[^\w\s]|$)", text[found.end() :])):
        return None
    return Answer.exactly("no" if found["no"] else "yes", "verdict")


def echoed_verdict(text: str) -> Answer | None:
    """Chinese answers by repeating the verb: 9不是质数."""
    if re.search("不[是能会會可]|[没沒]有", text):
        return Answer.exactly("no", "verdict")
    return Answer.exactly("yes", "verdict") if re.search("是|可以|能[够夠]", text) else None
