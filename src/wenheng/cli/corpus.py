"""The options that `embed` and `mine` share."""

from pathlib import Path
from typing import Any

import click

from wenheng.cli.inputs import encoding_option
from wenheng.cli.output import with_options

corpus_options = with_options(
    click.argument("corpus", metavar="CORPUS...", nargs=-1, required=True),
    click.option("--field", metavar="FIELD", help="The field that holds the text."),
    encoding_option,
    click.option("--pretokenized", is_flag=True, help="Split at white space only."),
    click.option("--dictionary", metavar="FILE", help="Words to keep whole, one a line."),
    click.option("--arch", metavar="NAME", help="cbow (the default) or skipgram."),
    click.option("--dim", type=int, metavar="N", help="Default: 100."),
    click.option("--window", type=int, metavar="N", help="The widest radius. Default: 5."),
    click.option("--negative", type=int, metavar="N", help="Noise words. Default: 5."),
    click.option("--hs", is_flag=True, default=None, help="Hierarchical softmax, not noise words."),
    click.option("--min-count", type=int, metavar="N", help="Drop rarer words. Default: 5."),
    click.option("--epochs", type=int, metavar="N", help="Default: 5; for mine, 10 or more."),
    click.option("--sample", type=float, metavar="X", help="Subsampling. Default: 0.001."),
    click.option("--rate", type=float, metavar="X", help="At the start. Default: 0.025."),
    click.option("--threads", type=int, metavar="N", help="1 is reproducible. Default: all cores."),
    click.option("--seed", type=int, metavar="N", help="Default: 0."),
)


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in options.items() if value is not None}
    return given | {"corpus": list(map(Path, options["corpus"]))}


def input_paths(options: dict[str, Any], *others: str | None) -> list[str]:
    from wenheng.core.files import Source

    paths = (*options["corpus"], options["dictionary"], *others)
    return [Source(path).path for path in paths if path]
