"""The references' texts, for what is settled before scoring starts."""

from contextlib import suppress
from typing import Any

from wenheng.core.errors import SegmentError
from wenheng.score.columns import as_references


def references_in(entries: list[Any]) -> list[str]:
    """What is not text is passed over here; scoring refuses it later, and says where it is."""
    texts = []
    for entry in entries:
        with suppress(SegmentError):
            texts += [text for text in as_references(entry, False) if isinstance(text, str)]
    return texts
