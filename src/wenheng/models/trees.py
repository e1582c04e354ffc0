"""Pack a causal model's inputs into one row, as a tree of their prefixes.

The row has no padding, and a start that several inputs share is computed once. Position ids and a
mask make each token see only its own ancestors.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from wenheng.models.batching import Layout

_QUERIES_AT_ONCE = 64


class _SparseAttention(TorchFunctionMode):
    """Attention under this mask skips the keys that a block of queries cannot see.

    It only saves time: a model that attends by other means still obeys the whole mask.
    """

    def __init__(self, mask: torch.Tensor) -> None:
        super().__init__()
        self._mask = mask
        self._blocks = []
        for block in torch.split(mask, _QUERIES_AT_ONCE, dim=2):
            keys = (block[0, 0] == 0).any(0).nonzero()[:, 0]
            self._blocks.append((keys, block[..., keys]))

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        is_attention = func is torch.nn.functional.scaled_dot_product_attention and len(args) == 3
        if not is_attention or kwargs.get("attn_mask") is not self._mask:
            return func(*args, **kwargs)
        query, key, value = args
        parts = [
            func(part, key[:, :, keys], value[:, :, keys], **kwargs | {"attn_mask": mask})
            for part, (keys, mask) in zip(
                torch.split(query, _QUERIES_AT_ONCE, dim=2), self._blocks, strict=True
            )
        ]
        return torch.cat([part.transpose(1, 2) for part in parts], 1).transpose(1, 2)


def _shared(first: list[int], second: list[int]) -> int:
    """The length of their common start."""
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def plan_trees(sequences: Sequence[list[int]], size: int) -> Iterator[list[int]]:
    """Indices in dictionary order, for trees of at most `size` tokens. Each sequence must fit."""
    tree: list[int] = []
    tokens = 0
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        ids = sequences[index]
        tokens += len(ids) - (_shared(sequences[tree[-1]], ids) if tree else 0)
        if tokens > size:
            yield tree
            tree, tokens = [], len(ids)
        tree.append(index)
    if tree:
        yield tree


def as_tree(sequences: Sequence[list[int]], dtype: torch.dtype) -> Layout:
    """They must be in dictionary order, which puts a token's descendants right after it."""
    ids: list[int] = []
    depths: list[int] = []
    ends: dict[int, int] = {}  # for each token, where its descendants stop
    paths: list[list[int]] = []
    for i, sequence in enumerate(sequences):
        shared = _shared(sequences[i - 1], sequence) if i else 0
        new = range(len(ids), len(ids) + len(sequence) - shared)
        paths.append([*paths[-1][:shared], *new] if i else [*new])
        ids += sequence[shared:]
        depths += range(shared, len(sequence))
        ends |= dict.fromkeys(paths[-1], len(ids))
    places = torch.arange(len(ids))
    is_hidden = (places[:, None] < places) | (places[:, None] >= torch.tensor([*ends.values()]))
    mask = torch.zeros(1, 1, len(ids), len(ids), dtype=dtype)
    mask.masked_fill_(is_hidden, torch.finfo(dtype).min)
    arguments = {
        "input_ids": torch.tensor([ids]),
        "attention_mask": mask,
        "position_ids": torch.tensor([depths]),
    }
    return Layout(arguments, paths, _SparseAttention(mask))
