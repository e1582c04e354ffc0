"""How surprised a causal or masked language model is by texts."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import torch
import transformers

from wenheng.core.errors import OptionError
from wenheng.core.progress import report
from wenheng.models.batching import Layout, as_rows, budget_for, plan_batches
from wenheng.models.devices import choose_device, inference
from wenheng.models.errors import ModelError
from wenheng.models.loading import Model, adopt_model, load_config, load_model
from wenheng.models.predictions import Predictor
from wenheng.models.trees import as_tree, plan_trees
from wenheng.models.windows import centred_windows, sliding_windows

MEMORY_ADVICE = "Lower max_length or batch_tokens, set dtype to bfloat16, or use a smaller model."
# How many inputs are sorted by length together. A masked model has one for every token.
_INPUTS_AT_ONCE = 8192
# A tree's mask grows with the square of its size.
_MOST_TREE_TOKENS = 2048


class Surprise(NamedTuple):
    nats: float  # -Σ ln P(token)
    tokens: int  # how many were scored
    unscored: str  # the start of the text, where it could only serve as context
    unknown: int  # how many of those scored were the unknown token


class _Input(NamedTuple):
    text: int
    ids: list[int]
    place: int  # the output here predicts the first target, the next one the second, and so on
    targets: list[int]


_Batches = Iterator[tuple[list[_Input], Layout]]


class LanguageModel(ABC):
    is_masked: bool
    settings: dict[str, Any]  # what the scores depend on, apart from the model

    def __init__(self, model: Model, max_length: int | None, batch_tokens: int | None) -> None:
        self.model = model
        limit = model.positions
        if max_length and limit and max_length > limit:
            raise OptionError(f"max_length is {max_length}, but {model.name} takes only {limit}.")
        self.max_length = max_length or limit or model.tokenizer_limit
        self._batch_tokens = batch_tokens
        self._predictors: dict[tuple[Any, ...], Predictor] = {}

    @abstractmethod
    def _inputs(self, text: int, ids: list[int]) -> Iterator[_Input]: ...

    def _unscored(self, ids: list[int]) -> str:
        return ""

    def _predictor(self) -> Predictor:
        """Made anew if the model's owner has moved it or changed its output layer."""
        network = self.model.network
        key = network.device, network.dtype, network.get_output_embeddings()
        if key not in self._predictors:
            with inference(network, MEMORY_ADVICE):
                self._predictors = {key: Predictor(network)}
        return self._predictors[key]

    def surprises(
        self, blocks: Iterable[list[str]], count: int | None
    ) -> Iterator[tuple[str, Surprise]]:
        """Each text with its surprise, in order. A block's texts are batched together."""
        predictor = self._predictor()
        tokenizer = self.model.tokenizer
        unknown_id = tokenizer.unk_token_id
        if unknown_id in (tokenizer.bos_token_id, tokenizer.eos_token_id):
            unknown_id = None  # as in GPT-2, which knows every byte
        texts_done = 0
        for texts in blocks:
            encoded = self.model.encode(texts)
            nats, counts, unknown = [0.0] * len(texts), [0] * len(texts), [0] * len(texts)
            tokens, tokens_done = sum(map(len, encoded)), 0
            inputs = (item for text, ids in enumerate(encoded) for item in self._inputs(text, ids))
            for item, log_probability in self._run(predictor, inputs):
                nats[item.text] -= log_probability
                counts[item.text] += len(item.targets)
                unknown[item.text] += sum(target == unknown_id for target in item.targets)
                # Long texts go first, so the share of tokens done is the truer measure.
                tokens_done += len(item.targets)
                report("Texts scored", texts_done + len(texts) * tokens_done // tokens, count)
            texts_done += len(texts)
            surprises = map(Surprise, nats, counts, map(self._unscored, encoded), unknown)
            yield from zip(texts, surprises, strict=True)

    def _run(
        self, predictor: Predictor, inputs: Iterator[_Input]
    ) -> Iterator[tuple[_Input, float]]:
        while group := list(islice(inputs, _INPUTS_AT_ONCE)):
            for batch, layout in self._batches(predictor, group):
                values = self._log_probabilities(predictor, batch, layout)
                yield from zip(batch, values, strict=True)

    def _batches(self, predictor: Predictor, inputs: list[_Input]) -> _Batches:
        device = self.model.network.device
        budget = budget_for(device, self._batch_tokens if predictor.slices_logits else 1)
        for indices in plan_batches([len(item.ids) for item in inputs], budget):
            batch = [inputs[index] for index in indices]
            # Padding is masked, so any id will do; the pad token itself may have no embedding.
            yield batch, as_rows([item.ids for item in batch], 0, device)

    def _log_probabilities(
        self, predictor: Predictor, batch: list[_Input], layout: Layout
    ) -> list[float]:
        model = self.model
        places = [
            place
            for item, path in zip(batch, layout.paths, strict=True)
            for place in path[item.place : item.place + len(item.targets)]
        ]
        targets = [target for item in batch for target in item.targets]
        with inference(model.network, MEMORY_ADVICE):
            values = predictor(layout, torch.tensor(places), torch.tensor(targets)).cpu()
        if not values.isfinite().all():
            raise ModelError(
                f"{model.name} gives probabilities that are zero or not numbers in {model.dtype}. "
                "Use float32, or check its weights."
            )
        parts = torch.split(values.double(), [len(item.targets) for item in batch])
        return [part.sum().item() for part in parts]


class CausalModel(LanguageModel):
    """Each token is predicted from those before it."""

    is_masked = False

    def __init__(
        self,
        model: Model,
        max_length: int | None,
        batch_tokens: int | None,
        stride: int | None,
        bos: str | None,
    ) -> None:
        super().__init__(model, max_length, batch_tokens)
        if stride and not (self.max_length and stride < self.max_length):
            raise OptionError(
                f"stride must be less than max_length ({self.max_length or 'not set'}), "
                "so that the first token scored in each window has some context."
            )
        self._start: list[int]
        self._switch = model.position_switch
        self._stride = stride or (self.max_length and self.max_length // 2)
        bos = str(model.tokenizer.bos_token or "none") if bos is None else bos
        if str(bos).lower() in ("none", "false"):
            self._start = []
        elif (start := model.tokenizer.get_vocab().get(bos)) is not None:
            self._start = [start]
        else:
            raise OptionError(f"bos must be a token of {model.name}, or none; {bos!r} is neither.")
        bos_id = str(self._start[0]) if self._start else "none"  # the token itself may hold a |
        self.settings = {"bos_id": bos_id, "max_length": self.max_length, "stride": self._stride}

    def _predictor(self) -> Predictor:
        predictor = super()._predictor()
        if predictor.sees_ahead:
            raise ModelError(
                f"{self.model.name} sees the tokens that it should predict, so it has no "
                "perplexity. Load a masked model with AutoModelForMaskedLM for pseudo-perplexity."
            )
        return predictor

    def _batches(self, predictor: Predictor, inputs: list[_Input]) -> _Batches:
        network = self.model.network
        size = 0
        if predictor.takes_trees:
            budget = budget_for(network.device, self._batch_tokens).tokens
            size = min(budget, _MOST_TREE_TOKENS, *self.model.spans)
        # Inputs on either side of the switch must not meet in a batch.
        switch = self._switch or math.inf
        longer = [item for item in inputs if len(item.ids) > size]
        yield from super()._batches(predictor, [i for i in longer if len(i.ids) > switch])
        yield from super()._batches(predictor, [i for i in longer if len(i.ids) <= switch])
        shorter = [item for item in inputs if len(item.ids) <= size]
        for indices in plan_trees([item.ids for item in shorter], size):
            batch = [shorter[index] for index in indices]
            yield batch, as_tree([item.ids for item in batch], network.dtype)

    def _inputs(self, text: int, ids: list[int]) -> Iterator[_Input]:
        ids = self._start + ids
        size, stride = self.max_length or len(ids), self._stride or len(ids)
        for start, end, first, last in sliding_windows(len(ids), size, stride):
            # Nothing is predicted from a window's last token, so the model need not read it.
            read = end if end - 1 - start == self._switch else end - 1
            yield _Input(text, ids[start:read], first - 1 - start, ids[first:last])

    def _unscored(self, ids: list[int]) -> str:
        # A token may end inside a character; the rest of that character is scored.
        return "" if self._start else str(self.model.tokenizer.decode(ids[:1])).rstrip("\ufffd")


class MaskedModel(LanguageModel):
    """Each token in turn is masked and predicted from all the others (Salazar et al. 2020)."""

    is_masked = True

    def __init__(self, model: Model, max_length: int | None, batch_tokens: int | None) -> None:
        super().__init__(model, max_length, batch_tokens)
        if model.tokenizer.mask_token_id is None:
            raise ModelError(f"{model.name} is a masked model, but its tokeniser has no mask.")
        self._mask = model.tokenizer.mask_token_id
        self._before, self._after = model.frame()
        self._frame = len(self._before) + len(self._after)
        if self.max_length and self.max_length <= self._frame:
            raise OptionError(f"max_length must be more than the {self._frame} special tokens.")
        self.settings = {"max_length": self.max_length}

    def _inputs(self, text: int, ids: list[int]) -> Iterator[_Input]:
        room = self.max_length - self._frame if self.max_length else len(ids)
        for start, end, first, last in centred_windows(len(ids), room):
            for at in range(first, last):
                masked = [*self._before, *ids[start:at], self._mask, *ids[at + 1 : end]]
                yield _Input(text, masked + self._after, len(self._before) + at - start, [ids[at]])


def is_masked_model(config: Any, architecture: str, name: str) -> bool:
    if architecture.endswith("ForCausalLM") or architecture == "BertLMHeadModel":
        return False
    if getattr(config, "is_encoder_decoder", False):
        raise ModelError(
            f"{name} is an encoder-decoder model, which predicts one text from another. "
            "Perplexity needs a causal model such as gpt2, or a masked one such as roberta-base."
        )
    is_decoder = getattr(config, "is_decoder", False) or getattr(config, "causal", False)
    return architecture.endswith("ForMaskedLM") or (
        type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not is_decoder
    )


def open_language_model(
    *,
    model: Any,
    tokenizer: Any,
    max_length: int | None,
    stride: int | None,
    bos: str | None,
    batch_tokens: int | None,
    device: str | None,
    dtype: str | None,
    trust_remote_code: bool,
) -> LanguageModel:
    if isinstance(model, str | os.PathLike):
        name, target = str(model), choose_device(device)
        config = load_config(name, trust_remote_code)
        is_masked = is_masked_model(config, (config.architectures or [""])[0], name)
        opened = load_model(
            name,
            transformers.AutoModelForMaskedLM if is_masked else transformers.AutoModelForCausalLM,
            device=target,
            dtype=dtype or "float32",
            trust_remote_code=trust_remote_code,
            tokenizer=tokenizer,
        )
    else:
        if device or dtype:
            raise OptionError("A loaded model is used as it is: leave out device and dtype.")
        opened = adopt_model(model, tokenizer, trust_remote_code)
        network = opened.network
        is_masked = is_masked_model(network.config, type(network).__name__, opened.name)
        is_bare = network.base_model is network or "Classification" in type(network).__name__
        if is_bare and network.get_output_embeddings() is None:
            raise ModelError(
                f"A {type(network).__name__} does not predict tokens. "
                "Load the model with AutoModelForCausalLM or AutoModelForMaskedLM."
            )
    if not is_masked:
        return CausalModel(opened, max_length, batch_tokens, stride, bos)
    if stride or bos:
        raise OptionError(f"{opened.name} is a masked model; stride and bos are for causal ones.")
    return MaskedModel(opened, max_length, batch_tokens)
