"""Whole-command time and peak memory for each input format, at two sizes ten times apart."""

import gzip
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
from harness import Benchmark, lines, run_command, timed


def inputs(frame: pl.DataFrame, folder: Path, benchmark: Benchmark) -> Iterator[tuple[str, Any]]:
    """Write the segments in one format after another, and give the arguments that read them."""
    if benchmark.wants("text"):
        for name in ("prediction", "reference"):
            frame[[name]].write_csv(folder / name, include_header=False, quote_style="never")
        yield "text", [folder / "prediction", "-r", folder / "reference"]
    writers = {"jsonl": frame.write_ndjson, "csv": frame.write_csv, "json": frame.write_json}
    for suffix, write in (writers | {"parquet": frame.write_parquet}).items():
        if benchmark.wants(suffix):
            write(folder / f"a.{suffix}")
            yield suffix, [folder / f"a.{suffix}"]
            (folder / f"a.{suffix}").unlink()
    if benchmark.wants("gzip") or benchmark.wants("joined by id"):
        frame.write_ndjson(folder / "a.jsonl")
    if benchmark.wants("gzip"):
        with (
            (folder / "a.jsonl").open("rb") as plain,
            gzip.open(folder / "a.jsonl.gz", "wb", 1) as gz,
        ):
            shutil.copyfileobj(plain, gz)
        yield "gzip", [folder / "a.jsonl.gz"]
    if benchmark.wants("joined by id"):
        frame[["id", "prediction"]].reverse().write_ndjson(folder / "b.jsonl")
        yield "joined by id", [folder / "b.jsonl", "-r", folder / "a.jsonl", "--id-field", "id"]


def main() -> None:
    benchmark = Benchmark(__doc__)
    pair = benchmark.data / "wmt23/zh-en"
    hyps, refs = lines(pair / "systems/GPT4-5shot.txt"), lines(pair / "ref.txt")
    real = pl.DataFrame({"prediction": hyps, "reference": refs})
    for size in (100_000, 1_000_000):
        frame = pl.concat([real] * (size // len(real) + 1)).head(size).with_row_index("id")
        # Distinct texts, or Parquet would store and load each just once.
        frame = frame.with_columns(
            pl.format("{} {}", name, "id").alias(name) for name in real.columns
        )
        with tempfile.TemporaryDirectory() as folder:
            for work, arguments in inputs(frame, Path(folder), benchmark):
                command = [sys.executable, "-m", "wenheng", "score", *arguments, "-m", "bleu"]
                run = timed(partial(run_command, *command))
                _output, megabytes = run["result"]
                benchmark.record(
                    work=work,
                    segments=size,
                    seconds=round(run["seconds"], 2),
                    cpu_seconds=round(run["cpu_seconds"], 2),
                    megabytes=round(megabytes),
                )


if __name__ == "__main__":
    main()
