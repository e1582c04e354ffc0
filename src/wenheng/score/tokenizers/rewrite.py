"""Changes made to a text before it is scanned."""

import re
import string
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from typing import Any

Rewrite = Callable[[Any], Any]

nfkc = partial(unicodedata.normalize, "NFKC")


def decode_entities(text: str) -> str:
    """One after another, as mteval does: `&amp;lt;` ends as `<`."""
    text = text.replace("&quot;", '"').replace("&amp;", "&")
    return text.replace("&lt;", "<").replace("&gt;", ">")


def undo_mteval_markup(text: str) -> str:
    return decode_entities(text.rstrip().replace("<skipped>", "").replace("-\n", ""))


def join_like_jiwer(text: str) -> str:
    return re.sub(r"\s\s+", " ", text).strip()


def normalize_like_squad(text: str) -> str:
    text = text.lower().translate(dict.fromkeys(map(ord, string.punctuation)))
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", text).split())


@cache
def punctuation_remover() -> Rewrite:
    import regex

    return partial(regex.compile(r"\p{P}+").sub, "")


def sentence_marker(sentences: str) -> Rewrite:
    """Put a line feed at each sentence end, or in place of each of the user's own marks."""
    if sentences != "punct":
        return lambda text: text.replace(sentences, "\n")
    closers = "\"'”’」』）)]"
    # A full stop after a single capital is an initial, not an end.
    end = (
        rf"[。！？｡।][。！？!?{re.escape(closers)}]*"
        rf"|(?:[!?]|(?<!\b[A-Z])\.)[{re.escape(closers)}]*(?=\s|[\u3040-\u9fff])"
    )
    return partial(re.compile(end).sub, lambda match: match[0] + "\n")


def chain(steps: list[Rewrite]) -> Rewrite | None:
    if len(steps) < 2:
        return steps[0] if steps else None

    def run(text: Any) -> Any:
        for step in steps:
            text = step(text)
        return text

    return run
