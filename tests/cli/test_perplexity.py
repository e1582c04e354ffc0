import gzip
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

from tests import tiny_models as tiny

pytestmark = pytest.mark.compiled

EXAMPLES = Path(__file__).parents[2] / "examples" / "perplexity"
TEXTS = ["Hi, you", "今天天气很好"]
RECORDS = "".join(json.dumps({"id": i, "text": text}) + "\n" for i, text in enumerate(TEXTS))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny.save(tmp_path_factory.mktemp("model"), tiny.network("gpt2"), tiny.byte_tokenizer())


@pytest.fixture(scope="module")
def expected():
    loop = tiny.plain_loop(tiny.network("gpt2"), tiny.byte_tokenizer(), TEXTS)
    return pytest.approx(tiny.corpus_perplexity(loop), rel=1e-5)


def first_score(result):
    assert result.exit_code == 0, result.output
    score = json.loads(result.stdout)["systems"][0]["scores"][0]
    assert score["metric"] == "perplexity"
    return score


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", "\n".join(TEXTS).encode(), []),
        ("a.txt", "\r\n\r\n".join(TEXTS).encode("utf-8-sig"), []),
        ("a.txt", "\n".join(TEXTS).encode("gb18030"), ["--encoding", "gb18030"]),
        ("a.jsonl.gz", gzip.compress(RECORDS.encode()), []),
        ("records", RECORDS.encode(), []),
        ("a.csv", 'Prompt;Output\nx;"Hi, you"\ny;今天天气很好\n'.encode(), []),
        ("a.tsv", "a\tb\nx\tHi, you\ny\t今天天气很好\n".encode(), ["--field", "b"]),
    ],
)
def test_every_form_of_file_gives_the_same_score(cli, model, expected, name, content, options):
    Path(name).write_bytes(content)
    result = cli("perplexity", name, "--model", model, "--json", *options)
    assert first_score(result)["score"] == expected


def test_standard_input_with_an_interval(cli, model, expected):
    score = first_score(cli("perplexity", "-", "--model", model, "--json", "--ci", input=RECORDS))
    assert score["score"] == expected
    assert score["ci"][0] < score["score"] < score["ci"][1]


def test_each_texts_scores_are_written(cli, model):
    for name in ("out.jsonl", "out.csv"):
        cli("perplexity", "-", "--model", model, "--per-segment", name, input="Hi\n\n天\n")
    records = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [(r["segment"], r["tokens"], r["characters"]) for r in records] == [
        (1, 2, 2),
        (2, 0, 0),
        (3, 3, 1),
    ]
    assert records[0]["perplexity"] == pytest.approx(math.exp(-records[0]["log_likelihood"] / 2))
    assert records[1]["perplexity"] is None
    assert Path("out.csv").read_text("utf-8-sig").splitlines()[2].startswith("2,,,")


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("p.txt", ".5 .4 .3 .4 .5 .6", ["--scale", "probability"]),
        ("p.txt", "0.5,0.4, 0.3\n\n[0.4, 0.5,0.6]\n", ["--scale", "probability"]),
        ("p.txt", "0,5;0,4;0,3 0,4\n0,5\n0,6", ["--scale", "probability"]),
        ("p.jsonl", '{"probs": [0.5, 0.4]}\n{"probs": [0.3, 0.4, 0.5, 0.6]}', []),
        ("p.jsonl", "[null, -0.693147, -0.916291]\n[-1.203973,-0.916291,-0.693147,-0.510826]", []),
        ("p.json", "[0.5, 0.4, 0.3, 0.4, 0.5, 0.6]", ["--scale", "probability"]),
        ("p.csv", 'id,Probabilities\n1,"[0.5, 0.4, 0.3]"\n2,0.4 0.5 0.6\n', []),
        ("p.jsonl", '{"logprobs": {"content": [{"token": "a", "logprob": -0.822282}]}}', []),
        (
            "p.jsonl",
            '{"choices": [{"logprobs": {"token_logprobs": [null, -0.822282]}}]}',
            ["--field", "choices.0.logprobs"],
        ),
    ],
)
def test_probabilities_on_disk(cli, name, content, options):
    Path(name).write_text(content)
    score = first_score(cli("perplexity", name, "--json", *options))
    assert score["score"] == pytest.approx(2.2757, abs=5e-5)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Some words\n", [], "line 1: the line has 'Some', which is not a number. To score texts"),
        (RECORDS, [], "name a model with --model"),
        ("-1 -2\n-1 0.5\n", [], "in, line 2: 0.5 cannot be a log-probability"),
        ("-1 nan\n", [], "line 1: the line has NaN"),
        ('{"logprobs": [-1]}\n\n{"other": 1}\n', [], 'line 3: field "logprobs" is missing'),
        ('{"a": "x", "b": "y"}\n', ["--model", "unused"], "Name it with --field"),
        ('{"text": "x"}\n{"text": null}\n', ["--model", "unused"], 'line 2: field "text" is null'),
        ("x\n", ["--model", "unused", "--per-segment", "in"], "Will not write in"),
        ("x\n", ["--model", "./no/such/folder"], "Cannot load the model ./no/such/folder"),
        ("x\n", ["--stride", "0"], "--stride needs --model"),
        ("x\n", ["--model", "unused", "--scale", "ln"], "--scale is for a file of log-prob"),
    ],
)
def test_bad_input_gets_one_clear_error(cli, content, options, message):
    Path("in").write_text(content)
    result = cli("perplexity", "in", *options)
    assert result.exit_code != 0
    assert message in result.stderr
    assert Path("in").read_text() == content


def test_the_example_needs_no_torch():
    program = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "from wenheng.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, "perplexity", EXAMPLES / "logprobs.jsonl"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert table.splitlines()[1].split() == ["logprobs", "23.93", "1.1104", "1.7450"]


def test_unknown_tokens_are_counted_and_noted(cli, model, tmp_path):
    bert = tiny.save(tmp_path / "bert", tiny.network("gpt2"), tiny.bert_tokenizer())
    result = cli("perplexity", "-", "--model", bert, "--json", input="今雨雪\n天气\n")
    assert first_score(result)["details"]["unknown_tokens"] == 2
    result = cli("perplexity", "-", "--model", bert, input="今雨雪\n天气\n")
    assert "2 of 3 tokens are unknown" in result.stderr
    details = first_score(cli("perplexity", "-", "--model", model, "--json", input="雨"))["details"]
    assert details["unknown_tokens"] == 0
    assert "note" not in details


@pytest.mark.parametrize(
    ("content", "tokens", "size"),
    [
        ("token,logprob,text\nHi,-1,Hi you\n you,-2,Hi you\nNo,-1,No\n", 3, 8),
        ("token,logprob,text\n" + "a,-1,a a\nĠa,-2,a a\n" * 2, 4, 6),
        ("token,logprob,text\nHi,,Hi you\n you,-2,Hi you\n", 1, 4),
        ("logprob,text\n-1,Hi you\n-2,Hi you\n", 2, None),
        ("logprobs,text\n[-1],No\n[-2],No\n", 2, 4),
    ],
)
def test_a_text_repeated_beside_its_tokens_counts_once(cli, content, tokens, size):
    Path("p.csv").write_text(content, "utf-8")
    details = first_score(cli("perplexity", "p.csv", "--json"))["details"]
    assert (details["tokens"], details.get("bytes")) == (tokens, size)


@pytest.mark.parametrize("content", ["-0.5,-1.5\n-1,-1\n", "-0.5\n-1.5\n"])
def test_numbers_are_not_taken_for_a_header(cli, content):
    Path("p.csv").write_text(content)
    result = cli("perplexity", "p.csv")
    assert result.exit_code != 0
    assert "text:p.csv" in result.stderr
    assert first_score(cli("perplexity", "text:p.csv", "--json"))["score"] == pytest.approx(math.e)
