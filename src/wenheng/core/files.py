"""Read users' text files as lines, a block at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from wenheng.core.errors import InputError

BLOCK_BYTES = 1 << 17
LONGEST_LINE = 100_000_000


def read_lines(path: Path) -> Iterator[list[str]]:
    """Yield the lines in blocks, without their ends. Only a line feed, or CRLF, ends a line."""
    decoder = codecs.getincrementaldecoder("utf-8-sig")()
    count = 0
    partial: list[str] = []
    try:
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                text = decoder.decode(block)
                partial.append(text)
                if "\n" not in text:
                    if sum(map(len, partial)) > LONGEST_LINE:
                        raise InputError(
                            f"{path}, line {count + 1}: longer than the limit of "
                            f"{LONGEST_LINE:,} characters."
                        )
                    continue
                text = "".join(partial)
                lines = (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")
                partial = [lines.pop()]
                count += len(lines)
                yield lines
            last = "".join(partial) + decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line = count + 1 + error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{path}, line {line}: byte 0x{error.object[error.start]:02x} is not UTF-8. "
            "Save the file as UTF-8."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if count == 0 and not last:
        raise InputError(f"{path} is empty.")
    if count == 0 and "\r" in last.rstrip("\r"):
        raise InputError(
            f"{path}, line 1: its lines end in a bare carriage return. Save it with LF or CRLF."
        )
    if last:
        yield [last.removesuffix("\r")]
