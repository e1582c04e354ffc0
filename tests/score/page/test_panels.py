import pytest
from hypothesis import given
from hypothesis import strategies as st

import wenheng
from wenheng.report.plots import Heading
from wenheng.score.page.panels import Panel, length_buckets

pytestmark = pytest.mark.compiled
REFS = ["a b c d", "e f g h i j k l"] * 10
SYSTEMS = {"poor": ["a b", "e f g h i j k x"] * 10, "good": REFS, "copy": REFS}


def panel(metric):
    (column,) = wenheng.compare(SYSTEMS, REFS, [metric]).tally.columns
    return Panel(column, list(map(Heading, SYSTEMS)), length_buckets([4, 8] * 10), {})


@given(st.lists(st.floats(0, 30), min_size=1, max_size=60))
def test_buckets_hold_every_segment_once(lengths):
    buckets = length_buckets(lengths)
    assert sorted(i for bucket in buckets for i in bucket.segments) == list(range(len(lengths)))
    for shortest, longest, segments in buckets:
        assert segments
        assert all(shortest <= round(lengths[i]) <= longest for i in segments)


@pytest.mark.parametrize(("metric", "sign"), [("chrf", "+"), ("ter", "−")])
def test_the_matrix_shades_significant_wins_whichever_way_the_metric_runs(metric, sign):
    matrix = panel(metric).matrix()
    assert [row.text for row in matrix.rows] == ["good", "copy", "poor"]
    assert [[tile.tone for tile in row[:3]] for row in matrix.tiles] == [
        [0, 0, 4],
        [0, 0, 4],
        [-4, -4, 0],
    ]
    assert [row[3].text for row in matrix.tiles] == ["1 – 0", "1 – 0", "0 – 2"]
    assert matrix.tiles[0][2].text.startswith(sign)
    assert "20 won, 0 lost, 0 tied" in matrix.tiles[0][2].hint


def test_each_length_is_scored_as_a_corpus():
    assert panel("ter").by_length().values == [[0, 0], [0, 0], [50, 12.5]]
