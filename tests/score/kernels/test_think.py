import pytest

import wenheng

REF = "the bridge was closed today"


@pytest.mark.parametrize(
    ("hyp", "answer"),
    [
        (f"<think>a\nb</think>\n\n{REF}", REF),
        (f"no opening tag</think>{REF}", REF),
        (f"<think>a</think>first try<think>b</think> {REF}", REF),
        (f"<think>{REF}", ""),
        (f"<think>a</think>{REF}<think>never closed", ""),
    ],
)
def test_only_the_answer_is_scored_in_every_call(hyp, answer):
    metric = wenheng.CHRF(whitespace=True)
    expected = metric.sentence(answer, REF)
    assert metric.sentence(hyp, REF) == metric.corpus([hyp], [REF]) == expected
    assert metric.segments([hyp], [REF]) == [expected]
    assert metric.pairwise([hyp], [REF]).item() == expected


def test_the_result_says_how_many_segments_were_touched():
    systems = {"plain": [REF] * 3, "reasoning": [f"<think>a</think>{REF}", REF, "<think>b"]}
    results = wenheng.Scorer("exact").systems(systems, [REF] * 3)
    assert [scores["exact"].details["think_segments"] for scores in results.values()] == [0, 2]
    assert "|think=stripped|" in results["reasoning"]["exact"].signature


def test_blocks_stay_if_any_reference_has_one():
    hyps = [f"<think>a</think>{REF}", "<think>b</think>c"]
    score = wenheng.evaluate(hyps, [REF, ["x", "<think>b</think>c"]], "exact")["exact"]
    assert score == 0.5
    assert "|think=kept|" in score.signature


def test_blocks_stay_on_request():
    assert (
        wenheng.evaluate([f"<think></think>{REF}"], [REF], "exact", keep_think=True)["exact"] == 0
    )
