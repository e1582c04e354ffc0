"""The options that name a command's files of hypotheses and references."""

from collections.abc import Callable
from functools import wraps
from os.path import isdir
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from wenheng.cli.output import with_options

if TYPE_CHECKING:
    from wenheng.score.files import FileCorpus

Command = Callable[..., Any]


class Inputs(NamedTuple):
    hypotheses: tuple[str, ...]
    references: tuple[str, ...]
    hyp_field: tuple[str, ...]
    ref_field: tuple[str, ...]
    id_field: str | None
    ref_weights: tuple[str, ...]
    encoding: str

    def corpus(self) -> "FileCorpus":
        from wenheng.score.files import FileCorpus

        if any(map(isdir, self.hypotheses + self.references)):
            from wenheng.score.shards import ShardCorpus

            corpus = ShardCorpus(**self._asdict())
            if corpus.repeats_references():
                click.echo(
                    f"{self.hypotheses[0]}: its files share their references, but are scored "
                    "together as one system. To compare them, name the files, not the folder.",
                    err=True,
                )
            return corpus
        return FileCorpus(**self._asdict())


encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="The encoding of the text files, such as gb18030, big5 or utf-16. Default: utf-8.",
)

_OPTIONS = (
    click.argument("hypotheses", metavar="HYP...", nargs=-1, required=True),
    click.option(
        "-r",
        "--ref",
        "references",
        multiple=True,
        metavar="REF",
        help="A reference file, unless the HYP files hold the references. Any file may be text, "
        "jsonl, json, csv, tsv, parquet, arrow or xlsx; compressed; or - for standard input. "
        "A prefix names one file's format or encoding: csv:- or big5:ref.txt.",
    ),
    click.option(
        "--hyp-field",
        multiple=True,
        metavar="FIELD",
        help="The name or dotted path of the hypothesis, if it is not a usual one. "
        "Repeat for several systems in one file.",
    ),
    click.option(
        "--ref-field",
        multiple=True,
        metavar="FIELD",
        help="The same for the reference, or a list of them. Repeat for several.",
    ),
    click.option(
        "--id-field",
        metavar="FIELD",
        help="Join the files by this field. With 'none', pair rows even if their ids differ.",
    ),
    click.option(
        "--ref-weights",
        multiple=True,
        metavar="WEIGHTS",
        help="For deltableu: a number, a file or a field, once for each reference; "
        "or one field that lists a segment's weights.",
    ),
    encoding_option,
)


def input_options(command: Command) -> Command:
    """Add the options to a command, which receives them together as `inputs`."""

    @wraps(command)
    def with_inputs(**options: Any) -> Any:
        inputs = Inputs(*(options.pop(name) for name in Inputs._fields))
        return command(inputs=inputs, **options)

    return with_options(*_OPTIONS)(with_inputs)
