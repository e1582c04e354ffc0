"""One table, written for a terminal, Markdown, LaTeX or a spreadsheet. Text stays text in each."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple


class Figure(NamedTuple):
    value: float | None
    decimals: int = 4
    interval: tuple[float, float] | None = None
    mark: str = ""  # "best", "tied" (not significantly worse than the best) or none

    def number(self, value: float | None) -> str:
        return "n/a" if value is None else f"{value:.{self.decimals}f}"

    @property
    def range(self) -> str:
        return f" [{', '.join(map(self.number, self.interval))}]" if self.interval else ""


Cell = str | Figure


class Table(NamedTuple):
    header: list[str]
    rows: list[list[Cell]]
    notes: Sequence[str] = ()
    signatures: Sequence[str] = ()

    def is_numeric(self, column: int) -> bool:
        return isinstance(self.rows[0][column], Figure)

    def legend(self, best: str, tied: str) -> list[str]:
        marks = {cell.mark for row in self.rows for cell in row if isinstance(cell, Figure)}
        parts = [f"{best} best"] if "best" in marks else []
        parts += [f"{tied} not significantly worse than the best"] if "tied" in marks else []
        return ["; ".join(parts) + "."] if parts else []


def printable(text: str) -> str:
    """One line without control characters, which could rewrite a terminal or end a row."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in text)


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(c) in ("W", "F"))
        for c in text
        if unicodedata.category(c) not in ("Mn", "Me", "Cf")
    )


def _grid(
    table: Table, text: Callable[[str], str], figure: Callable[[Figure], str]
) -> list[list[str]]:
    """The header and rows as strings, padded so that the columns line up."""
    rows: list[Sequence[Cell]] = [table.header, *table.rows]
    lines = [
        [figure(cell) if isinstance(cell, Figure) else text(printable(cell)) for cell in row]
        for row in rows
    ]
    for i, column in enumerate(zip(*lines, strict=True)):
        widest = max(map(_width, column))
        for line in lines:
            padding = " " * (widest - _width(line[i]))
            line[i] = padding + line[i] if table.is_numeric(i) else line[i] + padding
    return lines


def as_text(table: Table) -> str:
    legend = table.legend("*", "=")

    def figure(cell: Figure) -> str:
        mark = {"best": "*", "tied": "="}.get(cell.mark, " " if legend else "")
        return cell.number(cell.value) + mark + cell.range

    lines = ["  ".join(line).rstrip() for line in _grid(table, str, figure)]
    below = [printable(line) for line in (*legend, *table.notes, *table.signatures)]
    return "\n".join([*lines, "", *below] if below else lines)


def _markdown(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", text)


def as_markdown(table: Table) -> str:
    def figure(cell: Figure) -> str:
        form = {"best": "**{}**", "tied": "{}†"}.get(cell.mark, "{}")
        return form.format(cell.number(cell.value)) + cell.range

    header, *rows = _grid(table, _markdown, figure)
    rule = [
        "-" * max(_width(title) - 1, 2) + (":" if table.is_numeric(i) else "-")
        for i, title in enumerate(header)
    ]
    parts = ["\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *rows))]
    parts += [" ".join([*table.legend("Bold:", "†:"), *(_markdown(n) for n in table.notes)])]
    parts += ["\n".join(f"    {printable(signature)}" for signature in table.signatures)]
    return "\n\n".join(filter(None, parts))


_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\, a bracket or a star would be read as that command's argument
    "*": "{*}",
}


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in printable(text))


def as_latex(table: Table) -> str:
    def figure(cell: Figure) -> str:
        form = {"best": r"\textbf{%s}", "tied": r"\underline{%s}"}.get(cell.mark, "%s")
        interval = rf" {{\scriptsize{cell.range}}}" if cell.interval else ""
        return (form % cell.number(cell.value) + interval).replace("-", "$-$")

    header, *rows = (" & ".join(line) + r" \\" for line in _grid(table, _latex, figure))
    alignment = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header)))
    notes = " ".join([*table.legend("Bold:", "underlined:"), *map(_latex, table.notes)])
    signatures = [
        r"\texttt{"
        + re.sub(r"(,|\\textbar\{\})", r"\1\\allowbreak{}", _latex(signature))
        + r"}\par"
        for signature in table.signatures
    ]
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            r"\begin{table}",
            r"\centering",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\par\smallskip{\raggedright\scriptsize",
            *([notes + r"\par"] if notes else []),
            *signatures,
            "}",
            r"\end{table}",
        ]
    )


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def write_csv(file: Any, rows: Iterable[Iterable[Any]], separator: str = ",") -> None:
    import csv

    csv.writer(file, delimiter=separator).writerows(map(inert, row) for row in rows)


def as_csv(table: Table) -> str:
    """Unrounded, with an interval's ends and the mark in columns of their own."""
    from io import StringIO

    columns: list[list[Any]] = []
    for title, cells in zip(table.header, zip(*table.rows, strict=True), strict=True):
        figures = [cell for cell in cells if isinstance(cell, Figure)]
        columns.append([title, *([figure.value for figure in figures] or cells)])
        if any(figure.interval for figure in figures):
            for i, end in enumerate(("low", "high")):
                ends = (figure.interval and figure.interval[i] for figure in figures)
                columns.append([f"{title}_{end}", *ends])
        if any(figure.mark for figure in figures):
            columns.append([f"{title}_mark", *(figure.mark for figure in figures)])
    if table.signatures:
        columns.append(["signatures", *[" ".join(table.signatures)] * len(table.rows)])
    text = StringIO()
    write_csv(text, zip(*columns, strict=True))
    return text.getvalue().replace("\r\n", "\n").rstrip("\n")


FORMATS: dict[str, Callable[[Table], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "csv": as_csv,
}
