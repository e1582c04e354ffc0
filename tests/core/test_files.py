import bz2
import gzip
import io
import lzma
import os
import sys
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from wenheng.core import files
from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import Source

pytestmark = pytest.mark.compiled


def lines_of(path, **options):
    return list(chain.from_iterable(Source(path, **options).lines()))


@pytest.fixture
def file(tmp_path):
    def write(data, name="a.txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@given(
    lines=st.lists(st.text("a 猫😀\u2028\x85\f\t"), min_size=1),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "gb18030", "utf-16-le"]),
    mark=st.sampled_from(["", "\ufeff"]),
    has_last_end=st.booleans(),
    block=st.integers(4, 20),
)
def test_only_a_line_feed_ends_a_line_however_the_file_is_saved(
    tmp_path_factory, lines, end, encoding, mark, has_last_end, block
):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    text = mark + end.join(lines) + end * (has_last_end or not lines[-1])
    path.write_bytes(text.encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", block)
        assert lines_of(path, encoding=encoding) == lines


@pytest.mark.parametrize("suffix", ["gz", "xz", "zst", "bz2"])
def test_compression_is_recognised_by_content_and_damage_is_reported(tmp_path, file, suffix):
    lines = [f"第 {i} 行" for i in range(2000)]
    path = tmp_path / f"a.txt.{suffix}"
    with xopen(path, "wt", threads=0) as packed:
        packed.write("\n".join(lines))
    assert lines_of(path) == lines_of(file(path.read_bytes(), "unmarked")) == lines
    with pytest.raises(InputError, match="cut is damaged or cut short"):
        lines_of(file(path.read_bytes()[:-30], "cut"))


@pytest.mark.parametrize("module", [gzip, lzma, bz2])
def test_compressed_files_joined_end_to_end_are_read_whole(file, module):
    assert lines_of(file(module.compress(b"a\n") + module.compress(b"b\n"))) == ["a", "b"]


def test_text_that_starts_like_bzip2_is_text(file):
    assert lines_of(file(b"BZh9 is a mark\n")) == ["BZh9 is a mark"]


def test_standard_input_can_be_read_twice_at_once(monkeypatch):
    text = "".join(f"{i}\n" for i in range(100_000))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(text.encode()))))
    source = Source("-")
    first, second = zip(*zip(source.texts(), source.texts(), strict=True), strict=True)
    assert "".join(first) == "".join(second) == text


def test_closed_standard_input_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="Cannot read standard input: it is closed"):
        lines_of("-")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs paths for descriptors")
def test_a_pipe_can_be_read_twice():
    reading, writing = os.pipe()
    os.write(writing, b"a\nb\n")
    os.close(writing)
    source = Source(f"/dev/fd/{reading}")
    assert list(source.lines()) == list(source.lines()) == [["a", "b"]]
    os.close(reading)


@pytest.mark.parametrize(
    ("name", "path", "format", "encoding"),
    [
        ("run.1.JSONL.gz", "run.1.JSONL.gz", "jsonl", "utf-8"),
        ("csv/test.en", "csv/test.en", None, "utf-8"),
        ("csv:-", "-", "csv", "utf-8"),
        ("big5:text:a.csv", "a.csv", "text", "big5"),
        ("12:30.tsv", "12:30.tsv", "tsv", "utf-8"),
    ],
)
def test_the_name_gives_the_format_and_encoding(name, path, format, encoding):
    source = Source(name)
    assert (source.path, source.format, source.encoding) == (path, format, encoding)


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"", "utf-8", "a.txt is empty"),
        (b"\xef\xbb\xbf", "utf-8", "a.txt is empty"),
        (b"a\rb\rc", "utf-8", "line 1: .*carriage return"),
        (b"a\n" * 99_999 + "狗".encode("gbk"), "utf-8", "line 100000: byte 0xb9 .*--encoding"),
        (b"a\n" + "猫".encode()[:2], "utf-8", "line 2: byte 0xe7"),
        ("a".encode("utf-16"), "utf-8", "line 1: byte 0xf. .*utf-16"),
        ("上\n".encode("utf-16") + b"\0\xdca\0", "utf-16", "line 2: .* not UTF-16"),
        (b"no mark\n", "utf-16", "line 1: .* not UTF-16"),
        (b"a\n\xff\xff", "gb18030", "line 2: byte 0xff is not GB18030"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_line(file, data, encoding, message):
    with pytest.raises(InputError, match=message):
        lines_of(file(data), encoding=encoding)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent: No such file"):
        lines_of(tmp_path / "absent")
    with pytest.raises(InputError, match="Cannot read"):
        lines_of(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-9", "hex", ""])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(OptionError, match="Unknown encoding"):
        Source("a.txt", encoding)


def test_limits_are_stated_when_passed(file, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 10)
    monkeypatch.setattr(files, "MOST_HELD", 10)
    path = file(b"a\n" + b"b" * 20)
    with pytest.raises(InputError, match="line 2: longer than the limit of 10"):
        lines_of(path)
    with pytest.raises(InputError, match="must be held in memory"):
        Source(path).whole_bytes()
