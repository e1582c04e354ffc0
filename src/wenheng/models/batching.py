"""Group sequences of like length under a budget of tokens."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch


class Layout(NamedTuple):
    """Sequences, arranged for one forward pass."""

    arguments: dict[str, torch.Tensor]
    paths: Sequence[Sequence[int]]  # where each one's tokens are, along the flattened batch
    context: Any  # to run the pass in


class Budget(NamedTuple):
    tokens: int  # in a batch, padding included
    padding: int  # in a batch: about the work that starting another batch would cost


def budget_for(device: torch.device, tokens: int | None) -> Budget:
    """A processor is at full speed on a few hundred tokens; an accelerator needs thousands."""
    return Budget(tokens or 1024, 16) if device.type == "cpu" else Budget(tokens or 8192, 1024)


def plan_batches(lengths: Sequence[int], budget: Budget) -> Iterator[list[int]]:
    """Indices, longest first, so that a lack of memory shows at once. No sequence is split."""
    batch: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch:
            width = lengths[batch[0]]
            padding += width - lengths[index]
            if padding > budget.padding or width * (len(batch) + 1) > budget.tokens:
                yield batch
                batch, padding = [], 0
        batch.append(index)
    if batch:
        yield batch


def as_rows(sequences: Sequence[list[int]], filler: int, device: torch.device) -> Layout:
    """A row for each sequence. Padding is always on the right, where it moves no position."""
    width = max(map(len, sequences))
    ids = torch.tensor([row + [filler] * (width - len(row)) for row in sequences])
    mask = torch.arange(width) < torch.tensor([len(row) for row in sequences])[:, None]
    arguments = {"input_ids": ids.to(device), "attention_mask": mask.long().to(device)}
    paths = [range(i * width, i * width + len(row)) for i, row in enumerate(sequences)]
    return Layout(arguments, paths, nullcontext())
