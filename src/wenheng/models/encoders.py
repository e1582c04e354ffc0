"""Contextual embeddings of tokens, from one layer of an encoder."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
import transformers
from torch import Tensor

from wenheng.core.errors import OptionError
from wenheng.models.batching import as_rows, budget_for, plan_batches
from wenheng.models.devices import choose_device, inference
from wenheng.models.errors import ModelError
from wenheng.models.loading import load_model
from wenheng.models.windows import centred_windows

MEMORY_ADVICE = "Lower batch_tokens, set dtype=bfloat16 or device=cpu, or use a smaller model."
_USUAL_LIMIT = 512


def _cut_lists(module: torch.nn.Module, depth: int, layer: int) -> bool:
    """Shorten the outermost lists that have one entry a layer."""
    if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
        del module[layer:]
        return True
    return sum(_cut_lists(child, depth, layer) for child in module.children()) > 0


def _first_layers(layer: int, network: Any) -> Any:
    if hasattr(network, "encoder") and hasattr(network, "decoder"):
        network = network.encoder
    depth = network.config.num_hidden_layers
    lowest = int(network.config.model_type == "deberta-v2")  # it fails without any block
    if not lowest <= layer <= depth:
        raise OptionError(f"layer must be from {lowest} to {depth} for this model, not {layer}.")
    if network.config.model_type == "albert":  # it runs one shared layer over and over
        network.config.num_hidden_layers = layer
    elif layer < depth and not _cut_lists(network, depth, layer):
        raise ModelError(f"Cannot stop a {type(network).__name__} early. Set layer={depth}.")
    if hasattr(network, "n_layers"):  # XLM counts its layers itself
        network.n_layers = layer
    if getattr(network, "pooler", None) is not None:
        network.pooler = None
    return network


class Encoder:
    """Layer k is the output of the first k blocks. Later blocks are dropped."""

    def __init__(
        self,
        name: str,
        layer: int,
        *,
        device: str | None,
        dtype: str,
        batch_tokens: int | None,
        trust_remote_code: bool,
    ) -> None:
        self.model = load_model(
            name,
            transformers.AutoModel,
            device=choose_device(device),
            dtype=dtype,
            trust_remote_code=trust_remote_code,
            trim=partial(_first_layers, layer),
        )
        self.model.network.config.use_cache = False
        self.before, self.after = self.model.frame()
        limits = filter(None, [self.model.positions, self.model.tokenizer_limit])
        self._room = min(limits, default=_USUAL_LIMIT) - len(self.before) - len(self.after)
        self._budget = budget_for(self.model.network.device, batch_tokens)

    def framed(self, ids: list[int]) -> list[int]:
        return self.before + ids + self.after

    def embed(
        self, texts: Sequence[list[int]], on_batch: Callable[[int], None] = lambda _tokens: None
    ) -> list[Tensor]:
        """For each text, which must not be empty, a unit vector for each of its framed tokens."""
        network = self.model.network
        windows = [
            (text, window)
            for text, ids in enumerate(texts)
            for window in centred_windows(len(ids), self._room)
        ]
        inputs = [self.framed(texts[text][start:end]) for text, (start, end, _, _) in windows]
        vectors: dict[int, Tensor] = {}
        with inference(network, MEMORY_ADVICE):
            for batch in plan_batches(list(map(len, inputs)), self._budget):
                filler = self.model.tokenizer.pad_token_id or 0
                rows = as_rows([inputs[i] for i in batch], filler, network.device)
                states = network(**rows.arguments)[0].float()
                if not states.isfinite().all():
                    raise ModelError(
                        f"{self.model.name} gives numbers that are not finite in "
                        f"{self.model.dtype}. Use float32, or check its weights."
                    )
                states = torch.nn.functional.normalize(states, dim=-1)
                for row, i in zip(states, batch, strict=True):
                    text, (start, _, first, last) = windows[i]
                    length = len(texts[text])
                    size = len(self.before) + length + len(self.after)
                    if text not in vectors:
                        vectors[text] = row.new_empty(size, row.shape[1])
                    # The first window also answers for the start token, the last for the end token.
                    low = len(self.before) + first if first else 0
                    high = len(self.before) + last if last < length else size
                    vectors[text][low:high] = row[low - start : high - start]
                on_batch(sum(len(inputs[i]) for i in batch))
        return [vectors[text] for text in range(len(texts))]
