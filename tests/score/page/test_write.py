import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wenheng
from tests.strategies import texts
from wenheng.score.page import sample, segments

pytestmark = pytest.mark.compiled


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"

    def write(*arguments, **options):
        wenheng.compare(*arguments, **options).write_report(path)
        return path.read_text("utf-8")

    return write


@settings(max_examples=25)
@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=3), st.integers(1, 2))
def test_any_text_can_be_written_and_adds_no_markup(html, rows, systems):
    *outputs, refs = map(list, zip(*rows, strict=True))
    named = {f"<q>{i}": outputs[i] for i in range(systems)}
    page = html(named, refs, ["rougeL", "ter"], sources=refs, group_by=[f"<q>{r}" for r in refs])
    assert "&lt;q&gt;" in page
    assert "<q>" not in page


def test_nothing_but_empty_texts(html):
    assert "n/a" in html({"a": [""], "b": [""]}, [""])


def test_a_large_corpus_is_sampled_and_says_so(html, monkeypatch):
    monkeypatch.setattr(sample, "MOST_TOKENS", 100)
    assert "random sample of 25 segments" in html({"a": ["a b"] * 100}, ["a c"] * 100)


def test_more_text_than_a_browser_opens_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(segments, "MOST_CHARACTERS", 500)
    with pytest.raises(wenheng.InputError, match="holds at most 500 characters"):
        wenheng.compare({"a": ["a b"] * 100}, ["a c"] * 100).write_report(tmp_path / "out.html")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("human", "plotted"), [([3, None, 1], True), ([None, None, 1], False)])
def test_human_scores_by_system_alone(html, human, plotted):
    page = html({"a": ["a b"], "b": ["a"], "c": ["c"]}, ["a b"], ["chrf"], human=human)
    assert ("Human against chrf" in page) == plotted
    assert "disagreement with humans" not in page
