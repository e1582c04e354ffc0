"""wenheng analogy"""

import re
from typing import TYPE_CHECKING

import click

from wenheng.cli.inputs import encoding_option
from wenheng.cli.output import PRINTING_OPTIONS, echo, echo_json, print_comparison, with_options
from wenheng.cli.progress import showing_progress

if TYPE_CHECKING:
    from wenheng.mine.vectors.vectors import Neighbour, Vectors


def _answer(vectors: "Vectors", given: tuple[str, ...], method: str, top: int) -> "list[Neighbour]":
    """Signs may be joined to their words, unless that spells a word, such as c++."""
    words = [
        part
        for word in " ".join(given).split()
        for part in ([word] if word in vectors else re.split(r"([-+＋])|[:：?？]", word))
        if part
    ]
    words = ["+" if word == "＋" else word for word in words if word not in (":", "::")]
    if len(words) % 2 and all(sign in ("+", "-") for sign in words[1::2]):
        signed = list(zip(["+", *words[1::2]], words[::2], strict=True))
        plus, minus = ([word for sign, word in signed if sign == wanted] for wanted in "+-")
        return vectors.neighbours(plus, minus, method=method, top=top)
    if len(words) % 2 == 0 or {"+", "-"} & set(words):
        raise click.UsageError("Give a word, a sum such as A + B - C, or pairs and then a word.")
    if len(words) == 3:
        return vectors.analogy(*words, method=method, top=top)
    if method != "add":
        raise click.UsageError("Several pairs are averaged, so they take no --method.")
    return vectors.by_examples(zip(words[::2], words[1::2], strict=False), words[-1], top=top)


@click.command()
@click.argument("path", metavar="VECTORS")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option(
    "--method",
    type=click.Choice(["add", "mul"], False),
    default="add",
    help="3CosAdd (the default) or 3CosMul.",
)
@click.option("--top", type=int, default=10, metavar="N", help="How many answers. Default: 10.")
@click.option("--questions", metavar="FILE", help="Score analogies: four words a line.")
@click.option("--similarity", metavar="FILE", help="Score rated pairs: two words and a number.")
@click.option(
    "--limit", type=int, default=300_000, metavar="N", help="Words to search. Default: 300,000."
)
@encoding_option
@with_options(*PRINTING_OPTIONS)
def analogy(
    path: str,
    words: tuple[str, ...],
    method: str,
    top: int,
    questions: str | None,
    similarity: str | None,
    limit: int,
    encoding: str,
    table_format: str,
    as_json: bool,
) -> None:
    """Ask word vectors for neighbours and analogies, or test them.

    \b
    WORD             its neighbours
    A + B - C        the neighbours of a sum
    A B C            A is to B as C is to what?
    A B A2 B2 ... C  the same, by the mean offset of several pairs
    """
    from wenheng.mine.vectors.vectors import Vectors

    if sum(map(bool, (words, questions, similarity))) != 1:
        raise click.UsageError("Give words, --questions or --similarity: one of them.")
    vectors = Vectors.load(path)
    if words:
        from wenheng.report.tables import FORMATS, Figure, Table

        found = _answer(vectors, words, method, top)
        if as_json:
            return echo_json({"neighbours": [neighbour._asdict() for neighbour in found]})
        if not found:
            raise click.ClickException("The vectors have no other words.")
        table = Table(["word", "score"], [[word, Figure(score)] for word, score in found])
        return echo(FORMATS[table_format](table))
    from wenheng.mine.vectors.evaluation import evaluate_analogies, evaluate_similarity

    with showing_progress():
        if questions:
            scores = evaluate_analogies(
                vectors, questions, method=method, limit=limit, encoding=encoding, name=path
            )
        else:
            scores = evaluate_similarity(vectors, similarity or "", encoding=encoding, name=path)
    print_comparison(scores, table_format, as_json)
