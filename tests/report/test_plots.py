from hypothesis import given
from hypothesis import strategies as st

from wenheng.report.plots import Axis, shaded
from wenheng.report.tables import Figure


@given(st.lists(st.floats(-1e15, 1e15), min_size=1, max_size=4))
def test_an_axis_holds_its_values_and_has_a_few_distinct_ticks(values):
    axis = Axis.over(values)
    assert all(0 <= float(axis.x(value).removesuffix("%")) <= 100 for value in values)
    labels = [label for _, label in axis.ticks]
    assert 1 <= len(set(labels)) == len(labels) <= 6
    assert max(map(len, labels)) < 20


def test_shades_follow_merit():
    figures = [Figure(10), Figure(40), Figure(20)]
    assert [tile.tone for tile in shaded(figures)] == [0, 3, 1]
    assert [tile.tone for tile in shaded(figures, sign=-1)] == [3, 0, 2]
