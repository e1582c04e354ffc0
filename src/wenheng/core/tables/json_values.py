"""Parse JSON with numbers kept as typed, and with errors that name the line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from wenheng.core.errors import InputError

# Unlike the standard, this takes NaN and raw tabs, both of which pipelines write.
_OPTIONS: dict[str, Any] = {"parse_float": str, "parse_int": str, "strict": False}
_DECODER = json.JSONDecoder(**_OPTIONS)
_NOT_SPACE = re.compile(r"[^\s\ufeff]|\Z")


def skip_space(text: str, at: int) -> int:
    found = _NOT_SPACE.search(text, at)
    return found.start() if found else len(text)


def line_values(line: str, name: str, number: int) -> list[Any]:
    """The values on one line of a file: one, as a rule."""
    try:
        return [_DECODER.decode(line)]
    except (ValueError, RecursionError):
        return [value for _at, value in JsonText(line, name, number).values()]


class JsonText:
    """Some of a file's text, from a given line on."""

    def __init__(self, text: str, name: str, first_line: int = 1) -> None:
        self.text = text
        self.name = name
        self.first_line = first_line

    def fault(self, at: int, problem: str) -> InputError:
        line = self.first_line + self.text.count("\n", 0, at)
        found = self.text[at : at + 20].partition("\n")[0]
        where = f"at {found!r}" if found else "where it ends"
        return InputError(f"{self.name}, line {line}: not valid JSON {where}: {problem}.")

    def value(self, at: int) -> tuple[Any, int]:
        """The value that starts here, and where the next thing starts."""
        try:
            value, end = _DECODER.raw_decode(self.text, at)
        except json.JSONDecodeError as error:
            problem = error.msg.removesuffix(" at").removesuffix(" starting")
            raise self.fault(error.pos, problem[0].lower() + problem[1:]) from None
        except RecursionError:
            raise self.fault(at, "it is nested too deeply") from None
        return value, skip_space(self.text, end)

    def values(self) -> Iterator[tuple[int, Any]]:
        """Values that follow one another, each with its position."""
        at = skip_space(self.text, 0)
        while at < len(self.text):
            value, following = self.value(at)
            yield at, value
            at = following

    def items(self) -> Iterator[tuple[int, Any]]:
        """The items of the array that the text is, each with its position."""
        at = skip_space(self.text, skip_space(self.text, 0) + 1)
        while not self.text.startswith("]", at):
            value, following = self.value(at)
            yield at, value
            if self.text.startswith(",", following):
                at = skip_space(self.text, following + 1)
            elif self.text.startswith("]", following):
                at = following
            else:
                raise self.fault(following, "expecting ',' or ']'")
        if (at := skip_space(self.text, at + 1)) < len(self.text):
            raise self.fault(at, "there is more after the array's end")

    def repeated_key(self) -> str | None:
        """A key that the one object in the text has twice. Parsing would keep only the last."""
        keys = json.loads(
            self.text.replace("\ufeff", "").strip(),
            object_pairs_hook=lambda pairs: [key for key, _value in pairs],
            **_OPTIONS,
        )
        return next((key for key, times in Counter(keys).items() if times > 1), None)

    def numbered(self, values: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
        """The same values with lines in place of positions."""
        line, counted = self.first_line, 0
        for at, value in values:
            line += self.text.count("\n", counted, at)
            counted = at
            yield line, value
