import csv
import datetime
import gzip
import io
import json
import sys
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.core.errors import InputError, MissingExtraError
from wenheng.core.files import Source
from wenheng.core.tables.cells import numbers, texts
from wenheng.core.tables.formats import open_table
from wenheng.core.tables.table import Field

pytestmark = pytest.mark.compiled

PAIR = ("hyp", "ref")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path, names=PAIR, content=None, convert=texts):
    """Each record's line or row, and then its fields."""
    if content is not None:
        with open(path, "w", encoding="utf-8", newline="") as file:
            file.write(content)
    table = open_table(Source(path), names)
    blocks = table.read([Field(table.require(name), convert) for name in names])
    return [row for rows, columns in blocks for row in zip(rows, *columns, strict=True)]


def values(*arguments, **options):
    return [row[1:] for row in read(*arguments, **options)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return book


WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "indexed.csv.gz": lambda frame, path: frame.to_csv(path),
    "semicolons.CSV": lambda frame, path: frame.to_csv(path, sep=";", encoding="utf-8-sig"),
    "a.tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False, lineterminator="\r\n"),
    "a.jsonl.xz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "lines.json": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "array.jsonl": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    **{
        f"{orient}.json": lambda frame, path, orient=orient: frame.to_json(path, orient=orient)
        for orient in ("records", "columns", "index", "split", "table")
    },
    "lists.json": lambda frame, path: pd.Series(frame.to_dict("list")).to_json(path),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a[1].parquet": lambda frame, path: frame.to_parquet(path),
    "unmarked": lambda frame, path: frame.to_parquet(path),
    "a.feather": lambda frame, path: frame.to_feather(path),
    "stream.arrow": lambda frame, path: pl.from_pandas(frame).write_ipc_stream(path),
}


@pytest.mark.parametrize("path", WRITERS)
def test_every_format_keeps_cells_as_typed(path):
    rows = [
        ("NA", "null"),
        ("007", "1.50"),
        ("", "空的译文"),
        ('"Yes," he said;\tno', "two\n\nlines"),
        ("# not a comment", "a\u2028b"),
        ("=1<2", " TRUE "),
    ]
    WRITERS[path](pd.DataFrame(rows, columns=["Hyp", "REF"]), path)
    assert values(path) == rows


@pytest.mark.parametrize("path", WRITERS)
def test_long_files_lose_no_record(path):
    rows = [(f"hypothesis {i} " * 5, str(i)) for i in range(2500)]
    WRITERS[path](pd.DataFrame(rows, columns=PAIR), path)
    assert values(path) == rows


CELLS = st.text('a猫 ,;\t"\n#', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;\t"), st.booleans())
def test_what_a_csv_writer_wrote_is_read_back(rows, separator, quote_all):
    rows = [(str(i), *row) for i, row in enumerate(rows)]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("id", *PAIR), *rows])
    path = "a.tsv" if separator == "\t" else "a.csv"
    assert values(path, ("id", *PAIR), text.getvalue()) == rows


@given(st.lists(st.tuples(st.text(), st.text(st.characters())), min_size=1), st.booleans())
def test_what_a_json_writer_wrote_is_read_back(rows, has_nan):
    extra = {"loss": float("nan")} if has_nan else {}
    records = [{"hyp": hyp, "ref": ref, **extra} for hyp, ref in rows]
    expected = [tuple(json.loads(json.dumps(row))) for row in rows]
    assert values("a.jsonl", content="\n".join(map(json.dumps, records))) == expected
    assert values("a.json", content=json.dumps(records)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Results\n\nhyp,ref\na,b\nc,d\n",
        "Hyp,\n,\nhyp,ref\na,b\n,\n   \nc,d\n,\n,\n",
        "# Exported: today, at noon\nhyp,ref\na,b\nc,d",
        "Model,v2\nhyp,ref\na,b\nc,d",
        "sep=;\nhyp;ref\na;b\nc;d\n",
        ' Hyp , REF \na, "b"\nc, d\n',
        "ref,hyp,\rb,a,\rd,c,\r",
        "hyp,ref\na,b,\nc,d\n",
        "\ufeffhyp,ref\na,b\n\ufeffhyp,ref\nc,d\n",
        ",hyp,ref\n0,a,b\n,hyp,ref\n0,c,d\n",
    ],
)
def test_csv_as_people_save_it(content):
    assert values("a.csv", content=content) == [("a", "b"), ("c", "d")]


def test_a_title_or_a_text_is_not_taken_for_the_header():
    assert values("a.csv", ["hyp"], "Hyp\nid;hyp\n1;a\n") == [("a",)]
    assert values("a.csv", ["hyp"], ",hyp\n0,hyp\n1,a\n") == [("hyp",), ("a",)]
    assert values("a.csv", ["hyp"], 'hyp\n"a\n| hyp | b |"\n') == [("a\n| hyp | b |",)]


def test_empty_cells_of_a_lone_column_are_records():
    assert values("a.csv", ["hyp"], 'hyp\n\na\n""\n\n') == [("",), ("a",), ("",)]


@pytest.mark.parametrize(
    "rows",
    [
        [('"We agree.', "a"), ('We will go."', "b")],
        [('"Yes," he said', '"No"')],
        [('"Hello"', "a"), ("b", "c")],
        [('"Well, no."', "Well, no.")],
    ],
)
def test_quotation_marks_are_text_in_a_tsv_file_joined_by_hand(rows):
    assert values("a.tsv", content="\n".join(map("\t".join, [PAIR, *rows]))) == rows


def test_excels_quotes_around_commas_in_tsv_are_not_text():
    assert values("a.tsv", content='hyp\tref\n"Well, no."\tNo.\n') == [("Well, no.", "No.")]


def test_a_cell_may_be_a_whole_document():
    assert values("a.csv", content=f"hyp,ref\n{'a' * 300_000},b") == [("a" * 300_000, "b")]


@pytest.mark.parametrize("extra", ["", ', "loss": NaN'])
def test_json_numbers_keep_their_spelling(extra):
    lines = ['"hyp": 1.50, "ref": 1e3', f'"hyp": {10**30}, "ref": true']
    content = "".join(f"{{{line}{extra}}}\n" for line in lines)
    assert values("a.jsonl", content=content) == [("1.50", "1e3"), (str(10**30), "true")]


def test_typed_cells_of_spreadsheets_and_parquet_read_as_shown():
    workbook(data=[PAIR, [7, 0.1 + 0.2], [True, datetime.date(2024, 1, 2)], [0.00001, 10**12]])
    assert values("a.xlsx") == [("7", "0.3"), ("TRUE", "2024-01-02"), ("0.00001", str(10**12))]
    pl.DataFrame({"hyp": pl.Series([0.1], dtype=pl.Float32), "ref": [7]}).write_parquet("a.pq")
    assert values("a.pq") == [("0.1", "7")]


@pytest.mark.parametrize("path", ["a.jsonl", "a.parquet"])
def test_dotted_paths_reach_into_objects_and_lists(path):
    record = {"a.b": "flat", "out": {"choices": [{"text": "x"}, {"text": "y"}]}}
    pl.DataFrame([record]).write_parquet("a.parquet")
    pl.DataFrame([record]).write_ndjson("a.jsonl")
    names = ["a.b", "OUT.choices.0.text", "out.choices[-1].text", "out.choices.text"]
    assert values(path, names, convert=list) == [("flat", "x", "y", ["x", "y"])]
    with pytest.raises(InputError, match=r'no field "out\.choices\.2"'):
        values(path, ["out.choices.2"])


def test_json_of_texts_alone_or_beside_settings():
    assert values("a.json", ["text"], '["a", ""]') == [("a",), ("",)]
    assert values("a.json", ["id", "text"], '{"q1": "a", "q2": "b"}') == [("q1", "a"), ("q2", "b")]
    content = '{"ref": "test.txt", "logs": [{"a": 1}], "rows": [{"hyp": "a", "ref": "b"}]}'
    assert values("a.json", content=content) == [("a", "b")]


def test_records_carry_the_line_they_start_on():
    assert read("a.csv", content='T\nhyp,ref\n"a\nb",c\n\nd,e') == [(3, "a\nb", "c"), (6, "d", "e")]
    assert read("a.jsonl", ["a"], '\n{"a": 1}\n\n{"a": 2}') == [(2, "1"), (4, "2")]
    assert read("a.json", ["a"], '[\n{\n"a": 1},\n{"a": 2}]') == [(2, "1"), (4, "2")]
    assert read("a.jsonl", ["a"], '{\n"a": 1\n}\n{\n"a": 2\n}') == [(1, "1"), (4, "2")]
    workbook(notes=[["Read me"]], data=[[], [], [None, *PAIR], [], [None, "=a", "b"]])
    assert read("a.xlsx") == [(5, "=a", "b")]


GOOD = '{"hyp": "a", "ref": "b"}\n'


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("a.jsonl", GOOD * 9000 + '{"hyp": null, "ref": ""}', 'line 9001: field "hyp" is null'),
        ("a.jsonl", GOOD + '{"hyp": NaN, "ref": ""}', 'line 2: field "hyp" is NaN'),
        ("a.jsonl", GOOD + '{"hyp": "a"}', 'line 2: field "ref" is missing'),
        ("a.jsonl", GOOD + '{"hyp": {"x": 1}, "ref": ""}', r"line 2: .* keys \(x\)"),
        ("a.jsonl", GOOD + '{"hyp": ["a", "b"], "ref": ""}', "line 2: .* list of 2"),
        ("a.jsonl", GOOD * 9000 + '{"hyp": "cut', "line 9001: not valid JSON .* unterminated"),
        ("a.jsonl", '{"hyp": "a",\n' + GOOD, "line 1: not valid JSON"),
        ("a.jsonl", GOOD + '{"x":' + "[" * 200_000, "line 2: .* nested too deeply"),
        ("a.jsonl", "\n\n", "is empty"),
        ("a.json", "[]", "no records"),
        ("a.json", f"[{GOOD}{GOOD}]", "line 2: not valid JSON .* expecting ','"),
        ("a.json", f"[\n{GOOD}", "line 3: not valid JSON where it ends"),
        ("a.json", '{"hyp": ["a"], "ref": ["a", "b"]}', "hyp has 1, ref has 2"),
        ("a.json", f'{{"dev": [{GOOD}], "test": [{GOOD}]}}', r"several lists .*\(dev, test\)"),
        ("a.json", f'{{"q": {GOOD}, "q": {GOOD}}}', 'id "q" is repeated'),
        ("a.csv", "hyp,ref\na,b\nYes, sir,b\n", "line 3: .* 3 cells .* quotation marks"),
        ("a.csv", "hyp,ref\na\n", "line 2: .* 1 cell but"),
        ("a.csv", 'hyp,ref\na,b\n"open,b\nc,d\n', "line 3: cannot read the row"),
        ("a.csv", "id,hyp,ref,n\n1,a,b,2\nTotal,,,2\n", "line 3: .* totals"),
        ("a.csv", "id,hyp,ref,time\n,,,ms\n1,a,b,2\n", "line 2: .* units"),
        ("a.csv", "hyp,ref,hyp\na,b,c\n", '2 fields called "hyp"'),
        ("a.csv", "hyp,refs\na,b\n", 'no field "ref". Did you mean refs'),
        ("a.csv", "hyp,ref\n", "no records"),
        ("a.csv", "\n \n", "is empty"),
        ("a.xlsx", "hyp,ref\n", "Cannot read a.xlsx as a spreadsheet"),
        ("a.parquet", "hyp,ref\n" * 9, "Cannot read a.parquet as Parquet"),
        ("a.arrow", "hyp,ref\n" * 9, "Cannot read a.arrow as Arrow"),
        ("a.parquet", "", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(path, content, message):
    with pytest.raises(InputError, match=message):
        read(path, content=content)


def test_a_null_in_compressed_parquet_is_named_with_its_row():
    packed = io.BytesIO()
    pl.DataFrame({"hyp": ["a", None], "ref": ["b", "c"]}).write_parquet(packed)
    with gzip.open("a.parquet.gz", "wb") as file:
        file.write(packed.getvalue())
    with pytest.raises(InputError, match='row 2: field "hyp" is null'):
        read("a.parquet.gz")


def test_a_merged_cell_belongs_to_each_of_its_rows():
    frame = pd.DataFrame(
        {"doc": list("xxy"), "ref": list("rrr"), "n": [1, 2, 3], "hyp": list("abc")}
    )
    frame.set_index(["doc", "ref", "n"]).to_excel("a.xlsx", startrow=2, startcol=1)
    assert openpyxl.load_workbook("a.xlsx").active.merged_cells.ranges
    assert values("a.xlsx", ["doc", *PAIR]) == [("x", "a", "r"), ("x", "b", "r"), ("y", "c", "r")]


def test_an_opendocument_sheet_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f"<table:table-row>{cell * 2}</table:table-row>"
    sheet = f'<table:table table:name="data">{row * 2}</table:table>'.format(*PAIR, "007", "b")
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")
    assert values("a.ods") == [("007", "b")]


def test_faults_of_spreadsheets():
    workbook(data=[PAIR, ["#NAME?", "b"]])
    with pytest.raises(InputError, match=r"row 2: .* error #NAME\?"):
        read("a.xlsx")
    book = workbook(dev=[PAIR, ["a", "b"]], test=[PAIR, ["c", "d"]])
    with pytest.raises(InputError, match=r"several sheets .*: dev, test"):
        read("a.xlsx")
    book["dev"].sheet_state = "hidden"
    book.save("a.xlsx")
    assert values("a.xlsx") == [("c", "d")]
    book["test"]["ZZ200000"] = "stray"
    book.save("a.xlsx")
    with pytest.raises(InputError, match="reaches cell ZZ200000"):
        read("a.xlsx")


@pytest.mark.parametrize(("path", "module"), [("a.xlsx", "python_calamine"), ("a.pq", "polars")])
def test_a_missing_extra_gives_the_install_command(monkeypatch, path, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtraError, match=r"pip install .*\[tables\]"):
        read(path, content="")


def test_numbers_as_people_write_them():
    cells = [" 1.5", "−２", "0,125", "12,5", "1e-2", "TRUE", False, 3, "", None, "nan"]
    assert numbers(cells) == [1.5, -2, 0.125, 12.5, 0.01, 1, 0, 3, None, None, None]


@pytest.mark.parametrize("cell", ["good", "1,234", "inf", "1_0", "5%"])
def test_a_doubtful_number_is_refused(cell):
    with pytest.raises(InputError, match=f"line 2: field \"n\" is '{cell}'"):
        read("a.tsv", ["n"], f"n\tid\n{cell}\t1\n", numbers)


@pytest.mark.parametrize("rows", [5, 6])
def test_parquet_is_read_in_slices(tmp_path, monkeypatch, rows):
    import polars

    monkeypatch.setattr("wenheng.core.tables.arrow.FRAME_ROWS", 3)
    polars.DataFrame({"other": range(rows), "n": range(rows)}).write_parquet(tmp_path / "a.pq")
    blocks = open_table(Source(tmp_path / "a.pq")).read([Field("n", list)])
    found = [pair for block in blocks for pair in zip(block.rows, *block.columns, strict=True)]
    assert found == [(n + 1, n) for n in range(rows)]
