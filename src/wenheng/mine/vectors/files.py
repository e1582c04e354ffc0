"""word2vec's text and binary files, GloVe's, fastText's .vec, and our memory-mapped format."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from wenheng.core.errors import InputError
from wenheng.core.files import Source, StrPath
from wenheng.core.writing import check_output, writing

Matrix = NDArray[np.float32]

FORMAT_VERSION = 1
MOST_DIMENSIONS = 65_536
_MAGIC = b"wenheng-vectors "
_ALIGNMENT = 64
_ROWS_AT_ONCE = 4096
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)? *(\d{1,12}) +(\d{1,9})[ \r]*\n")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_COMPRESSED = (".gz", ".xz", ".zst", ".bz2", ".zip")


def check_vectors_output(path: StrPath, inputs: list[str]) -> None:
    if Path(path).suffix.lower() in _COMPRESSED:
        raise InputError(f"Cannot write {path}: use the suffix .txt, .bin or .vectors.")
    check_output(path, inputs)


def _blocks(words: list[str], matrix: Matrix) -> Iterator[tuple[list[str], Matrix]]:
    for start in range(0, len(words), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        yield words[rows], np.ascontiguousarray(matrix[rows], "<f4")


def _as_text(words: list[str], rows: Matrix) -> bytes:
    """Nine digits give every float32 back."""
    line = "%s" + " %.9g" * rows.shape[1] + "\n"
    return "".join(
        line % (word, *row) for word, row in zip(words, rows.tolist(), strict=True)
    ).encode()


def _as_binary(words: list[str], rows: Matrix) -> bytes:
    return b"".join(
        b"%b %b\n" % (w.encode(), r.tobytes()) for w, r in zip(words, rows, strict=True)
    )


def write_vectors(path: StrPath, words: list[str], matrix: Matrix) -> None:
    """.txt and .vec are word2vec's text, .bin is its binary, and any other suffix is ours."""
    check_vectors_output(path, [])
    encode = {".txt": _as_text, ".vec": _as_text, ".bin": _as_binary}.get(Path(path).suffix.lower())
    if unfit := next(filter(re.compile(r"[ \n]|^$" if encode else "\n").search, words), None):
        raise InputError(f"Cannot write {path}: its format cannot hold the word {unfit!r}.")
    with writing(path) as text:
        file = text.buffer
        if encode:
            file.write(b"%d %d\n" % matrix.shape)
            file.writelines(encode(*block) for block in _blocks(words, matrix))
            return
        names = "\n".join(words).encode()
        facts = {"format_version": FORMAT_VERSION, "shape": matrix.shape, "word_bytes": len(names)}
        start = _MAGIC + json.dumps(facts).encode() + b"\n" + names
        file.write(start + bytes(-len(start) % _ALIGNMENT))
        file.writelines(rows.tobytes() for _, rows in _blocks(words, matrix))


def _cut_short(source: Source, found: int, wanted: int) -> InputError:
    return InputError(f"{source.name} is cut short: it has {found:,} of its {wanted:,} words.")


def _read_ours(source: Source, file: IO[bytes]) -> tuple[list[str], Matrix]:
    try:
        header = file.readline(1024)
        facts = json.loads(header[len(_MAGIC) :])
        if facts["format_version"] != FORMAT_VERSION:
            raise InputError(f"{source.name} was written by a later release of wenheng.")
        (count, dim), size = facts["shape"], os.path.getsize(source.path)
        offset = -(-(len(header) + facts["word_bytes"]) // _ALIGNMENT) * _ALIGNMENT
        if size != offset + 4 * count * dim:
            raise InputError(f"{source.name} is cut short, or compressed. It must be a plain file.")
        words = file.read(facts["word_bytes"]).decode().split("\n")
        return words, np.asarray(np.memmap(source.path, "<f4", "r", offset, (count, dim)))
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{source.name} is damaged: its header cannot be read.") from None


def _read_binary(source: Source, skip: int, count: int, dim: int) -> tuple[list[str], Matrix]:
    # The C tool ends each vector with a line feed and gensim does not.
    record = re.compile(rb"\n?([^ ]{0,10000}) (.{%d})" % (4 * dim), re.DOTALL)
    words: list[str] = []
    numbers, held = bytearray(), b""
    for block in source.blocks():
        held, at, skip = held + block, skip, 0
        while len(words) < count and (found := record.match(held, at)):
            words.append(found[1].decode(errors="replace"))  # the C tool cuts long words at a byte
            numbers += found[2]
            at = found.end()
        if len(held := held[at:]) > 4 * dim + 10_002 or (len(words) == count and held.strip()):
            raise InputError(f"{source.name} does not match its header after {len(words):,} words.")
    if len(words) < count:
        raise _cut_short(source, len(words), count)
    return words, np.frombuffer(numbers, "<f4").reshape(count, dim)


def _parse(lines: list[str], dim: int) -> tuple[list[str], Matrix]:
    """Only the ASCII space divides. A few of GloVe's words hold one too."""
    pairs = [line.split(" ", 1) for line in lines]
    for i, line in enumerate(lines):
        if (extra := line.count(" ") - dim) > 0 and not _NUMBER.fullmatch(line.split(" ")[extra]):
            pairs[i] = [word := line.rsplit(" ", dim)[0], line[len(word) + 1 :]]
    rows = np.loadtxt([numbers for _, numbers in pairs], np.float32, None, ndmin=2)
    if rows.shape != (len(lines), dim):
        raise ValueError
    return [word for word, _ in pairs], rows


def _read_text(source: Source, count: int | None, dim: int) -> tuple[list[str], Matrix]:
    words: list[str] = []
    numbers, number = bytearray(), 0
    for text in source.texts():
        *lines, unended = text.split("\n")
        if unended.strip():
            raise InputError(
                f"{source.name}, line {number + len(lines) + 1}: the last line has no end, "
                "so the file may be cut short."
            )
        placed = [(n, line.rstrip(" ")) for n, line in enumerate(lines, number + 1) if line.strip()]
        placed = [(n, line) for n, line in placed if n > 1 or count is None]
        number += len(lines)
        if not placed:
            continue
        dim = dim or placed[0][1].count(" ")
        try:
            found, rows = _parse([line for _, line in placed], dim)
        except ValueError:
            for n, line in placed:
                try:
                    _parse([line], dim)
                except ValueError:
                    wanted = f"a word and {dim} numbers" if words or n > 1 else "word vectors"
                    raise InputError(f"{source.name}, line {n}: expected {wanted}.") from None
            raise
        words += found
        numbers += rows.tobytes()
    if count is not None and len(words) != count:
        if len(words) < count:
            raise _cut_short(source, len(words), count)
        raise InputError(f"{source.name} has {len(words):,} words, but its header says {count:,}.")
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), dim)


def _is_text(rows: bytes, dim: int) -> bool:
    """Binary numbers may start with a digit and a line feed, but not go on like that."""
    numbers = rows.partition(b" ")[2].partition(b"\n")[0]
    is_decimal = re.fullmatch(rb"[-+.\deEnaif \r\t]*", numbers)
    sample = rows[: 1024 + 4 * dim].decode(errors="replace")[:-1]
    is_legible = numbers and not re.search("[\0-\x08\x0e-\x1f\ufffd]", sample)
    return bool(is_decimal and (len(numbers.split()) == dim > 1 or is_legible))


def read_vectors(path: StrPath, encoding: str = "utf-8") -> tuple[list[str], Matrix]:
    """The content tells the format. Any but ours may be compressed."""
    source = Source(path, encoding)
    start = next(source.blocks(), b"")
    if start.startswith(_MAGIC):
        with source.open() as file:
            return _read_ours(source, file)
    if start.startswith((b"\x80", b"\xba\x16\x4f\x2f")):
        raise InputError(
            f"{source.name} is a pickle or a fastText model. Use gensim's save_word2vec_format(), "
            "or fastText's .vec file."
        )
    header = _HEADER.match(start)
    count, dim = (int(header[1]), int(header[2])) if header else (None, 0)
    if header and not 0 < dim <= MOST_DIMENSIONS:
        raise InputError(
            f"{source.name}, line 1: dimensions must be from 1 to {MOST_DIMENSIONS:,}."
        )
    if header and not _is_text(start[header.end() :], dim):
        words, matrix = _read_binary(source, header.end(), count or 0, dim)
    else:
        words, matrix = _read_text(source, count, dim)
    if not words:
        raise InputError(f"{source.name} has no vectors.")
    if not np.isfinite(sums := matrix.sum(1)).all():
        word = words[int(np.argmin(np.isfinite(sums)))]
        raise InputError(f"{source.name}: the vector of {word!r} has values that are not numbers.")
    return words, matrix
