"""Open users' files as bytes, text or lines: compressed or not, from disk or from a pipe."""

import codecs
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from wenheng.core.errors import EmptyError, InputError, OptionError

BLOCK_BYTES = 1 << 17
LONGEST_LINE = 100_000_000
MOST_HELD = 2_000_000_000  # bytes or characters of a file that cannot be streamed

FORMATS = ("text", "jsonl", "json", "csv", "tsv", "parquet", "arrow", "xlsx")
_SUFFIXES = {name: name for name in FORMATS} | {
    "txt": "text",
    "ndjson": "jsonl",
    "jsonlines": "jsonl",
    "tab": "tsv",
    "pq": "parquet",
    "feather": "arrow",
    "xls": "xlsx",
    "xlsm": "xlsx",
    "ods": "xlsx",
}
_DESCRIPTORS = ("/dev/fd/", "/dev/stdin")
_COMPRESSED_SUFFIXES = ("gz", "xz", "zst", "zstd", "bz2")
# bzip2's own mark is three letters that a text could start with, so its first block's is added.
_COMPRESSED_STARTS: dict[bytes, Any] = {
    b"\x1f\x8b": "gz",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    b"P*M\x18": "zst",
    **{b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)},
}

StrPath = str | os.PathLike[str]


class _Cursor(io.RawIOBase):
    """Reads a shared file from a position of its own."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.file.seek(self.position)
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


def _copy_of(stream: IO[bytes], owner: object) -> IO[bytes]:
    """A pipe's content, in a file that has no name and so cannot be left behind."""
    import shutil
    import tempfile
    import weakref

    copy = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, copy.close)
    shutil.copyfileobj(stream, copy)
    return copy


def _is_encoding(name: str) -> bool:
    try:
        return bool("a".encode(name))
    except (LookupError, ValueError):
        return False


def _format_by_suffix(path: str) -> str | None:
    suffixes = os.path.basename(path).lower().split(".")[1:]
    suffixes = [suffix for suffix in suffixes if suffix not in _COMPRESSED_SUFFIXES]
    return _SUFFIXES.get(suffixes[-1]) if suffixes else None


class Source:
    """A user's file, which can be read any number of times. `-` is standard input.

    Prefixes name one file's format or encoding: `jsonl:-`, `gb18030:csv:export.dat`. `format` is
    the one of FORMATS that a prefix or the suffix gives, if any.
    """

    def __init__(self, path: StrPath, encoding: str = "utf-8") -> None:
        if not _is_encoding(encoding):
            raise OptionError(
                f"Unknown encoding {encoding}. Usual ones: utf-8, gb18030, big5, utf-16."
            )
        self.encoding = encoding
        self.path = os.fspath(path)
        named_format = None
        while ":" in self.path and not os.path.exists(self.path):
            prefix, _, rest = self.path.partition(":")
            if prefix.lower() in FORMATS:
                named_format = prefix.lower()
            elif _is_encoding(prefix):
                self.encoding = prefix
            else:
                break
            self.path = rest
        self.name = "standard input" if self.path == "-" else self.path
        self.has_prefix = named_format is not None
        self.format = named_format or _format_by_suffix(self.path)
        self._copy: IO[bytes] | None = None

    def _open_stored(self) -> "io.BufferedReader[Any]":
        if self._copy is None:
            if self.path == "-":
                if sys.stdin is None:
                    raise OSError("it is closed")
                self._copy = _copy_of(sys.stdin.buffer, self)
            # On macOS, all who open a descriptor's path share one position.
            elif stat.S_ISREG(os.stat(self.path).st_mode) and not self.path.startswith(
                _DESCRIPTORS
            ):
                return open(self.path, "rb")
            else:
                with open(self.path, "rb") as pipe:
                    self._copy = _copy_of(pipe, self)
        return io.BufferedReader(_Cursor(self._copy))

    def blocks(self) -> Iterator[bytes]:
        """The bytes, decompressed, a block at a time."""
        with self.open() as file:
            try:
                while block := file.read(BLOCK_BYTES):
                    yield block
            except (OSError, MemoryError):
                raise
            except Exception as error:  # each decompressor has an error class of its own
                raise InputError(f"{self.name} is damaged or cut short: {error}.") from None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes as a file. Failures to read it become an InputError."""
        try:
            with ExitStack() as stack:
                file = stack.enter_context(self._open_stored())
                start = file.peek(10)
                kinds = [k for mark, k in _COMPRESSED_STARTS.items() if start.startswith(mark)]
                if not kinds:
                    yield file
                    return
                from xopen import xopen

                yield stack.enter_context(xopen(file, "rb", threads=0, format=kinds[0]))
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror or error}.") from None

    def texts(self) -> Iterator[str]:
        """The text in pieces of whole lines, with LF for CRLF and no byte-order mark."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        longest = MOST_HELD if self.format == "json" else LONGEST_LINE
        lines = held = 0
        partial: list[str] = []
        blocks = self.blocks()
        is_first, is_last = True, False
        while not is_last:
            block = next(blocks, b"")
            is_last = not block
            text = self._decode(decoder, block, lines)
            if is_first:
                text, is_first = text.removeprefix("\ufeff"), False
            end = len(text) if is_last else text.rfind("\n") + 1
            if end or is_last:
                whole = "".join([*partial, text[:end]])
                partial, held = [], 0
                lines += whole.count("\n")
                if whole:
                    yield whole.replace("\r\n", "\n") if "\r" in whole else whole
                elif not lines:
                    raise EmptyError(f"{self.name} is empty.")
            partial.append(text[end:])
            held += len(text) - end
            if held > longest:
                raise InputError(
                    f"{self.name}, line {lines + 1}: longer than the limit of "
                    f"{longest:,} characters."
                )

    def _decode(self, decoder: codecs.IncrementalDecoder, block: bytes, lines: int) -> str:
        _pending, mode = decoder.getstate()
        try:
            return decoder.decode(block, final=not block)
        except UnicodeError as error:
            problem = "the text"
            if isinstance(error, UnicodeDecodeError):
                decoder.setstate((b"", mode))
                good = error.object[: error.start]
                lines += decoder.decode(good).count("\n") if good else 0
                problem = f"byte 0x{error.object[error.start]:02x}"
            raise InputError(
                f"{self.name}, line {lines + 1}: {problem} is not {self.encoding.upper()}. "
                "Name the files' encoding with --encoding (gb18030, big5, utf-16, ...), "
                f"or this one's with a prefix, as in gb18030:{self.path}."
            ) from None

    def lines(self) -> Iterator[list[str]]:
        """The lines in blocks, without their ends. Only a line feed, or CRLF, ends a line."""
        for i, text in enumerate(self.texts()):
            lines = text.split("\n")
            last = lines.pop()
            if i == 0 and not lines and "\r" in last.rstrip("\r"):
                raise InputError(
                    f"{self.name}, line 1: its lines end in a bare carriage return. "
                    "Save it with LF or CRLF."
                )
            if last:
                lines.append(last.removesuffix("\r"))
            yield lines

    def whole_bytes(self) -> bytes:
        return b"".join(self._within_limit(self.blocks()))

    def whole_text(self) -> str:
        return "".join(self._within_limit(self.texts()))

    def _within_limit(self, pieces: Iterator[Any]) -> Iterator[Any]:
        size = 0
        for piece in pieces:
            size += len(piece)
            if size > MOST_HELD:
                raise InputError(
                    f"{self.name} must be held in memory, and passes the limit of "
                    f"{MOST_HELD / 1e9:g} GB. Save it as JSON Lines, which is streamed."
                )
            yield piece
