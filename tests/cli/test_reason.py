import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.browser import CHROMIUM, chromium
from tests import tiny_models as tiny
from tests.scripted import ScriptedBackend, completion, mock_server
from wenheng import InputError, Reasoner
from wenheng.core.journal import Journal
from wenheng.models.server import client

pytestmark = pytest.mark.compiled


def number_in(body):
    return int(body["messages"][0]["content"].rpartition("twice ")[2].partition("?")[0])


def doubling(body):
    """Greedy decoding gets the odd numbers wrong."""
    number = number_in(body)
    answer = 2 * number + (number % 2 and not body["temperature"])
    rest = f"~Doubling gives {answer}.\nThe answer is {answer}."
    return rest if body["messages"][1:] else f"We start from {number}.\n{rest}"


def write_questions(count):
    records = ({"id": i, "question": f"What is twice {i}?", "answer": 2 * i} for i in range(count))
    Path("q.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def written():
    return [json.loads(line) for line in Path("out.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def server():
    with mock_server(lambda body: server.reply(body), "vllm") as server:
        server.reply = doubling
        yield server


@pytest.fixture
def reason(cli, server):
    write_questions(20)
    return lambda *more, **options: cli(
        "reason", *more, "--model", "mock", "--base-url", server.url, **options
    )


def test_methods_are_compared_with_intervals_and_a_paired_test(reason):
    result = reason("q.jsonl", "--method", "cot", "--method", "leco", "-o", "out.jsonl", "--json")
    cot, leco = json.loads(result.stdout)["systems"]
    assert (cot["name"], cot["segments"]) == ("cot", 20)
    assert [(s["metric"], s["score"]) for s in leco["scores"]] == [
        ("accuracy", 1),
        ("generated_tokens", 25),
        ("prompt_tokens", 25),
        ("cached_tokens", 0),
        ("rounds", 2.5),
    ]
    assert cot["scores"][0]["ci"] == pytest.approx([0.2993, 0.7007], abs=1e-4)
    assert leco["scores"][0]["ci"] == pytest.approx([0.8389, 1], abs=1e-4)
    assert leco["scores"][0]["p_value"] < 0.01
    assert [(r["id"], r["method"]) for r in written()[:3]] == [(0, "cot"), (0, "leco"), (1, "cot")]


def test_score_reads_the_output(reason, cli):
    reason("q.jsonl", "--method", "cot", "-o", "out.jsonl")
    expected = {"prediction": "3", "reference": "2", "correct": False, "rounds": 1}
    assert written()[1].items() >= (expected | {"format_version": 1}).items()
    assert written()[1]["tokens"] == {"prompt": 10, "cached": 0, "generated": 13}
    scores = json.loads(cli("score", "out.jsonl", "-m", "exact", "--json").stdout)
    assert scores["systems"][0]["scores"][0]["score"] == 0.5


def test_one_question_shows_its_steps_in_colour_with_the_cut(reason):
    shown = reason("-q", "\x1b[2JWhat is twice 3?", "--method", "leco", color=True).stdout
    assert shown.index("\x1b[32m") < shown.index("cut here") < shown.index("Doubling gives 7.")
    assert "Answer: 6" in shown
    assert "\x1b[2J" not in shown


def test_a_killed_run_resumes_without_losing_or_repeating_a_question(reason, server):
    reached, killed = threading.Event(), threading.Event()

    def stall(body):
        if number_in(body) == 7:
            reached.set()
            killed.wait(60)
        return doubling(body)

    server.reply = stall
    options = ["q.jsonl", "--method", "cot", "-o", "out.jsonl", "--concurrency", "1"]
    command = [sys.executable, "-m", "wenheng", "reason", "--model", "mock", *options]
    with subprocess.Popen([*command, "--base-url", server.url]) as process:
        assert reached.wait(60)
        assert "Another run is writing" in reason(*options).stderr
        process.send_signal(signal.SIGKILL)
    killed.set()
    server.bodies.clear()
    assert reason(*options).exit_code == 0
    assert list(map(number_in, server.bodies)) == list(range(7, 20))
    assert [record["id"] for record in written()] == list(range(20))


@settings(max_examples=30)
@given(st.integers(0, 3000))
def test_a_file_cut_at_any_byte_resumes_to_the_same_file(tmp_path_factory, size):
    path = tmp_path_factory.mktemp("run") / "out.jsonl"
    reasoner = Reasoner(ScriptedBackend(lambda request: "答案是三。\u2028"), samples=1)
    reasoner.run(["一加二？", "二加一？"], ["cot", "sc"], output=path)
    whole = path.read_bytes()
    path.write_bytes(whole[:size])
    reasoner.run(["一加二？", "二加一？"], ["cot", "sc"], output=path)
    assert path.read_bytes() == whole


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--seed", 1], "seed was 0, and is now 1"),
        (["--method", "sc"], "methods was"),
        (["--system", "Be brief."], "prompt was"),
    ],
)
def test_a_run_is_not_resumed_under_other_settings(reason, change, message):
    reason("q.jsonl", "--method", "cot", "-o", "out.jsonl")
    before = Path("out.jsonl").read_bytes()
    result = reason("q.jsonl", "--method", "cot", "-o", "out.jsonl", *change)
    assert (result.exit_code, Path("out.jsonl").read_bytes()) == (1, before)
    assert message in result.stderr


@pytest.mark.parametrize(
    "content", [b"my notes", b'{"id": 1, "question": "Mine?"}', b'{"id": 1\n', b"\xff\n"]
)
def test_a_file_that_is_not_ours_is_left_alone(reason, content):
    Path("out.jsonl").write_bytes(content)
    assert "not a result" in reason("q.jsonl", "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_bytes() == content


def test_other_questions_are_not_resumed_but_more_are(tmp_path):
    reasoner = Reasoner(ScriptedBackend(lambda request: "The answer is 1."))
    path = tmp_path / "out.jsonl"
    reasoner.run(["A?"], "cot", output=path)
    reasoner.run(["A?", "B?"], "cot", output=path)
    assert len(reasoner.backend.requests) == len(list(Journal(path).lines())) == 2
    with pytest.raises(InputError, match="question 2 has changed"):
        reasoner.run(["A?", "C?"], "cot", output=path)
    with pytest.raises(InputError, match="not among"):
        reasoner.run(["A?"], "cot", output=path)


@pytest.mark.parametrize("output", [["-o", "q.jsonl"], ["--report", "q.jsonl"], ["-o", "a.csv"]])
def test_an_output_that_cannot_be_is_refused_before_any_work(reason, server, output):
    assert (reason("q.jsonl", *output).exit_code, server.headers) == (1, [])


def test_a_failed_question_does_not_end_the_batch_and_is_retried(reason, server):
    server.reply = lambda body: (400, {"error": "No."}) if number_in(body) == 4 else doubling(body)
    result = reason("q.jsonl", "--method", "cot", "-o", "out.jsonl")
    assert result.exit_code == 1
    assert "1 of 20 failed" in result.stderr
    assert "0.4500" in result.stdout
    assert [record["id"] for record in written() if record["error"]] == [4]
    server.reply = doubling
    assert reason("q.jsonl", "--method", "cot", "-o", "out.jsonl").exit_code == 0
    assert (len(server.bodies), [r["correct"] for r in written()]) == (21, [True, False] * 10)


def test_an_outage_ends_the_run_but_failures_cannot_bar_it_for_ever(reason, server, monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)
    write_questions(40)
    server.reply = lambda body: (500, {}) if number_in(body) < 30 else doubling(body)
    options = ["q.jsonl", "--method", "cot", "-o", "out.jsonl", "--concurrency", 1]
    assert "20 questions in a row failed" in reason(*options).stderr
    assert "30 of 40 failed" in reason(*options).stderr


def test_a_server_without_probabilities_gets_the_methods_that_still_work(reason, server):
    server.reply = lambda body: completion(doubling(body), lambda p: 0.0)
    result = reason("q.jsonl", "--method", "leco")
    assert result.exit_code == 1
    assert "only zeros" in result.stderr
    assert "cot, sc, adaptive-sc, rci" in result.stderr
    assert reason("q.jsonl", "--method", "rci").exit_code == 0


def test_the_key_is_written_nowhere(reason, server, monkeypatch):
    monkeypatch.setenv("KEY", "hush-hush")
    server.reply = lambda body: (400, {"error": "hush-hush"}) if number_in(body) else "It is 0."
    result = reason("q.jsonl", "--api-key-env", "KEY", "-o", "out.jsonl", "--report", "r.html")
    assert "[key]" in result.output
    assert "hush" not in result.output + Path("out.jsonl").read_text()


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_report_shows_the_plot_and_the_steps_as_text(reason, server):
    server.reply = lambda body: doubling(body).replace("We start", "<img src=x> We start")
    reason("q.jsonl", "--method", "leco", "--method", "cot", "--report", "r.html")
    with chromium() as browser:
        page, errors = browser.new_page(), []
        page.on("pageerror", errors.append)
        page.goto(Path("r.html").resolve().as_uri())
        page.wait_for_selector(".result")
        assert page.locator(".lines circle").count() == 2
        assert page.locator(".result").nth(1).locator(".cut").count() == 2
        assert "<img src=x>" in page.locator("div.step.sure").first.inner_text()
        page.select_option("#method", "cot")
        page.select_option("#filter", "wrong")
        assert (page.locator(".result").count(), page.locator("img").count(), errors) == (10, 0, [])


def test_a_local_model_solves_and_scores_given_steps(cli):
    network = tiny.network("llama", max_position_embeddings=400)
    model = ["--model", tiny.save("model", network, tiny.byte_tokenizer())]
    write_questions(3)
    assert cli("reason", "q.jsonl", *model, "--max-tokens", 9, "-o", "out.jsonl").exit_code == 0
    assert all(record["tokens"]["cached"] > 0 for record in written())
    Path("out.jsonl").unlink()
    records = [
        {"question": "Why?", "steps": ["a + b = c", "So. Thus it is."]},
        {"question": "How?"},
    ]
    Path("s.json").write_text(json.dumps(records))
    assert cli("reason", "s.json", *model, "--score-steps", "-o", "out.jsonl").exit_code == 1
    scored, empty = written()
    assert [step["text"] for step in scored["steps"]] == ["a + b = c\n", "So. Thus it is."]
    assert scored["weakest"] in (0, 1)
    assert "no solution" in empty["error"]
    shown = cli("reason", "-q", "Why?", "--solution", "We add them. We are done.", *model).stdout
    assert "the weakest step" in shown
