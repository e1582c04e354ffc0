import csv
import json
from pathlib import Path

import pytest

import wenheng
from benchmarks.browser import CHROMIUM, chromium
from tests.invented_posts import invent_posts
from wenheng.mine.word2vec import training

pytestmark = pytest.mark.compiled


@pytest.fixture
def run(cli):
    Path("posts.txt").write_text("\n".join(invent_posts()), "utf-8")
    return cli


def mine(run, *more):
    result = run("mine", "posts.txt", "--threads", 1, "--epochs", 5, *more)
    assert result.exit_code == 0, result.stderr
    return result


def records(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def test_a_folder_of_tables_trains_as_the_plain_text_does(run):
    posts = invent_posts()
    Path("parts").mkdir()
    for name, part in (("2", posts[:999]), ("10", posts[999:]), ("11", [])):
        lines = (json.dumps({"id": i, "text": post}) + "\n" for i, post in enumerate(part))
        Path(f"parts/{name}.jsonl").write_text("".join(lines))
    assert "Loss by epoch" in run("embed", "posts.txt", "-o", "a.bin", "--threads", 1).stdout
    run("embed", "parts", "-o", "b.bin", "--threads", 1)
    assert wenheng.Vectors.load("a.bin").words == wenheng.Vectors.load("b.bin").words


def test_a_failed_run_leaves_the_earlier_output_whole(run, monkeypatch):
    Path("v.txt").write_text("earlier")

    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(training, "train", fail)
    assert run("embed", "posts.txt", "-o", "v.txt").exit_code == 1
    assert Path("v.txt").read_text() == "earlier"
    assert "also uses it" in run("embed", "posts.txt", "-o", "posts.txt").stderr


@pytest.mark.parametrize(
    ("words", "ask"),
    [
        (["妈妈"], lambda v: v.neighbours("妈妈")),
        (["媽媽+離婚"], lambda v: v.neighbours(["妈妈", "离婚"])),
        (["妈妈", "+", "离婚", "-", "爸爸"], lambda v: v.analogy("爸爸", "离婚", "妈妈")),
        (["爸爸", "离婚", "妈妈"], lambda v: v.analogy("爸爸", "离婚", "妈妈")),
        (["爸爸:离婚::妈妈"], lambda v: v.analogy("爸爸", "离婚", "妈妈")),
        (
            ["爸爸", "离婚", "哥哥", "失业", "妈妈"],
            lambda v: v.by_examples([("爸爸", "离婚"), ("哥哥", "失业")], "妈妈"),
        ),
    ],
)
def test_the_forms_of_a_query(run, words, ask):
    run("embed", "posts.txt", "-o", "v.vectors", "--epochs", 1)
    printed = json.loads(run("analogy", "v.vectors", *words, "--json").stdout)["neighbours"]
    expected = ask(wenheng.Vectors.load("v.vectors"))
    assert [n["score"] for n in printed] == pytest.approx([n.score for n in expected], abs=1e-5)


@pytest.mark.parametrize("output", ["p.jsonl", "p.csv"])
def test_patterns_already_mined_tag_new_posts(run, output):
    mine(run, "-o", output)
    Path("new.txt").write_text(
        "天氣很好。\n\n唉。姐姐離了婚，哥哥沒有失業。奶奶過世了。\n", "utf-8"
    )
    assert run("mine", "new.txt", "--patterns", output, "-o", "tags.jsonl").exit_code == 0
    tags = {tag["subject"]: tag for tag in records("tags.jsonl")}
    assert {subject: tag["event"] for subject, tag in tags.items()} == {
        "姐姐": "離婚",
        "奶奶": "去世",
    }
    assert tags["姐姐"]["evidence"] == [
        {
            "file": "new.txt",
            "line": 3,
            "text": "姐姐離了婚，哥哥沒有失業。",
            "offset": 2,
            "subject_span": [0, 2],
            "event_span": [2, 5],
        }
    ]


def test_a_post_stays_text_in_a_spreadsheet(run):
    Path("p.csv").write_text("subject,event\n姐姐,离婚\n", "utf-8")
    Path("new.txt").write_text("=1+1 姐姐离婚了\n", "utf-8")
    run("mine", "new.txt", "--patterns", "p.csv", "-o", "tags.csv")
    (row,) = csv.DictReader(Path("tags.csv").read_text("utf-8-sig").splitlines())
    assert row["text"].startswith("'=")


def test_gold_gives_mrr_and_precision_with_intervals(run):
    mine(run, "-o", "p.jsonl")
    events = [p["event"] for p in records("p.jsonl") if p["subject"] == "妈妈"]
    Path("gold.csv").write_text(f"媽媽,{events[0]},0\n媽媽,{events[1]},1\n国王,退位\n", "utf-8")
    printed = mine(run, "-o", "p.jsonl", "--gold", "gold.csv", "--json").stdout
    scores = json.loads(printed)["systems"][0]["scores"]
    assert [score["score"] for score in scores] == pytest.approx([0.25, 0, 0.1, 0.05])
    assert scores[0]["ci"] == [0, 0.5]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_report_highlights_evidence_as_text_and_has_a_map(run):
    with Path("posts.txt").open("a", encoding="utf-8") as file:
        file.write("\n<img src=x> 老板辞职了")
    mine(run, "-o", "p.jsonl", "--report", "r.html", "--subject", "老板")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(Path("r.html").resolve().as_uri())
        label = page.locator(".map .subject").last
        label.click()
        assert page.locator("h2 mark:visible").inner_text() == label.text_content()
        page.select_option("#subject", label="老板")
        quote = page.locator(".quote:visible", has_text="<img src=x>")
        assert quote.locator("mark").all_inner_texts() == ["老板", "辞职"]
