"""wenheng perplexity"""

from typing import Any

import click

from wenheng.cli.inputs import encoding_option
from wenheng.cli.output import Output, output_options
from wenheng.cli.progress import showing_progress


@click.command()
@click.argument("file")
@click.option("--model", metavar="NAME", help="A causal or masked model: a hub name or a folder.")
@click.option("--field", metavar="FIELD", help="The field with the text or the log-probabilities.")
@encoding_option
@click.option("--per-segment", metavar="FILE", help="Write each text's scores: .jsonl or .csv.")
@click.option("--tokenizer", metavar="NAME", help="Default: the model's own.")
@click.option("--max-length", type=int, metavar="N", help="Window size. Default: the model's.")
@click.option("--stride", type=int, metavar="N", help="Step between windows. Default: half of one.")
@click.option("--bos", metavar="TOKEN", help="The start token, or none. Default: the tokeniser's.")
@click.option("--dtype", metavar="TYPE", help="float32 (the default), bfloat16 or float16.")
@click.option("--device", metavar="DEVICE", help="Default: cuda, mps or cpu, the first present.")
@click.option("--batch-tokens", type=int, metavar="N", help="Default: 1,024 on cpu, else 8,192.")
@click.option("--trust-remote-code", is_flag=True, help="Run code that comes with the model.")
@click.option(
    "--scale",
    metavar="SCALE",
    help="What FILE's numbers are, without --model: ln (the default), log2, log10 or probability.",
)
@output_options
def perplexity(
    file: str,
    field: str | None,
    encoding: str,
    per_segment: str | None,
    scale: str | None,
    **options: Any,
) -> None:
    """Measure how well a language model predicts texts.

    FILE has one text a line or record; - is standard input. Without --model, it has each text's
    token log-probabilities instead. A masked model gives pseudo-perplexity.
    """
    from wenheng.core.files import Source
    from wenheng.score.comparison import Comparison
    from wenheng.score.perplexity.files import tally_logprob_file, tally_text_file
    from wenheng.score.perplexity.result import Perplexities, with_intervals
    from wenheng.score.perplexity.texts import Perplexity
    from wenheng.score.segment_file import check_records_output

    output = Output.take(options)
    given = [key for key, value in options.items() if value is not None and value is not False]
    if given and "model" not in given:
        raise click.UsageError(f"--{given[0].replace('_', '-')} needs --model.")
    if given and scale:
        raise click.UsageError("--scale is for a file of log-probabilities; drop it or --model.")
    source = Source(file, encoding)
    if per_segment:
        check_records_output(per_segment, [source.path])
    with showing_progress():
        if given:
            tally = tally_text_file(source, Perplexity(**options), field)
        else:
            tally = tally_logprob_file(source, field, scale)
        if per_segment:
            Perplexities(tally).write_segments(per_segment)
        if output.wants_ci(1):
            tally = with_intervals(tally, **output.resampling)
    output.print(Comparison(tally))
