import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from wenheng.models.trees import as_tree, plan_trees

pytestmark = pytest.mark.compiled

sequences = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=12)


@settings(max_examples=60)
@given(sequences, st.integers(6, 30))
def test_each_prefix_is_held_once_and_sees_only_itself(sequences, size):
    plans = list(plan_trees(sequences, size))
    assert sorted(index for plan in plans for index in plan) == list(range(len(sequences)))
    for plan in plans:
        own = [sequences[index] for index in plan]
        tree = as_tree(own, torch.float32)
        ids, positions = tree.arguments["input_ids"][0], tree.arguments["position_ids"][0]
        prefixes = {tuple(ids[: n + 1]) for ids in own for n in range(len(ids))}
        assert len(ids) == len(prefixes) <= size
        for sequence, path in zip(own, tree.paths, strict=True):
            assert ids[path].tolist() == sequence
            assert positions[path].tolist() == list(range(len(sequence)))
            for depth, place in enumerate(path):
                is_seen = tree.arguments["attention_mask"][0, 0, place] == 0
                assert is_seen.nonzero()[:, 0].tolist() == path[: depth + 1]


def test_attention_in_blocks_equals_attention_under_the_whole_mask():
    tree = as_tree([[0] * 90, [0] * 70 + [1] * 50, [0, 2, 2], [1] * 80], torch.float32)
    mask = tree.arguments["attention_mask"]
    query, key, value = torch.randn(3, 1, 2, mask.shape[-1], 4)
    attend = torch.nn.functional.scaled_dot_product_attention
    with tree.context:
        found = attend(query, key, value, attn_mask=mask, scale=0.3)
        unmasked = attend(query, key, value)
    torch.testing.assert_close(found, attend(query, key, value, attn_mask=mask, scale=0.3))
    torch.testing.assert_close(unmasked, attend(query, key, value))
