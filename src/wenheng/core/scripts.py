"""Tell text that spaces its words from Chinese and from the other scripts that do not.

The ranges are fixed here, so the answer never depends on a Unicode version or an installed tool.
"""

from enum import Enum
from typing import Any


class Script(Enum):
    SPACED = 0
    CHINESE = 1
    UNSPACED = 2  # Japanese, Thai, Lao, Khmer, Burmese, Tibetan and the like


def is_han(code: int) -> bool:
    return (
        0x4E00 <= code <= 0x9FFF
        or 0x3400 <= code <= 0x4DBF
        or 0xF900 <= code <= 0xFAFF
        or 0x20000 <= code <= 0x3FFFF
        or 0x3005 <= code <= 0x3007
    )


def is_unspaced(code: int) -> bool:
    """Whether the character is of a script, other than Han, that has no spaces between words."""
    return code >= 0x0E00 and (
        code <= 0x109F  # Thai, Lao, Tibetan, Myanmar
        or 0x1780 <= code <= 0x17FF  # Khmer
        or 0x1950 <= code <= 0x1AAF  # Tai Le, New Tai Lue, Buginese, Tai Tham
        or 0x1B00 <= code <= 0x1B7F  # Balinese
        or (0x3041 <= code <= 0x312F and code != 0x30FB)  # kana and Bopomofo, less the name dot
        or 0x31A0 <= code <= 0x31FF  # their extensions
        or 0xA000 <= code <= 0xA4CF  # Yi
        or 0xA980 <= code <= 0xA9FF  # Javanese, Myanmar extensions
        or 0xAA60 <= code <= 0xAADF  # Myanmar extensions, Tai Viet
        or 0xFF66 <= code <= 0xFF9F  # half-width katakana
    )


def is_several(entry: Any) -> bool:
    """Whether a segment's entry is a collection of texts, as opposed to one text or none."""
    is_sized = hasattr(entry, "__len__") and getattr(entry, "ndim", 1) > 0
    return is_sized and not isinstance(entry, str)


class Census:
    """Decides by shares, so a quoted name does not change the verdict on a whole corpus.

    A text is unspaced if an eighth of its characters are, which is about when they outnumber its
    words. A corpus is unspaced if a tenth of its texts are, so a bilingual test set counts.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.texts = self.unspaced_texts = self.han = self.other = 0

    def update(self, entries: list[Any]) -> None:
        """Count entries that are each a text or several. Anything else is for others to refuse."""
        for entry in entries:
            self.add_entry(entry)

    def add_entry(self, entry: Any) -> int:
        if type(entry) is str:
            self.add(entry)
            return 1
        if isinstance(entry, str):
            entry = [entry]
        elif type(entry) is not list and not is_several(entry):
            return 0
        for text in entry:
            if isinstance(text, str):
                self.add(text if type(text) is str else str.__str__(text))
        return len(entry)

    def add(self, text: str) -> None:
        self.texts += len(text) > 0
        if not text.isascii():
            han = other = 0
            for character in text:
                code = ord(character)
                if code >= 0x0E00:
                    if is_han(code):
                        han += 1
                    elif is_unspaced(code):
                        other += 1
            if 8 * (han + other) >= len(text):
                self.unspaced_texts += 1
                self.han += han
                self.other += other

    def counts(self) -> tuple[int, int, int, int]:
        return self.texts, self.unspaced_texts, self.han, self.other

    def add_counts(self, counts: tuple[int, int, int, int]) -> None:
        """Add another census, which may have been taken in another process."""
        self.texts += counts[0]
        self.unspaced_texts += counts[1]
        self.han += counts[2]
        self.other += counts[3]

    def verdict(self) -> int:
        if self.unspaced_texts == 0 or 10 * self.unspaced_texts < self.texts:
            return 0
        return 2 if 10 * self.other >= self.han + self.other else 1

    def script(self) -> Script:
        return Script(self.verdict())

    def situation(self, entry: Any) -> int:
        """One number for a single entry's script and its count of texts."""
        self.clear()
        count = self.add_entry(entry)
        return 3 * count + self.verdict()
