"""Print results: the one JSON shape, or a table."""

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from wenheng.score.result import SystemResult

_PER_CENT = ("bleu", "deltableu", "chrf", "chrf++", "ter")


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def print_results(results: "Sequence[SystemResult]", *, as_json: bool) -> None:
    for result in results:
        for key, score in result.scores.items():
            if note := score.details.get("note"):
                click.echo(f"{result.name}, {key}: {note}", err=True)
    if as_json:
        import json

        systems = [result.to_dict() for result in results]
        click.echo(json.dumps({"systems": systems}, ensure_ascii=False, indent=2))
        return
    rows = [["system", *results[0].scores]]
    for result in results:
        scores = result.scores.values()
        rows.append([result.name, *(f"{s:.{2 if s.metric in _PER_CENT else 4}f}" for s in scores)])
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        padded = [cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)]
        click.echo("  ".join([name + " " * (widths[0] - _width(name)), *padded]))
    click.echo()
    for score in results[0].scores.values():
        click.echo(score.signature)
