"""A local model as a back end. One thread of its own runs the network, for every caller."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import torch
import transformers

from wenheng.core.errors import OptionError
from wenheng.core.surrogates import replace_surrogates
from wenheng.models.batching import as_rows
from wenheng.models.devices import choose_device, inference
from wenheng.models.errors import ModelError, RefusedError
from wenheng.models.generation import Generation, Message, Request, Trace
from wenheng.models.language import is_masked_model
from wenheng.models.loading import Model, adopt_model, load_config, load_model
from wenheng.models.local.decoding import MEMORY_ADVICE, Decoder, Job
from wenheng.models.local.rows import Rows, SeparateRows, SharedRows
from wenheng.models.local.text import prompt_ids
from wenheng.models.predictions import Predictor

_CACHE_BYTES = 4 << 30  # where the free memory is not known
_USUAL_PROMPT_TOKENS = 512


def _check_writes(config: Any, architecture: str, name: str) -> None:
    if getattr(config, "is_encoder_decoder", False) or is_masked_model(config, architecture, name):
        raise ModelError(f"{name} is not a causal language model, so it cannot write solutions.")


def open_causal_model(
    model: Any, tokenizer: Any, device: str | None, dtype: str | None, trust_remote_code: bool
) -> Model:
    if not isinstance(model, str | os.PathLike):
        if device or dtype:
            raise OptionError("A loaded model is used as it is: leave out device and dtype.")
        opened = adopt_model(model, tokenizer, trust_remote_code)
        _check_writes(opened.network.config, type(opened.network).__name__, opened.name)
        return opened
    name, target = str(model), choose_device(device)
    config = load_config(name, trust_remote_code)
    _check_writes(config, (config.architectures or [""])[0], name)
    return load_model(
        name,
        transformers.AutoModelForCausalLM,
        device=target,
        dtype=dtype or ("float32" if target.type == "cpu" else "bfloat16"),
        trust_remote_code=trust_remote_code,
        tokenizer=tokenizer,
    )


def _rows_that_fit(device: torch.device, bytes_per_row: int) -> int:
    """Kept solutions and the logits need about as much again, so the rows get a part only."""
    if not bytes_per_row:
        return 1
    budget = torch.cuda.mem_get_info(device)[0] // 4 if device.type == "cuda" else _CACHE_BYTES
    return max(min(budget // bytes_per_row, 64 if device.type == "cuda" else 32), 1)


class LocalBackend:
    continues = True

    def __init__(self, model: Model, max_tokens: int, concurrency: int | None = None) -> None:
        self.name = model.name
        facts = {"model": model.name, "revision": model.revision, "dtype": model.dtype}
        self.facts = {key: value for key, value in facts.items() if value}
        self._model = model
        network = model.network
        with inference(network, MEMORY_ADVICE):
            rows: Rows = SharedRows(network) if SharedRows.suit(network) else SeparateRows(network)
        longest = max_tokens + _USUAL_PROMPT_TOKENS
        row_bytes = rows.bytes_per_token * min(longest, model.positions or longest)
        self.concurrency = concurrency or _rows_that_fit(network.device, row_bytes)
        self._decoder = Decoder(model, rows, self.concurrency)
        self._thread = ThreadPoolExecutor(1, "wenheng-model")
        self._predictor: Predictor | None = None

    def generate(self, requests: Sequence[Request], cancelled: Event) -> list[Generation]:
        jobs = [Job(request, cancelled) for request in requests]
        self._decoder.waiting.extend(jobs)
        self._thread.submit(self._decoder.drain)
        return [job.future.result() for job in jobs]

    def follow(self, messages: Sequence[Message], reply: str) -> Trace:
        """The probabilities that the model gives to a reply already written, in one pass."""
        return self._thread.submit(self._follow, messages, reply).result()

    def _follow(self, messages: Sequence[Message], reply: str) -> Trace:
        model, network = self._model, self._model.network
        prompt, (ids,) = prompt_ids(model, messages), model.encode([reply])
        if model.positions and len(prompt) + len(ids) > model.positions:
            raise RefusedError(
                f"The question and solution have {len(prompt) + len(ids):,} tokens, and "
                f"{model.name} takes {model.positions:,}."
            )
        with inference(network, MEMORY_ADVICE):
            self._predictor = self._predictor or Predictor(network)
            layout = as_rows([(prompt + ids)[:-1]], 0, network.device)
            places = torch.arange(len(ids)) + len(prompt) - 1
            probabilities = self._predictor(layout, places, torch.tensor(ids)).exp().tolist()
        encoded = model.tokenizer(
            replace_surrogates(reply), add_special_tokens=False, return_offsets_mapping=True
        )
        starts = tuple(start for start, _ in encoded["offset_mapping"])
        return Trace(reply, starts, tuple(probabilities), tuple(ids))
