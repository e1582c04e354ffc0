"""One cluster of two nodes on loopback serves the whole file."""

import json
import os
import random
import re
import secrets
import signal
import socket
import subprocess
import sys

import pytest

import wenheng
from wenheng.integrations import ray as on_ray
from wenheng.integrations.ray import scoring
from wenheng.integrations.ray.cluster import NODE_OPTIONS, loopback_only
from wenheng.score.corpus import ListCorpus
from wenheng.score.files import FileCorpus
from wenheng.score.shards import ShardCorpus

pytestmark = pytest.mark.compiled

METRICS = ["bleu", "chrf", "rougeL", "ter"]
SHARD = 50


def make_rows():
    """The first half is English, so a worker left to choose would take another tokeniser."""
    generator = random.Random(0)
    rows = []
    for i in range(8 * SHARD):
        words = ["the ", "cat ", "sat ", "in ", "2020."] if i < 4 * SHARD else "今天气很不好。"
        hyp, *refs = ("".join(generator.choices(words, k=12)) for _ in range(2 + i % 2))
        rows.append({"prediction": "<think>hm</think>" * (i % 99 == 0) + hyp, "references": refs})
    return rows


ROWS = make_rows()
HYPS, REFS = ([row[key] for row in ROWS] for key in ("prediction", "references"))


def described(scores):
    return [score.to_dict() for score in scores.values()]


@pytest.fixture(scope="module")
def ray():
    with pytest.MonkeyPatch.context() as patch, loopback_only():
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))  # or Ray saves one in ~/.ray
        patch.delenv("RAY_ADDRESS", raising=False)
        import ray
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, **NODE_OPTIONS)
            cluster.connect()
            ray.test_cluster = cluster
            yield ray
        finally:
            ray.shutdown()
            cluster.shutdown()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shards").mkdir()
    for i in range(8):
        lines = [json.dumps(row) + "\n" for row in ROWS[i * SHARD : (i + 1) * SHARD]]
        (tmp_path / f"shards/part-{i}.jsonl").write_text("".join(lines))
    return tmp_path / "shards"


def test_the_cluster_is_on_loopback_without_the_process_that_calls_out(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 2
    assert "dashboard" not in ray.test_cluster.head_node.all_processes


def test_a_dataset_gives_the_local_scores_and_intervals(ray):
    dataset = ray.data.from_items(ROWS, override_num_blocks=8).map(lambda row: row)
    scores = on_ray.evaluate(dataset, METRICS, ci=True)
    assert described(scores) == described(wenheng.evaluate(HYPS, REFS, METRICS, ci=True))
    assert "tokenize=zh" in scores["bleu"].signature
    assert not dataset.context.execution_options.preserve_order


def test_a_datasets_steps_run_once_and_its_columns_are_systems(ray, tmp_path, monkeypatch):
    def generate(row):
        with (tmp_path / "calls").open("a") as calls:
            calls.write("x")
        return row | {"copy": row["references"][0]}

    monkeypatch.setattr(scoring, "PIECE_BYTES", 10_000)  # splits the single block
    dataset = ray.data.from_items(ROWS, override_num_blocks=1).map(generate)
    corpus = on_ray.DatasetCorpus(dataset, ["prediction", "copy"])
    systems = {"prediction": HYPS, "copy": [refs[0] for refs in REFS]}
    local = wenheng.compare(systems, REFS)
    remote = wenheng.compare(corpus, tally=on_ray.tally(corpus))
    assert remote.to_dict() == local.to_dict()
    assert list(remote.texts()) == list(local.texts())
    assert len((tmp_path / "calls").read_text()) == len(ROWS)


def test_shards_give_the_local_scores_from_both_nodes_though_a_worker_is_killed(ray, folder):
    notes, doomed = folder.parent, HYPS[5 * SHARD + 10]

    def length(hypothesis, reference):
        if ray.get_runtime_context().get_task_id():  # in a worker of this file's cluster
            (notes / f"node-{ray.get_runtime_context().get_node_id()}").touch()
            if hypothesis == doomed and not (notes / "killed").exists():
                (notes / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return len(hypothesis) / 7

    scores = on_ray.evaluate(folder, [*METRICS, length])
    assert (notes / "killed").exists()
    assert len(list(notes.glob("node-*"))) == 2
    assert described(scores) == described(wenheng.evaluate(HYPS, REFS, [*METRICS, length]))


def test_files_and_shards_give_the_local_rows(ray, folder, monkeypatch):
    monkeypatch.setattr(scoring, "PIECE_BYTES", 5000)
    monkeypatch.setattr("wenheng.score.corpus.MOST_BATCH_SEGMENTS", 30)
    scorer = wenheng.Scorer(["bleu", "rougeL:tokenize=jieba"], keep_think=True)
    corpora = [
        ListCorpus({"a": HYPS, "b": HYPS[::-1]}, REFS),
        FileCorpus(folder / "part-0.jsonl"),
        ShardCorpus(folder),
    ]
    for corpus in corpora:
        remote, local = on_ray.tally(corpus, scorer), scorer.tally(corpus)
        assert [c.rows for c in remote.columns] == [c.rows for c in local.columns]
        assert wenheng.Comparison(remote).to_dict() == wenheng.Comparison(local).to_dict()


def test_bad_input_is_named_by_its_place(ray, folder):
    rows = [*ROWS[:333], {"prediction": None, "references": ["a"]}]
    with pytest.raises(wenheng.InputError, match="row at index 333: the hypothesis is None"):
        on_ray.evaluate(ray.data.from_items(rows, override_num_blocks=4))
    with pytest.raises(wenheng.InputError, match="Did you mean prediction"):
        on_ray.evaluate(ray.data.from_items(rows[:2]), hyp_field="predictions")
    with (folder / "part-6.jsonl").open("a") as shard:
        shard.write("{not json\n")
    with pytest.raises(wenheng.InputError, match=r"part-6.jsonl, line 51"):
        on_ray.evaluate(folder)


def test_a_worker_with_another_version_is_refused(ray, folder, monkeypatch):
    monkeypatch.setattr("wenheng.score.result.VERSION", "0.0.0")
    with pytest.raises(wenheng.WenhengError, match="same versions on every node"):
        on_ray.evaluate(folder)


def test_a_fault_in_the_users_function_is_named(ray, folder):
    with pytest.raises(wenheng.WenhengError, match="failed: ZeroDivisionError: division by zero"):
        on_ray.evaluate(folder, lambda hypothesis, reference: 1 / 0)


# The command, with the first worker that counts anything killing itself.
DYING = """
import os, signal, sys
from wenheng.cli.main import main
from wenheng.integrations.ray import scoring

note = sys.argv.pop()

def dying(job, piece):
    from wenheng.integrations.ray.scoring import _count

    if not os.path.exists(note):
        open(note, "w").close()
        os.kill(os.getpid(), signal.SIGKILL)
    return _count(job, piece)

scoring._count = dying
main()
"""


def test_the_command_prints_the_local_json_though_its_worker_is_killed(ray, folder, cli):
    arguments = ["score", str(folder), "--ci", "--json"]
    note = folder.parent / "killed"
    result = subprocess.run(
        [sys.executable, "-c", DYING, *arguments, "--engine", "ray", note],
        env=os.environ | {"RAY_ADDRESS": ray.test_cluster.address},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert note.exists()
    assert (result.returncode, result.stdout) == (0, cli(*arguments).stdout)
    assert json.loads(result.stdout)["systems"][0]["segments"] == len(ROWS)


def test_without_an_address_the_command_starts_a_private_cluster(ray, folder, cli):
    arguments = ["score", str(folder / "part-7.jsonl"), "--threads", "1"]
    result = subprocess.run(
        [sys.executable, "-m", "wenheng", *arguments, "--engine", "ray"],
        capture_output=True,
        text=True,
        timeout=300,
    )
    local = cli(*arguments)
    notes = [re.sub(r"Segments \w+: .*\n", "", run.stderr) for run in (result, local)]  # progress
    assert (result.returncode, result.stdout, notes[0]) == (0, local.stdout, notes[1])


@pytest.mark.parametrize(
    ("form", "message"),
    [("127.0.0.1:{}", "refused"), ("127.0.0.1", "neither"), ("ray://127.0.0.1:{}", "job submit")],
)
def test_a_wrong_address_is_refused_at_once(folder, cli, monkeypatch, form, message):
    monkeypatch.setattr("ray.is_initialized", lambda: False)
    monkeypatch.setattr("ray.shutdown", lambda: None)  # the other tests' session stays
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_ADDRESS", form.format(deaf.getsockname()[1]))
        result = cli("score", folder, "--engine", "ray")
    assert result.exit_code == 1
    assert message in result.stderr


def test_integers_are_digits_unless_they_are_token_ids():
    import pyarrow

    from wenheng.integrations.ray.dataset import table_corpus

    table = pyarrow.table({"text": ["42"], "number": [42], "list": [[7, 42]]})
    for hyp, ref in [("text", "number"), ("number", "text"), ("text", "list")]:
        assert (
            wenheng.Scorer("exact").score(table_corpus(table, [hyp], ref))[0].scores["exact"] == 1
        )
    assert table_corpus(table, ["list"], "list").entries == [[7, 42]]
