import gzip
import json
from pathlib import Path

import polars
import pytest

import wenheng
from wenheng.score.shards import ShardCorpus

HYPS = ["the old bridge was shut", "it rained", "今天天气很好", "夜车十点出发"]
REFS = ["the old bridge was closed", "it rained.", "今天天气不好", "夜班列车十点出发"]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        data = text.encode()
        Path(name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)


def texts(corpus):
    return [pair for b in corpus.batches() for pair in zip(*b.systems, b.references, strict=True)]


def test_shards_pair_by_number_and_run_in_its_order():
    for number, hyp, ref in zip((1, 2, 10, 11), HYPS, REFS, strict=True):
        write({f"out/gpt4-{number}.txt": hyp, f"ref/part_{number:03}.zh.txt.gz": ref})
    write({"out/_SUCCESS": "", "out/.gpt4-1.txt.crc": "x", "out/_temporary/gpt4-3.txt": "x"})
    corpus = ShardCorpus("out", "ref")
    assert texts(corpus) == list(zip(HYPS, REFS, strict=True))
    assert corpus.place(2).startswith(f"{Path('out/gpt4-10.txt').absolute()}, line 1")
    assert wenheng.compare(corpus)["out"] == wenheng.evaluate(HYPS, REFS)


def test_fields_are_read_across_nested_and_empty_shards():
    for i, (hyp, ref) in enumerate(zip(HYPS, REFS, strict=True)):
        row = {"id": f"s{i}", "a": hyp, "b": ref, "reference": ref, "day": f"d{i // 2}", "comet": i}
        write({f"out/day={i // 2}/{i}.jsonl": json.dumps(row)})
    write({"out/day=0/9.jsonl": ""})
    both = ShardCorpus("out", hyp_field=["a", "b"])
    assert both.names == ["out:a", "out:b"]
    assert texts(both) == list(zip(HYPS, REFS, REFS, strict=True))
    assert both.ids() == ["s0", "s1", "s2", "s3"]
    assert both.shared_column("day") == ["d0", "d0", "d1", "d1"]
    assert ShardCorpus("out", hyp_field="a").system_numbers("comet") == [[0, 1, 2, 3]]


@pytest.mark.parametrize("suffix", ["parquet", "csv", "json", "jsonl.gz"])
def test_a_shard_with_a_header_or_schema_but_no_rows_is_passed_over(suffix):
    frame = polars.DataFrame({"prediction": HYPS, "reference": REFS})
    Path("out").mkdir()
    for i, part in enumerate([frame[:0], frame[:3], frame[:0], frame[3:]]):
        if suffix == "jsonl.gz":
            write({f"out/{i}.{suffix}": part.write_ndjson()})
        else:
            getattr(part, f"write_{suffix}")(f"out/{i}.{suffix}")
    assert texts(ShardCorpus("out")) == list(zip(HYPS, REFS, strict=True))


def test_a_shard_that_is_empty_on_one_side_only_is_refused():
    write({"out/0.txt": "a", "out/1.txt": "", "ref/0.txt": "a", "ref/1.txt": "b"})
    with pytest.raises(wenheng.InputError, match=r"out.1.txt is empty"):
        texts(ShardCorpus("out", "ref"))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("out/0.txt out/1.txt ref/0.txt", "ref has 1 shards but out has 2"),
        ("out/0.txt out/1.txt ref/0.txt ref/2.txt", "2.txt would pair with out.1.txt"),
        ("out/0.txt out/run.log ref/0.txt ref/run.log", "different kinds of file"),
        ("out/_SUCCESS ref/0.txt", "out has no files"),
        ("out/0.txt ref", "ref is a file"),
        ("out/0.txt", "ref does not exist"),
    ],
)
def test_folders_that_do_not_match_are_refused(names, message):
    write(dict.fromkeys(names.split(), "text"))
    with pytest.raises(wenheng.InputError, match=message):
        ShardCorpus("out", "ref")


def test_one_file_of_values_is_not_reused_for_every_shard():
    write(dict.fromkeys(["out/0.txt", "out/1.txt", "ref/0.txt", "ref/1.txt", "values.txt"], "1"))
    with pytest.raises(wenheng.InputError, match="cannot go with folders"):
        ShardCorpus("out", "ref", ref_weights="values.txt")
    with pytest.raises(wenheng.InputError, match="cannot go with folders"):
        ShardCorpus("out", "ref").shared_column("values.txt")


def test_an_output_may_not_join_the_shards(cli):
    write({"out/0.csv": "pred,ref\na,b\n"})
    result = cli("score", "out", "--per-segment", "out/scores.csv")
    assert (result.exit_code, "next run would read it" in result.stderr) == (1, True)


@pytest.mark.parametrize(("reference", "is_noted"), [("b", True), ("d", False)])
def test_a_folder_of_systems_gets_a_note(cli, reference, is_noted):
    write({"out/x.csv": "pred,ref\na,b\n", "out/y.csv": f"pred,ref\nc,{reference}\n"})
    assert ("together as one system" in cli("score", "out").stderr) is is_noted
