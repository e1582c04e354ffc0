"""wenheng embed"""

from typing import Any

import click

from wenheng.cli.corpus import corpus_options, given_options, input_paths
from wenheng.cli.output import echo
from wenheng.cli.progress import showing_progress


@click.command()
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="VECTORS",
    help=".txt or .bin for word2vec's formats; any other, such as .vectors, opens at once.",
)
@corpus_options
@click.option("--keep-case", is_flag=True, help="Do not lower the case of raw text.")
def embed(output: str, **options: Any) -> None:
    """Train word2vec on raw Chinese or English.

    Each CORPUS is a file with a text a line or record, or a folder of such files.
    """
    from wenheng.mine.vectors.files import check_vectors_output
    from wenheng.mine.word2vec import api

    check_vectors_output(output, input_paths(options))
    with showing_progress():
        vectors = api.embed(**given_options(options))
    vectors.save(output)
    echo(f"{output}: {len(vectors):,} words, {vectors.matrix.shape[1]} dimensions")
    echo("Loss by epoch: " + " ".join(f"{loss:.3f}" for loss in vectors.losses))
