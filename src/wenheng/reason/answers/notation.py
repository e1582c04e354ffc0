"""Tell a formula from a number that is merely dressed in LaTeX or Markdown."""

import re
import unicodedata

from wenheng.reason.sentences import UNBROKEN

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:text|mathrm|mathbf|textbf|mbox|boxed)\s*\{([^{}]*)\}(?:\^\{?[23]\}?)?", r" \1 "),
        (r"(?<=\d)(?:\{,\}|,\\!\s?|\\,)(?=\d{3})", ","),
        (r"\\[dt]?frac\s*(?:\{(-?[\d.,]+)\}|(\d))\s*(?:\{([\d.,]+)\}|(\d))", r" \1\2/\3\4"),
        (r"\^\s*\{?\\circ\}?|\\left|\\right|\\[!,;: ()\[\]]|\*\*|__|`|\\?\$|\\(?=%)", ""),
        (r"[−–](?= ?[\d.])", "-"),
        (r"(?<=[a-z]{2})\^\{?[23]\}?|(?<= m)\^\{?[23]\}?|(?<=[\d ]m)/s\b", ""),  # cm^2, m/s
        (r"\s+", " "),
        (r"^- (?=\d)|(?<== )- (?=\d)", "-"),
    )
]
_SIGNS = re.compile(
    r"[\\^√π∞<>≤≥±]"
    r"|[(\[]\s*-?[\w./]+\s*,\s*-?[\w./]+"  # a point or an interval
    r"|^-?[\d./]+(?:,(?!\d{3}\b) ?-?[\d./]+)+$"  # a list of roots
    r"|\d[abcinpqrtxyz]\b"  # 2x, but not 2m
    r"|(?:\d|\b[a-z])\)? ?[+*] ?\(?(?:\d|[a-z]\b)|\b[a-z] ?[-/] ?(?:\d|[a-z]\b)|\d ?- ?[a-z]\b"
)
# In LaTeX, a unit is set apart; outside it, 2m has one and 5! is an exclamation.
_SIGNS_IN_MATHS = re.compile(r"\d!|\d(?!e-?\d|[ckm]m\b|kg\b|st\b|nd\b|rd\b|th\b)[a-z]")
# An equation of a curve, or the values of several unknowns.
_RELATION = re.compile(
    r"^(?=[^=]*(?<![a-zA-Z\\])[a-z](?![a-zA-Z]))[^=]*[-+^][^=]*=[^=]*$|=.*,\s*[a-z]\w? ?="
)
_PROSE = re.compile(r"(?<![\\a-z])[a-z]{3,} [a-z]{2,}|[\u3400-\u9fff]", re.IGNORECASE)


def plain_text(statement: str) -> str:
    text = re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", statement.replace("，", "， "))
    text = re.sub("[²³]", lambda power: f"^{'23'[power[0] == '³']}", text)
    text = unicodedata.normalize("NFKC", text).replace("⁄", "/")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text).strip()
    return text.lstrip("\"'“*: ")


def formula_in(statement: str, is_sentence: bool) -> str | None:
    """The content of the $...$, or the like, that a statement starts or a sentence ends with."""
    spans = [
        span for span in UNBROKEN.finditer(statement) if span[0].startswith(("$", "\\(", "\\["))
    ]
    if not spans:
        return None
    is_opening = not is_sentence and not re.search(r"\w", statement[: spans[0].start()])
    span = spans[0 if is_opening else -1]
    if not is_opening and re.search(r"\d", statement[span.end() :]):
        return None
    return re.sub(r"^(?:\$+|\\[(\[])|(?:\$+|\\[)\]])$", "", span[0]).strip()


def is_formula(text: str, is_maths: bool) -> bool:
    """For plain text. "x = 5" and "2 + 3 = 5 apples" are numbers; "y = 2x + 1" is a formula."""
    if _RELATION.search(re.sub(r"(?<=\d) ?x ?(?=\d)", "*", text)) and not re.search(
        r"(?<![\\a-z])[a-z]{3}|[^\0-\u2fff]", text
    ):
        return True
    result = text.rpartition("=")[2].strip()
    has_signs = _SIGNS.search(result) or (is_maths and _SIGNS_IN_MATHS.search(result))
    return bool(has_signs) and not _PROSE.search(result)
