import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.compiled


def scores(result):
    assert result.exit_code == 0, result.output
    return [system["scores"][0]["score"] for system in json.loads(result.stdout)["systems"]]


def test_the_options_reach_the_reader(cli):
    Path("r.csv").write_text("号,甲,乙\n2,猫,貓\n1,狗,犬\n", encoding="gb18030")
    piped = '{"号": 1, "out": {"a": "犬"}}\n{"号": 2, "out": {"a": "鱼"}}\n'
    options = "--hyp-field out.a --ref-field 甲 --ref-field 乙 --id-field 号 -m exact --json"
    both = ["score", "-", "-r", "r.csv", "--encoding", "gb18030", *options.split()]
    assert scores(cli(*both, input=piped.encode("gb18030"))) == [0.5]
    assert scores(cli("score", "-", "-r", "gb18030:r.csv", *options.split(), input=piped)) == [0.5]


def test_references_may_come_from_standard_input(cli):
    Path("a.txt").write_text("今天天气很好\n", encoding="utf-8")
    result = cli("score", "a.txt", "-r", "-", "-m", "bleu", "--json", input="今天天气不好\n")
    assert scores(result) == [pytest.approx(53.728, abs=1e-3)]


def test_a_fault_is_one_line_and_a_failure(cli):
    result = cli("score", "-", input='{"pred": "a", "ref": "b"}\n{"pred": null, "ref": "b"}\n')
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.fullmatch('Error: standard input, line 2: field "pred" is null.*\n', result.stderr)


def test_plain_text_loads_no_library_for_other_formats(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("a b\n")
    program = (
        "import sys; from wenheng.score.files import FileCorpus;"
        "list(FileCorpus(sys.argv[1], sys.argv[1]).batches()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, path], text=True).split()
    assert "wenheng.core.tables.text" in loaded
    assert not {"xopen", "msgspec", "csv", "polars", "python_calamine", "numpy"} & set(loaded)
