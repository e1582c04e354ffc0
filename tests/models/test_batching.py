import torch
from hypothesis import given
from hypothesis import strategies as st

from wenheng.models.batching import Budget, as_rows, plan_batches


@given(st.lists(st.integers(1, 80)), st.integers(1, 200), st.integers(0, 30))
def test_batches_hold_each_sequence_once_within_the_budget(lengths, tokens, padding):
    batches = list(plan_batches(lengths, Budget(tokens, padding)))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        own = [lengths[index] for index in batch]
        assert len(own) == 1 or max(own) * len(own) <= tokens
        assert max(own) * len(own) - sum(own) <= padding


def test_like_lengths_share_a_batch_and_the_longest_go_first():
    assert list(plan_batches([3, 50, 4, 49, 3], Budget(100, 4))) == [[1, 3], [2, 0, 4]]


def test_padding_is_on_the_right():
    ids, mask = as_rows([[7], [8, 9]], 0, torch.device("cpu")).arguments.values()
    assert (ids.tolist(), mask.tolist()) == ([[7, 0], [8, 9]], [[1, 0], [1, 1]])
