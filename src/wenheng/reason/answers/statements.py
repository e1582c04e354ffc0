"""Where a solution states its answer."""

import re

_MARKER = re.compile(
    r"(?i:\b(?:answer(?: to (?:the|this|your) (?:question|problem))?"
    r"|(?:correct|right|best) (?:option|choice))\**"
    r"(?:\s+(?:is|would be|should be|will be)\b\**\s*:?|\s*[:：=]))"
    r"|(?im:^[#* ]*final answer[* ]*$)"
    r"|<answer>"
    r"|(?m:^ *####(?= *[-$¥]?[\d,.]*\d\s*$))"
    r"|答案\**(?:就|应该|應該|应|應)?(?:[是为為选選]\**\s*[:：]?|\s*[:：])|答\**[:：]|[故应應][选選]"
)
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
# What a model writes when it copies the instruction instead of following it.
_PLACEHOLDER = re.compile(r"[\W_]*(?:[NX]|<[\w ]*>|\[[a-z ]*\])?[\W_]*")
LONGEST_STATEMENT = 500


def has_marker(text: str) -> bool:
    return bool(_MARKER.search(text) or _BOX.search(text))


def last_box(text: str) -> str | None:
    """The content of the last \\boxed{} that has any."""
    for box in reversed(list(_BOX.finditer(text))[-8:]):
        content, depth = text[box.end() : box.end() + LONGEST_STATEMENT], 1
        for brace in re.finditer(r"\\.|[{}]", content):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                if content := content[: brace.start()].strip():
                    return content
                break
    return None


def after_markers(text: str) -> list[str]:
    """What follows each "The answer is" and its like, the last first."""
    return [
        text[marker.end() : marker.end() + LONGEST_STATEMENT].partition("</answer>")[0]
        for marker in reversed(list(_MARKER.finditer(text))[-8:])
    ]


def is_placeholder(statement: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(statement))
