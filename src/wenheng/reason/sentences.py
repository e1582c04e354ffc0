"""Where lines and sentences start, in English and Chinese, outside of maths and code."""

import re
from collections.abc import Iterator

# Lengths are bounded, so that many openings without an end cannot take quadratic time.
_BLOCK = (
    r"```.*?(?:```|\Z)"
    r"|\$\$.{1,2000}?\$\$"
    r"|\\\[(?:(?!\\\[).){1,2000}?\\\]"
    r"|\\begin\{(?P<name>[a-zA-Z*]{1,20})\}(?:(?!\\begin\{(?P=name)\}).){0,4000}?\\end\{(?P=name)\}"
)
# As in Pandoc, "$5 and $6" is money: a closing $ follows no space and precedes no digit.
_INLINE = (
    r"\\\((?:(?!\\\().){1,500}?\\\)"
    r"|`[^`\n]{1,500}`"
    r"|(?<!\\)\$ [^$\n]{1,500} \$(?! ?\d)"
    r"|(?<!\\)\$(?!\s)(?:\\.|[^$\\\n]){1,500}?(?<!\s)\$(?!\d)"
)
BLOCK = re.compile(_BLOCK, re.DOTALL)
UNBROKEN = re.compile(f"{_BLOCK}|{_INLINE}", re.DOTALL)
_ABBREVIATIONS = "Mr Mrs Ms Dr Prof St Mt Jr Sr vs e.g i.e U.S approx Eq Fig Rs".split()
_BREAK = re.compile(
    r"\n\s*"
    r"|[。！？；][”’」）*]*\s*|"
    + "".join(rf"(?<!\b{re.escape(word)})" for word in _ABBREVIATIONS)
    + r"(?!(?<=\d)! +[\d*(\\])[.!?][\"'”’)*]* +(?=[A-Z0-9$*\"“(\\\u3400-\u9fff])"
    r"|(?<=</think>)\s*|(?=</?think>)"
)


def sentence_starts(text: str) -> Iterator[int]:
    """In order, without 0. White space belongs to the sentence before it."""
    masked = UNBROKEN.sub(lambda found: found[0][0] + "_" * (len(found[0]) - 1), text)
    last = 0
    for found in _BREAK.finditer(masked):
        if last < found.end() < len(text):
            last = found.end()
            yield last


def sentences(text: str) -> list[str]:
    starts = [0, *sentence_starts(text)]
    pieces = (
        text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)
    )
    return list(filter(None, pieces))
