from pathlib import Path

import pytest

pytestmark = pytest.mark.compiled


@pytest.fixture
def score(cli):
    Path("ref.txt").write_text("the cat is on the mat\nit rained all night long\n")
    Path("hyp.txt").write_text("the cat sat on the mat\n\n")
    return lambda *arguments: cli("score", "hyp.txt", "-r", "ref.txt", *arguments)


def test_a_report_brings_intervals_unless_they_are_turned_off(score):
    assert "95% intervals" in score("--report", "with.html").stdout
    assert "95% interval" in Path("with.html").read_text("utf-8")
    assert score("--report", "without.html", "--no-ci").exit_code == 0
    assert "No intervals were computed" in Path("without.html").read_text("utf-8")


def test_the_same_run_writes_the_same_bytes(score):
    score("--report", "one.html")
    score("--report", "two.html")
    assert Path("one.html").read_bytes() == Path("two.html").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--report", "ref.txt"], "Will not write ref.txt"),
        (["--report", "source.txt", "--source", "source.txt"], "Will not write source.txt"),
        (["--report", "out", "--per-segment", "./out"], "Will not write out"),
        (["--report", "absent/out.html"], "there is no folder absent"),
    ],
)
def test_a_bad_path_is_refused_and_no_file_changes(score, arguments, message):
    Path("source.txt").write_text("猫\n雨\n", "utf-8")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = score(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
