import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wenheng.score.correlation import correlate

values = st.one_of(st.integers(0, 3), st.integers(-50, 50))


@given(st.lists(st.tuples(values, values), min_size=3, max_size=60))
def test_coefficients_equal_scipys_with_ties(points):
    x, y = np.array(points, dtype=float).T
    found = correlate("m", "segment", x, y)
    coefficients = (found.pearson, found.spearman, found.kendall)
    if np.ptp(x) and np.ptp(y):
        expected = [f(x, y).statistic for f in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]
        assert coefficients == pytest.approx(expected, abs=1e-12)
    else:
        assert coefficients == (None, None, None)


def test_unrated_points_are_left_out():
    found = correlate("m", "segment", np.array([1.0, 2, 9, 3]), np.array([2, 4, np.nan, 6]))
    assert (found.points, found.pearson) == (3, pytest.approx(1))
