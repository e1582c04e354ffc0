import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wenheng

pytestmark = pytest.mark.compiled
COMMAND = [sys.executable, "-m", "wenheng"]
REFS = ["the cat is on the mat", "it rained all night long", "we met at noon today"]
GOOD = ["the cat sat on the mat", "it rained all night", "we met at noon today"]
POOR = ["a cat sat", "rain fell at night", ""]


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


@pytest.fixture
def score(cli):
    write("ref.txt", REFS)
    write("good.txt", GOOD)
    write("poor.txt", POOR)

    def run(*arguments):
        result = cli("score", *arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_json_has_the_python_scores_in_the_order_asked(score):
    expected = wenheng.evaluate(GOOD, REFS, ["rougeL", "bleu"])
    printed = score("good.txt", "-r", "ref.txt", "-m", "ROUGEL", "-m", "bleu")
    scores = [score.to_dict() for score in expected.values()]
    assert printed == {"systems": [{"name": "good.txt", "segments": 3, "scores": scores}]}
    assert list(scores[0]) == ["metric", "score", "details", "signature", "ci", "p_value"]


def test_several_systems_keep_their_order_and_are_tested_against_the_first(score):
    systems = score("poor.txt", "good.txt", "poor.txt", "-r", "ref.txt")["systems"]
    assert [system["name"] for system in systems] == ["poor.txt", "good.txt", "poor.txt"]
    first, better, copy = (system["scores"][1] for system in systems)
    assert (first["p_value"], copy["p_value"]) == (None, 1)
    assert better["details"]["uncorrected_p_value"] == pytest.approx(1 / 4, abs=0.05)
    assert better["ci"][0] < better["score"] < better["ci"][1]
    unsure = score("poor.txt", "good.txt", "-r", "ref.txt", "--no-ci")["systems"][1]["scores"][1]
    assert (unsure["score"], unsure["ci"], unsure["p_value"]) == (better["score"], None, None)


def test_the_table_is_sorted_and_signed(score, cli):
    lines = cli("score", "poor.txt", "good.txt", "-r", "ref.txt", "-m", "wer", "--no-ci").stdout
    assert lines.splitlines()[:3] == ["system      wer", "good    0.1250*", "poor    0.8750"]
    assert "wer:tokenize=none|refs=1|wenheng=" in lines


def test_think_blocks_are_reported_and_can_be_kept(score, cli):
    write("think.txt", [f"<think>hmm</think>{REFS[0]}", *REFS[1:]])
    arguments = ["think.txt", "-r", "ref.txt", "-m", "exact"]
    assert "1 of 3 segments have a <think> block" in cli("score", *arguments).stderr
    assert score(*arguments)["systems"][0]["scores"][0]["score"] == 1
    assert score(*arguments, "--keep-think")["systems"][0]["scores"][0]["score"] == 2 / 3


def write_records(name, hyps, **fields):
    rows = zip(hyps, REFS, *fields.values(), strict=True)
    keys = ["prediction", "reference", *fields]
    return write(name, [json.dumps(dict(zip(keys, row, strict=True))) for row in rows])


def test_fields_give_groups_clusters_and_scores(score):
    shared = {"domain": ["news", "chat", "news"], "doc": ["a", "b", "b"]}
    write_records("a.jsonl", GOOD, comet=[0.5, 0.7, 0.9], **shared)
    write_records("b.jsonl", POOR, comet=[0.1, 0.2, 0.0], **shared)
    options = ["-m", "exact", "--scores", "comet", "--group-by", "domain", "--cluster-by", "doc"]
    printed = score("a.jsonl", "b.jsonl", *options)
    comet = printed["systems"][0]["scores"][1]
    assert (comet["metric"], comet["score"]) == ("comet", pytest.approx(0.7))
    assert "clusters=2" in comet["signature"]
    exact = {g["name"]: g["systems"][0]["scores"][0]["score"] for g in printed["groups"]}
    assert exact == {"chat": 0, "news": 0.5}


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": ["8", "6", "10"], "b.txt": ["3", "2", "1"]},
        {"wide.csv": ["poor,good", "3,8", "2,6", "1,10"]},
        {"long.csv": ["system,score", "good,8", "poor,3", "good,6", "poor,2", "good,10", "poor,1"]},
        {
            "keyed.tsv": [
                "System\tsegment\thuman",
                *("poor.txt\t3\t1", "poor.txt\t2\t2", "poor.txt\t1\t3", "other\t1\t0"),
                *("good.txt\t1\t7", "good.txt\t1\t9", "good.txt\t2\t6", "good.txt\t3\t10"),
            ]
        },
    ],
)
def test_human_scores_come_in_any_layout(score, files):
    options = [part for name in files for part in ("--human", write(name, files[name]))]
    found = score("good.txt", "poor.txt", "-r", "ref.txt", "-m", "chrf", *options)["correlations"]
    systems = {"good": GOOD, "poor": POOR}
    expected = wenheng.compare(systems, REFS, "chrf", human=[[8, 6, 10], [3, 2, 1]]).to_dict()
    assert found == expected["correlations"]
    assert found[0]["pearson"] > 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "blue"], "Unknown metric 'blue'. Did you mean bleu?"),
        (["-m", "bleu:tokenise=zh"], "Did you mean tokenize?"),
        (["--per-segment", "ref.txt"], "Will not write ref.txt"),
        (["--human", "human"], 'has no field "human"'),
        (["--human", "missing.txt"], "missing.txt"),
        (["--resamples", "3"], "resamples must be from"),
    ],
)
def test_a_mistake_gets_one_message_and_no_output(score, cli, arguments, message):
    result = cli("score", "good.txt", "-r", "ref.txt", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert Path("ref.txt").read_text().splitlines() == REFS


def test_version_says_that_the_kernels_are_compiled(cli):
    assert cli("--version").stdout == f"wenheng {wenheng.__version__} (compiled)\n"


@pytest.mark.parametrize("arguments", [["--help"], ["score", "good.txt", "-r", "ref.txt"]])
def test_help_and_plain_scoring_load_no_heavy_library(score, arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "rich", "jinja2", "torch", "regex", "Cython", "polars"}


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_a_long_pair(score):
    write("long.txt", ["a b c d " * 30_000] * 200)  # hours of ROUGE-W
    command = [*COMMAND, "score", "long.txt", "-r", "long.txt", "-m", "rougeW"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            time.sleep(3)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == 130
            assert process.stderr.read().strip() == b"Interrupted."
        finally:
            process.kill()


def test_the_file_that_takes_the_printed_results_is_not_replaced(cli):
    arguments = ["score", write("a.txt", GOOD), "-r", write("r.txt", REFS)]
    with Path(write("log.txt", ["earlier"])).open("a") as log:
        done = subprocess.run([*COMMAND, *arguments, "--per-segment", "log.txt"], stdout=log)
    assert (done.returncode, Path("log.txt").read_text()) == (1, "earlier\n")


@pytest.mark.parametrize(("flags", "printed"), [([], b"\\u6a21"), (["--json"], "模".encode())])
def test_a_chinese_name_can_be_printed_to_a_western_code_page(cli, monkeypatch, flags, printed):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    arguments = ["score", write("模.txt", GOOD), "-r", write("r.txt", REFS), *flags]
    assert printed in subprocess.check_output([*COMMAND, *arguments])
