"""Output that is cut inside an emoji holds half a surrogate pair, which has no UTF-8 form."""

import re


def replace_surrogates(text: str) -> str:
    """The text as a tokeniser written in C or Rust can take it."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)
