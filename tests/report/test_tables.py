import csv

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from wenheng.report.tables import Figure, Table, as_csv, as_latex, as_markdown, as_text


def table(*names):
    rows = [[name, Figure(12.345, 2, (10, 14), "best")] for name in names]
    return Table(["system", "bleu"], rows, signatures=["bleu:max_ngram_order=4|refs=1"])


def test_columns_line_up_with_chinese_names():
    lines = as_text(table("基线模型", "base", "Cafe\u0301")).splitlines()[:4]
    assert len(set(map(cell_len, lines))) == 1
    assert lines[2] == "base      12.35* [10.00, 14.00]"


def test_a_name_cannot_control_the_terminal():
    assert "\x1b" not in as_text(table("\x1b[2Jname"))


@given(st.text("a模 |*_`<>&[]()!\\~#$-", min_size=1).map(lambda name: f"x{name}x"))
def test_a_name_stays_text_in_markdown(name):
    tokens = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(as_markdown(table(name)))
    )
    cell = [token for token in tokens if token.type == "inline"][2]
    assert [(part.type, part.content) for part in cell.children] == [("text", name)]


def test_a_name_stays_text_in_latex():
    latex = as_latex(table(r"[a_b] 5% & \input{x}"))
    assert r"{[}a\_b] 5\% \& \textbackslash{}input\{x\} & \textbf{12.35}" in latex
    assert r"max\_ngram\_order=4" in latex


def test_a_name_is_no_formula_in_csv_and_numbers_are_whole():
    (row,) = csv.DictReader(as_csv(table('=SUM(A1),"x"')).splitlines())
    assert (row["system"], row["bleu"], row["bleu_low"]) == ('\'=SUM(A1),"x"', "12.345", "10")
