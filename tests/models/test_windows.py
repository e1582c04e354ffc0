from hypothesis import given
from hypothesis import strategies as st

from wenheng.models.windows import centred_windows, sliding_windows


@given(st.integers(0, 200), st.integers(2, 40), st.data())
def test_sliding_windows_score_every_token_but_the_first_once(length, size, data):
    stride = data.draw(st.integers(1, size - 1))
    windows = list(sliding_windows(length, size, stride))
    assert [i for w in windows for i in range(w.first, w.last)] == list(range(1, length))
    for window in windows:
        assert window.end - window.start <= size
        assert window.start == 0 or window.first - window.start == size - stride


@given(st.integers(0, 200), st.integers(1, 40))
def test_centred_windows_give_every_token_context_on_both_sides(length, size):
    windows = list(centred_windows(length, size))
    assert [i for w in windows for i in range(w.first, w.last)] == list(range(length))
    for window in windows:
        assert window.end - window.start == min(size, length)
        assert window.first - window.start >= min(size // 4, window.first)
        assert window.end - window.last >= min(size // 4, length - window.last)
