"""A question's lettered options, and the letters that a statement picks."""

import re
from string import ascii_uppercase

_OPTION_FORMS = [
    re.compile(r"(?<![A-Za-z])[(（]([A-Z])[)）]"),
    re.compile(r"(?<![A-Za-z0-9(（])([A-Z])[.)．、:：）]"),
    re.compile(r"(?m)^ *[(（]?([a-z])[.)）]"),
]
# "A" and "I" before a word are not letters.
_LETTER = r"[(\[]?(?![AI] (?!(?:is|because|since|as|and|or)\b)[a-z])[A-Z](?![a-z'])[)\]]?"
_LEADING = re.compile(
    r"(?:(?i:option|choice|letter)s? |[选選][项項]? ?)?"
    r"(?:[(\[]?(?P<lower>[a-z])(?:[)\]]|\.?$)"
    rf"|(?P<upper>{_LETTER}(?:(?:, ?|、|,? and |和|(?<=[A-Z])){_LETTER})*))"
)
_MENTION = re.compile(
    r"\(([A-Z])\)|(?:(?i:option|choice|choose|pick) |(?<!不)[选選][项項择擇]? ?)([A-Z])(?![A-Za-z])"
    r"|(?<![A-Za-z])([A-Z])(?: is (?:the )?(?:correct|right|best)|[项項]?正[确確])"
)
_ASKING = re.compile(r"[?？]|[).] ?(?:Find|Calculate|Compute|Show|Prove|Determine|Solve|求)")
_HEDGE = re.compile(r" ?(?:or|或者?) ?\(?[A-Z]\b|/|\d")


def _are_options(run: list[re.Match[str]], question: str) -> bool:
    """Letters also name places, classes, speakers and the parts of a question."""
    leads = [question[max(found.start() - 20, 0) : found.start()] for found in run]
    is_listed = all(lead.rstrip(" ").endswith("\n") for lead in leads[1:])
    if is_listed and re.fullmatch(r"[(（]?A[.)．、）]", run[0][0]):
        return True
    is_asked_later = _ASKING.search(question, run[0].start())
    titles = {"".join(re.findall(r"([^\W\d]+) ?\Z", lead)) for lead in leads}
    is_titled = len(titles) == 1 and titles != {""}  # Class A, Class B
    is_bracketed = run[0][0][0] in "(（"
    return not (is_asked_later or is_titled) and (is_listed or is_bracketed or len(run) > 2)


def find_options(question: str) -> dict[str, str]:
    """The text of each option, if the question lists A, B and so on."""
    for form in _OPTION_FORMS:
        runs: list[list[re.Match[str]]] = []
        for found in form.finditer(question):
            letter = found[found.lastindex or 0].upper()
            if letter == "A":
                runs.append([found])
            elif runs and ascii_uppercase.index(letter) == len(runs[-1]):
                runs[-1].append(found)
        run = next((run for run in reversed(runs) if len(run) > 1), [])
        if len(run) > 1 and _are_options(run, question):
            ends = [*(found.start() for found in run[1:]), len(question)]
            texts = [question[found.end() : end] for found, end in zip(run, ends, strict=True)]
            lines = [text.strip().partition("\n")[0] for text in texts]
            return dict(zip(ascii_uppercase, lines, strict=False))
    return {}


def leading_letters(statement: str, options: dict[str, str]) -> str | None:
    """The letters that open a statement: B, (b), "option B" or, for several, "A, C"."""
    found = _LEADING.match(statement)
    if not found or _HEDGE.match(statement, found.end()):
        return None
    letters = set(re.findall("[A-Z]", found["upper"] or found["lower"].upper()))
    return "".join(sorted(letters)) if letters <= options.keys() else None


def mentioned_letter(statement: str, options: dict[str, str]) -> str | None:
    """The one option that a sentence names by its letter."""
    letters = set(map("".join, _MENTION.findall(statement))) & options.keys()
    return letters.pop() if len(letters) == 1 else None
