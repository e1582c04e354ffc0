"""The sequences that a network is extending, with their key-value caches."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, Protocol
from weakref import WeakSet

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

_SPARE_COLUMNS = 128


class Rows(Protocol):
    bytes_per_token: int

    def add(self, ids: list[int]) -> tuple[int, object]:
        """Start a last row that has read all but the last id.

        Returns how many ids it did not compute, and a memory that lets later rows do the same.
        """

    def step(self, ids: list[int]) -> Tensor:
        """Give each row one more id, and return the logits of its next."""

    def remember(self, row: int, ids: list[int]) -> object:
        """A memory of the ids that this row has read."""

    def remove(self, row: int) -> None:
        """The last row takes its place."""

    def clear(self) -> None: ...


def _last_logits_only(network: Any) -> dict[str, int]:
    return (
        {"logits_to_keep": 1} if "logits_to_keep" in signature(network.forward).parameters else {}
    )


@dataclass(eq=False)
class _Memory:
    ids: NDArray[np.int64]
    tensors: list[Tensor]  # each layer's keys, then its values: heads × tokens × size

    def shares(self, ids: NDArray[np.int64]) -> int:
        size = min(len(ids), len(self.ids))
        differing = np.flatnonzero(ids[:size] != self.ids[:size])
        return int(differing[0]) if len(differing) else size


class _Window(DynamicLayer):  # type: ignore[no-untyped-call]
    """A layer's cache for one step: views whose last column is filled in place, not appended."""

    def __init__(self, keys: Tensor, values: Tensor) -> None:
        self.keys: Tensor = keys
        self.values: Tensor = values
        self.is_initialized = True

    def update(
        self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        self.keys[:, :, -1:] = key_states
        self.values[:, :, -1:] = value_states
        return self.keys, self.values

    def get_seq_length(self) -> int:
        return self.keys.shape[2] - 1


class SharedRows:
    """Rows join and leave at any step, and start from the longest prefix that a memory holds.

    All rows end at the same column, so the network sees an ordinary left-padded batch.
    """

    def __init__(self, network: Any) -> None:
        self._network = network
        self._options = _last_logits_only(network)
        self._memories: WeakSet[_Memory] = WeakSet()
        self._latest = self._read([0], None, 0)  # kept, for the examples that prompts share
        self.bytes_per_token = sum(tensor.nbytes for tensor in self._latest.tensors)
        self.clear()

    @staticmethod
    def suit(network: Any) -> bool:
        """Recurrent state, unlike keys and values, cannot be cut back to a prefix."""
        layers = DynamicCache(config=network.config).layers
        return (
            {"cache", "position_ids"} <= signature(network.forward).parameters.keys()
            and not getattr(network, "_is_stateful", False)
            and all(type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) for layer in layers)
        )

    def clear(self) -> None:
        self._buffers: list[Tensor] = []  # rows × heads × columns × size
        self._lengths: list[int] = []
        self._end = 0

    def _read(self, ids: list[int], memory: _Memory | None, shared: int) -> _Memory:
        known = [tensor[None, :, :shared] for tensor in memory.tensors] if memory and shared else []
        # Without a configuration, sliding layers keep every token too. The mask does the sliding.
        cache: Any = DynamicCache(zip(known[::2], known[1::2], strict=True))
        unread = torch.tensor([ids[shared:]], device=self._network.device)
        self._network(input_ids=unread, cache=cache, use_cache=True, **self._options)
        return self._keep(ids, [t[0] for layer in cache.layers for t in (layer.keys, layer.values)])

    def _keep(self, ids: list[int], tensors: list[Tensor]) -> _Memory:
        memory = _Memory(np.array(ids), tensors)
        self._memories.add(memory)
        return memory

    def add(self, ids: list[int]) -> tuple[int, object]:
        length, wanted = len(ids) - 1, np.array(ids[:-1])
        memory = max(self._memories, key=lambda known: (known.shares(wanted), -len(known.ids)))
        shared = memory.shares(wanted)
        if shared < length:
            memory = self._latest = self._read(ids[:-1], memory, shared)
        row = len(self._lengths)
        if not self._buffers or row == len(self._buffers[0]) or length > self._end:
            self._lay_out(1 << row.bit_length(), max([length, *self._lengths]))
        for buffer, tensor in zip(self._buffers, memory.tensors, strict=True):
            buffer[row, :, self._end - length : self._end] = tensor[:, :length]
        self._lengths.append(length)
        return shared, memory

    def _lay_out(self, rows: int, end: int) -> None:
        """New buffers, made one at a time. Padding is zero: a masked NaN would still spread."""
        used, width = len(self._lengths), max(self._lengths, default=0)
        end += _SPARE_COLUMNS // 4  # for a longer prompt to come
        self._buffers = self._buffers or [tensor[None] for tensor in self._latest.tensors]
        for i, old in enumerate(self._buffers):
            new = old.new_zeros(rows, old.shape[1], end + _SPARE_COLUMNS, old.shape[3])
            new[:used, :, end - width : end] = old[:used, :, self._end - width : self._end]
            self._buffers[i] = new
        self._end = end

    def step(self, ids: list[int]) -> Tensor:
        rows, width = len(ids), max(self._lengths)
        if self._end == self._buffers[0].shape[2]:
            self._lay_out(len(self._buffers[0]), width)
        views = [b[:rows, :, self._end - width : self._end + 1] for b in self._buffers]
        cache: Any = DynamicCache()
        cache.layers = list(map(_Window, views[::2], views[1::2]))
        device = self._network.device
        positions = torch.tensor(self._lengths, device=device)[:, None]
        logits: Tensor = self._network(
            input_ids=torch.tensor(ids, device=device)[:, None],
            attention_mask=(torch.arange(width, -1, -1, device=device) <= positions).long(),
            position_ids=positions,
            cache=cache,
            use_cache=True,
        ).logits
        self._lengths = [length + 1 for length in self._lengths]
        self._end += 1
        return logits[:, -1]

    def _columns(self, row: int) -> slice:
        return slice(self._end - self._lengths[row], self._end)

    def remember(self, row: int, ids: list[int]) -> object:
        return self._keep(ids, [b[row, :, self._columns(row)].clone() for b in self._buffers])

    def remove(self, row: int) -> None:
        last = len(self._lengths) - 1
        if row < last:
            for buffer in self._buffers:
                buffer[row, :, self._columns(last)] = buffer[last, :, self._columns(last)]
        self._lengths[row] = self._lengths[last]
        self._lengths.pop()
        if not self._lengths:
            self.clear()


class SeparateRows:
    """For any other network: each row has the network's own cache, and nothing is shared."""

    bytes_per_token = 0

    def __init__(self, network: Any) -> None:
        self._network = network
        self._options = _last_logits_only(network)
        parameters = signature(network.forward).parameters
        # A model that brings its own code may use the older name.
        self._cache_name = "past_key_values" if "past_key_values" in parameters else "cache"
        self.clear()

    def clear(self) -> None:
        self._rows: list[tuple[Sequence[int], Any]] = []  # the ids not yet read, and the cache

    def add(self, ids: list[int]) -> tuple[int, object]:
        self._rows.append((ids[:-1], None))
        return 0, None

    def step(self, ids: list[int]) -> Tensor:
        logits = []
        for row, (unread, cache) in enumerate(self._rows):
            given = torch.tensor([[*unread, ids[row]]], device=self._network.device)
            options = {self._cache_name: cache, **self._options}
            output = self._network(input_ids=given, use_cache=True, **options)
            cache = output.get(self._cache_name)
            self._rows[row] = ([] if cache is not None else given[0].tolist(), cache)
            logits.append(output.logits[0, -1])
        return torch.stack(logits)

    def remember(self, row: int, ids: list[int]) -> object:
        return None

    def remove(self, row: int) -> None:
        self._rows[row] = self._rows[-1]
        self._rows.pop()
