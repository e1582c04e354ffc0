"""Each built-in tokeniser is a function from a code point to its kind."""

import unicodedata
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from wenheng.core.scripts import is_han, is_unspaced

# Bit 0: part of a token. Bit 1: may continue the token before. Bit 2: may be continued.
SPACE = 0
ALONE = 1
WORD = 7
DIGIT = 15
# These depend on their neighbours; the scanner settles them.
STOP = 16  # split off, except between digits
DASH = 17  # split off after a digit
MARK = 18  # stays with the character before
EDGE = 19  # split off at the edge of a word
UNKNOWN = 255

# Two codes past Unicode mark the ends of tokens that came ready-made.
TOKEN_END = 0x110000
SENTENCE_END = 0x110001


class Rules:
    """`padded` texts act as if they had a space at each end. `single` tokens are one character."""

    def __init__(
        self,
        classify: Callable[[int], int],
        *,
        padded: bool = False,
        single: bool = False,
        sentence_end: int = ord("\n"),
    ) -> None:
        self.classify = classify
        self.padded = padded
        self.single = single
        self.sentence_end = sentence_end

    @cached_property
    def table(self) -> bytearray:
        """The kind of each code point, filled in by the scanner as it meets them."""
        return bytearray([UNKNOWN]) * (SENTENCE_END + 1)


def _within(code: int, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= code <= last for first, last in ranges)


def _by_space(code: int) -> int:
    return SPACE if chr(code).isspace() else WORD


def _by_character(code: int) -> int:
    return SPACE if chr(code).isspace() else ALONE


def _is_ascii_punctuation(code: int) -> bool:
    return 32 < code < 127 and not chr(code).isalnum()


def _mteval(code: int) -> int:
    if ord("0") <= code <= ord("9"):
        return DIGIT
    if _is_ascii_punctuation(code):
        return {".": STOP, ",": STOP, "-": DASH, "'": WORD}.get(chr(code), ALONE)
    return _by_space(code)


# What sacreBLEU's zh isolates in fact: two ranges meant for astral ideographs are mistyped
# there, and cover U+2001 to U+2A6D instead.
_ZH = (
    (0x4E00, 0x9FBB), (0x2001, 0x2A6D), (0x2E80, 0x2FDF), (0x2FF0, 0x303F), (0x3100, 0x312F),
    (0x31A0, 0x31EF), (0x3200, 0x4DB5), (0xF900, 0xFA2D), (0xFA30, 0xFA6A), (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F), (0xFE30, 0xFE4F), (0xFF00, 0xFFEF),
)  # fmt: skip

TERCOM_ASIAN_PUNCTUATION = (
    "、。〈〉《》「」『』【】〔〕〖〗〘〙〚〛〜〝〞〟｡｢｣､･・．，？：；！＂（）"
)
_TERCOM_ASIAN = (
    (0x4E00, 0x9FFF), (0x2E80, 0x2EFF), (0x31C0, 0x31EF), (0x3200, 0x4DBF), (0xF900, 0xFAFF),
    (0xFE30, 0xFE4F),
)  # fmt: skip


def _zh(code: int) -> int:
    return _by_character(code) if _within(code, _ZH) else _mteval(code)


def _tercom_asian(code: int) -> int:
    if _within(code, _TERCOM_ASIAN) or chr(code) in TERCOM_ASIAN_PUNCTUATION:
        return ALONE
    return _mteval(code)


@cache
def _categories() -> Any:
    import regex  # as in sacreBLEU; its Unicode version can be newer than unicodedata's

    return regex.compile(r"(\p{N})|(\p{P})|(\p{S})")


def _international(code: int) -> int:
    match = _categories().match(chr(code))
    return (DIGIT, STOP, ALONE)[match.lastindex - 1] if match else _by_space(code)


def _ascii(code: int) -> int:
    return WORD if code < 128 and chr(code).isalnum() else SPACE


def _unicode(code: int) -> int:
    if is_han(code):
        return ALONE
    category = unicodedata.category(chr(code))[0]
    if category == "M" or code in (0x200C, 0x200D):  # the joiners are part of Persian spelling
        return MARK
    if category not in "LN":
        return SPACE
    return ALONE if is_unspaced(code) else WORD


def _mixed(code: int) -> int:
    if is_han(code):
        return ALONE
    category = unicodedata.category(chr(code))[0]
    if category == "M" and is_unspaced(code):
        return MARK
    is_wide_punctuation = category in "PS" and unicodedata.east_asian_width(chr(code)) in ("F", "W")
    return ALONE if is_unspaced(code) or is_wide_punctuation else _by_space(code)


RULES = {
    "13a": Rules(_mteval, padded=True),
    "zh": Rules(_zh),
    "intl": Rules(_international),
    "char": Rules(_by_character, single=True),
    "none": Rules(_by_space),
    "unicode": Rules(_unicode),
    "ascii": Rules(_ascii),
    "mixed": Rules(_mixed),
    "jiwer": Rules(lambda code: SPACE if code == ord(" ") else WORD),
    # Those below serve one metric each and are not for users to name.
    "every-char": Rules(lambda code: ALONE, single=True),
    "chrf-words": Rules(lambda code: EDGE if _is_ascii_punctuation(code) else _by_space(code)),
    "tercom-asian": Rules(_tercom_asian, padded=True),
    "given": Rules(lambda code: SPACE if code >= TOKEN_END else WORD, sentence_end=SENTENCE_END),
}
