"""The options that `reason` and `serve` share, and the Reasoner that they describe."""

import os
from typing import TYPE_CHECKING, Any

import click

from wenheng.cli.inputs import encoding_option
from wenheng.cli.output import with_options

if TYPE_CHECKING:
    from wenheng.reason.reasoner import Reasoner

METHOD_NAMES = "auto (the default), leco, cot, sc, adaptive-sc or rci"

reasoner_options = with_options(
    click.option(
        "--model", required=True, metavar="NAME", help="A hub name, a folder, or a server's model."
    ),
    click.option("--base-url", metavar="URL", help="A server, such as http://127.0.0.1:8080/v1."),
    click.option("--api-key-env", metavar="NAME", help="The variable that holds the server's key."),
    click.option("--timeout", type=float, metavar="SECONDS", help="For a request. Default: 600."),
    click.option(
        "--concurrency",
        type=int,
        metavar="N",
        help="Solutions written at once. Default: 8 on a server; locally, as many as fit.",
    ),
    click.option("--max-tokens", type=int, metavar="N", help="For each reply. Default: 2,048."),
    click.option("--samples", type=int, metavar="N", help="The most that vote. Default: 10."),
    click.option("--rounds", type=int, metavar="N", help="The most for leco and rci. Default: 4."),
    click.option(
        "--temperature", type=float, metavar="T", help="After the first solution. Default: 0.7."
    ),
    click.option("--seed", type=int, metavar="N", help="Default: 0."),
    click.option(
        "--rethink",
        metavar="WAY",
        help="continue the kept steps, or put them in the prompt. Default: continue if possible.",
    ),
    click.option("--examples", metavar="FILE", help="Worked examples: question, solution, answer."),
    click.option(
        "--prompt", metavar="FILE", help="Your own prompt, with {question} in it: a file or a text."
    ),
    click.option("--system", metavar="TEXT", help="A system message."),
    click.option("--stop", multiple=True, metavar="TEXT", help="End a reply at this text."),
    encoding_option,
    click.option("--tokenizer", metavar="NAME", help="Default: the model's own."),
    click.option("--dtype", metavar="TYPE", help="Default: float32 on cpu, else bfloat16."),
    click.option(
        "--device", metavar="DEVICE", help="Default: cuda, mps or cpu, the first present."
    ),
    click.option("--trust-remote-code", is_flag=True, help="Run code that comes with the model."),
)


def prompt_file(options: dict[str, Any]) -> str | None:
    prompt = options["prompt"]
    return None if prompt is None or "{question}" in prompt else str(prompt)


def open_reasoner(options: dict[str, Any]) -> "Reasoner":
    from wenheng.core.files import Source
    from wenheng.reason.questions import read_questions
    from wenheng.reason.reasoner import Reasoner

    given = {key: value for key, value in options.items() if value is not None}
    encoding = given.pop("encoding")
    if path := prompt_file(options):
        if not os.path.exists(Source(path).path):
            raise click.UsageError("--prompt must be a file, or a text with {question} in it.")
        given["prompt"] = Source(path, encoding).whole_text().strip()
    if "examples" in given:
        given["examples"] = read_questions(
            given["examples"], encoding=encoding, with_solutions=True
        )
    return Reasoner(**given)
