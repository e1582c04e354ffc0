"""Numbers as people write them: separators, fractions, scales, English words and Chinese."""

import re
from fractions import Fraction
from typing import NamedTuple

_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2, "兩": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_SCALES |= {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "k": 1000}
_WORDS = {
    word: value
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen".split()
    )
}
_WORDS |= {
    word: 10 * value
    for value, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}

_DECIMAL = r"(?:\d{1,3}(?:[, ]\d{3}){1,20}(?![\d/])|\d{1,200})(?:\.\d{1,200})?|\.\d{1,200}"
_THOUSAND = "千(?![克米瓦卡帕焦])"  # not kilo-
_CHINESE = f"[十{''.join(_DIGITS)}](?:[十百万萬亿億{''.join(_DIGITS)}]|{_THOUSAND}){{0,30}}"
_PARTS = {
    "half": 2,
    "third": 3,
    "quarter": 4,
    "fourth": 4,
    "fifth": 5,
    "sixth": 6,
    "eighth": 8,
    "tenth": 10,
}
_ENGLISH = "|".join([*_WORDS, "hundred", "thousand", "million", "billion"])
_IN_DIGITS = re.compile(
    r"(?P<minus>(?<![A-Za-z\d)])-[$¥€£]?|[负負]|negative |^minus )?(?P<per_cent>百分之)?"
    r"(?<![\d.A-Za-wyz])"
    r"(?:(?P<under>\d{1,9})分之(?P<over>\d{1,9})"
    r"|(?:(?P<whole>\d{1,9})[ 又](?=\d+/\d))?"
    rf"(?P<number>{_DECIMAL})(?:[eE](?P<power>[-+]?\d{{1,2}})\b)?(?: ?/ ?(?P<divisor>{_DECIMAL}))?)"
    rf"(?: ?(?P<scale>(?:thousand|million|billion|(?<=\d)k)\b"
    rf"|[百千]?[万萬亿億]|{_THOUSAND}|%|per ?cent\b)"
    r"(?P<rest>(?<=[万萬])(?:\d千|\d{4}|\d)(?!\d))?)?"
)
_IN_WORDS = re.compile(
    r"(?P<minus>[负負]|(?i:negative |minus ))?(?P<per_cent>百分之)?"
    rf"(?:(?:(?P<whole>{_CHINESE})又)?(?P<under>[百千万]|{_CHINESE})分之(?P<over>{_CHINESE})"
    rf"|(?<![第唯统統同])(?!一[共起样樣些定直般下步致])(?P<number>{_CHINESE}(?:[点點][零〇一二三四五六七八九]+)?"
    rf"|(?ai:\b(?:{'|'.join(_WORDS)})\b(?:(?:[ -]| and )(?:{_ENGLISH})\b){{0,12}})))"
    rf"(?:[ -](?P<part>{'|'.join(_PARTS)})s?\b)?(?P<scale> ?%| per ?cent\b)?"
)


class Number(NamedTuple):
    face: Fraction  # 25 in "25%", and 3 in "3 million"
    scale: str  # "%", "million" or none
    start: int
    end: int

    @property
    def value(self) -> Fraction:
        if self.scale == "%":
            return self.face / 100
        value = self.face
        for word in [self.scale] if self.scale.isascii() else self.scale:
            value *= _SCALES.get(word, 1)
        return value


def _compose(parts: list[int], scales: list[bool]) -> int:
    """A scale multiplies all that precedes it, back to a greater scale: 三千五百万."""
    terms: list[int] = []
    for part, is_scale in zip(parts, scales, strict=True):
        if is_scale:
            smaller = 0
            while terms and terms[-1] < part:
                smaller += terms.pop()
            part *= smaller or 1
        terms.append(part)
    return sum(terms)


def _value(text: str) -> Fraction:
    if not text[0].isalpha() and text[0] != "〇":
        return Fraction(re.sub("[, ]", "", text))
    whole, _, decimals = text.replace("點", "点").partition("点")
    words = re.findall(r"[a-z]+|[^a-z -]", whole.lower().replace(" and ", " "))
    parts = [(_DIGITS | _WORDS | _SCALES)[word] for word in words]
    scales = [word in _SCALES for word in words]
    if not text.isascii() and not any(scales):  # 二〇二四
        value = int("".join(map(str, parts)))
    else:
        if not text.isascii() and scales[-2:] == [True, False]:  # 一万二 is 12,000
            parts[-1] *= parts[-2] // 10
        value = _compose(parts, scales)
    return value + Fraction("0." + "".join(str(_DIGITS[digit]) for digit in decimals) + "0")


def _number(found: re.Match[str]) -> Number | None:
    parts = found.groupdict()
    divisor = _value(parts["under"] or parts.get("divisor") or "1")
    if not divisor:
        return None
    face = _value(parts["over"] or parts["number"]) / divisor + _value(parts["whole"] or "0")
    face /= _PARTS.get(parts.get("part") or "", 1)
    face += Fraction(f"0.{(parts.get('rest') or '0').rstrip('千')}")  # 1万2千
    face *= Fraction(10) ** int(parts.get("power") or 0)
    scale = (parts["scale"] or "").strip()
    scale = "%" if parts["per_cent"] or scale.startswith("per") else scale
    return Number(-face if parts["minus"] else face, scale, *found.span())


def find_numbers(text: str) -> list[Number]:
    """Those in digits or, if there are none, those in words."""
    for pattern in (_IN_DIGITS, _IN_WORDS):
        if numbers := [number for found in pattern.finditer(text) if (number := _number(found))]:
            return numbers
    return []


def spell(value: Fraction) -> str:
    """18, 0.25 or 1/3: one spelling for each value."""
    places = next((n for n in range(13) if 10**n % value.denominator == 0), None)
    if not places:
        return str(value)
    whole, rest = divmod(abs(int(value * 10**places)), 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{rest:0{places}}"
