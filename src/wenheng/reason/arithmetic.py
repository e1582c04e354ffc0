"""Find sums that a step gets wrong, such as 30 + 6 + 12 = 50.

Only an equation with nothing but numbers on both sides is judged, and doubt acquits it.
"""

import math
import re

_NUMBER = r"[$¥€£]?(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,18})(?:\.\d{1,18})?%?"
_OPERATOR = r"[-+*/×÷x]|\\(?:times|cdot|div)"
_TERM = rf"\({{0,3}}{_NUMBER}\){{0,3}}"
_SIDE = rf"{_TERM}(?: ?(?:{_OPERATOR}) ?{_TERM}){{0,20}}"
_EQUATION = re.compile(rf"(?<![A-Za-z\d_$])(?<!\d[.,])(?=({_SIDE}) ?= ?(-?{_SIDE}))")
_BOLD = re.compile(r"(?<![\d)] )(?<![\d)])\*\*|\*\*(?! ?[\d(])")  # not the power in 2**3
_SPELLINGS = str.maketrans("＋－−–—·⋅＊＝（）％", "+----***=()%")
# What makes a side only part of something longer: 2y + ..., half of ..., ... (mod 5), 3 1/2.
_GOES_BACK = re.compile(
    r"(?:[^\w\s,.:;=，。：；$]|\d|\d:|\\[a-z]+|\b(?:x|of|times|plus|minus|mod|sin|cos|tan|log|ln|[Ss]tep))"
    r"(?<!\\[(\[]) ?\$?\Z"
)
_GOES_ON = re.compile(
    r"[A-Za-z^{!:²³]|\.\.\.|,\\"
    r"| ?(?:[-+*/×÷^(%\d百千万亿余…]|\\[^)\]]"
    r"|(?:x|mod|[rR]|remainder|[ap]\.?m|[a-z]+illion|thousand)\b)"
    r"|(?: ?[^\W\d]+(?:/\w+)?){1,3} ?(?:[-+*/×÷=]|x\b)"
)
# Per cent, cents, hours and kilo-: the sides of 3 * 50 = $1.50 are in different units.
_CONVERSIONS = (1, 100, 1 / 100, 60, 1 / 60, 1000, 1 / 1000)
_TOKEN = re.compile(rf"{_NUMBER}|{_OPERATOR}|[()]")


def _sum(tokens: list[str]) -> float:
    """Takes its tokens from the end of the list, up to a closing bracket."""
    terms, operator = [0.0], "+"
    while tokens and (token := tokens.pop()) != ")":
        if re.fullmatch(_OPERATOR, token):
            operator = token
            continue
        if token == "(":
            value = _sum(tokens)
        else:
            value = float(re.sub(r"[^\d.]", "", token)) / (100 if "%" in token else 1)
        if operator in ("+", "-"):
            terms.append(value if operator == "+" else -value)
        elif operator in ("/", "÷", r"\div"):
            terms[-1] = terms[-1] / value if value else math.nan
        else:
            terms[-1] *= value
    return sum(terms)


def _value(side: str) -> float:
    if side.count("(") != side.count(")"):
        return math.nan
    # 6 ÷ 1/2 is 12: a fraction without spaces, among operators with them, is one number.
    if re.search(r" [/÷] |÷", side):
        side = re.sub(rf"({_NUMBER}/{_NUMBER})", r"(\1)", side)
    return _sum(_TOKEN.findall(side)[::-1])


def _is_false(left: str, right: str) -> bool:
    found, stated = _value(left), _value(right)
    if math.isnan(found + stated) or ("%" in left and re.search("[-+]", left)):  # 80 - 25% = 60
        return False
    if re.search(r"(?<![\d.,])0\d", left):  # 0900 - 0130 = 0730
        return False
    last_place = 10.0 ** -len(re.sub(r"^[^.]*\.?|\D", "", right)) / (100 if "%" in right else 1)
    # A result may be rounded either way, though not to next to nothing by a change of unit.
    errors = [abs(found * factor - stated) for factor in _CONVERSIONS]
    return errors[0] >= last_place * 0.999 + abs(stated) * 1e-13 and min(errors[1:]) > min(
        last_place, abs(stated) / 50
    )


def has_false_equation(step: str) -> bool:
    step = _BOLD.sub("", step).translate(_SPELLINGS)
    for found in _EQUATION.finditer(step):
        left, right = found.groups()
        before = step[max(found.start() - 10, 0) : found.start()]
        is_whole = not _GOES_BACK.search(before.rpartition("\n")[2])
        is_whole = is_whole and not _GOES_ON.match(step, found.end(2))
        if is_whole and re.search(_OPERATOR, left) and _is_false(left, right):
            return True
    return False
