"""Log-probabilities of chosen tokens, without the logits of a whole batch.

The network runs as far as its output layer. That layer then takes a slice at a time.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import torch
from torch import Tensor

# How many logits exist at once. On a processor they should stay in its cache.
_PROCESSOR_LOGITS = 1 << 20
_ACCELERATOR_LOGITS = 1 << 26


class _OutputLayerReached(Exception):
    """Ends a forward pass early, carrying the output layer's input."""


def _stop(_layer: Any, arguments: tuple[Any, ...]) -> None:
    if arguments:
        raise _OutputLayerReached(arguments[0])


def _pick(logits: Tensor, targets: Tensor) -> Tensor:
    logits = logits.float()
    return logits.gather(1, targets[:, None].to(logits.device))[:, 0] - logits.logsumexp(1)


class Predictor:
    """Make and call it under `devices.inference`. `sample` is any one row of a few valid ids."""

    def __init__(self, network: Any, sample: Tensor) -> None:
        self._network = network
        self._layer = network.get_output_embeddings()
        self._sample = sample
        parameters = signature(network.forward).parameters
        self._options = {"use_cache": False} if "use_cache" in parameters else {}
        self._finish = self._choose_finish()

    @property
    def slices_logits(self) -> bool:
        """If not, the model yields whole logits, and should get one sequence at a time."""
        return self._finish is not None

    def logits(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        mask = torch.ones_like(ids) if mask is None else mask
        output = self._network(
            input_ids=ids, attention_mask=mask, return_dict=True, **self._options
        )
        return torch.as_tensor(output.logits)

    def __call__(self, ids: Tensor, mask: Tensor, places: Tensor, targets: Tensor) -> Tensor:
        """ln P(targets[i]) by the output at places[i], which counts along the flattened batch."""
        if self._finish is None:
            logits = self.logits(ids, mask).flatten(0, 1)
            return _pick(logits[places.to(logits.device)], targets)
        states = self._states(ids, mask)
        assert states is not None
        return self._finish(states.flatten(0, 1)[places.to(states.device)], targets)

    @contextmanager
    def _before_output_layer(self, hook: Callable[..., Any]) -> Iterator[None]:
        with self._layer.register_forward_pre_hook(hook):
            yield

    def _states(self, ids: Tensor, mask: Tensor | None = None) -> Tensor | None:
        try:
            with self._before_output_layer(_stop):
                self.logits(ids, mask)
        except _OutputLayerReached as reached:
            return torch.as_tensor(reached.args[0])
        return None

    def _logits_from(self, states: Tensor) -> Tensor:
        """Whatever the model makes of these states: it reads one token, and gets them instead."""
        with self._before_output_layer(lambda _layer, given: (states[None], *given[1:])):
            return self.logits(self._sample[:, :1])[0]

    def _choose_finish(self) -> Callable[[Tensor, Tensor], Tensor] | None:
        """Try the short cuts on this very model; no list of architectures would stay right."""
        states = None if self._layer is None else self._states(self._sample)
        if states is None or states.shape[:-1] != self._sample.shape:
            return None
        expected = self.logits(self._sample)[0]
        self._vocabulary = expected.shape[1]
        self._most_logits = _PROCESSOR_LOGITS if states.is_cpu else _ACCELERATOR_LOGITS
        # Large states as well, because a soft cap barely changes small logits.
        loud = states[0] * (100 / expected.float().abs().max().clamp(min=0.1).item())
        try:
            redone, loud_logits = self._logits_from(states[0]), self._logits_from(loud)
        except (RuntimeError, ValueError):  # it uses the shape of its input after the output layer
            return None
        if not _same(redone, expected):
            return None
        layer = self._layer
        if type(layer) is torch.nn.Linear and layer.weight.device == states.device:
            plain = torch.nn.functional.linear(loud, layer.weight, layer.bias)
            if _same(plain, loud_logits):
                return self._by_vocabulary
        return self._by_position

    def _by_vocabulary(self, states: Tensor, targets: Tensor) -> Tensor:
        """For a plain linear layer: all positions at once, so each weight is read only once."""
        weight, bias = self._layer.weight, self._layer.bias
        targets = targets.to(states.device)
        step = 1 << max(self._most_logits // len(states), 256).bit_length() - 1
        chosen = torch.zeros(len(states), dtype=torch.float32, device=states.device)
        sums = []
        for start in range(0, len(weight), step):
            part = slice(start, start + step)
            logits = torch.nn.functional.linear(
                states, weight[part], None if bias is None else bias[part]
            ).float()
            within = (targets - start).clamp(0, logits.shape[1] - 1)
            chosen = torch.where(targets >= start, logits.gather(1, within[:, None])[:, 0], chosen)
            sums.append(logits.logsumexp(1))
        return chosen - torch.stack(sums).logsumexp(0)

    def _by_position(self, states: Tensor, targets: Tensor) -> Tensor:
        """For a model that scales or caps its logits, or whose output layer is not plain."""
        step = max(_ACCELERATOR_LOGITS // self._vocabulary, 1)
        parts = zip(torch.split(states, step), torch.split(targets, step), strict=True)
        return torch.cat([_pick(self._logits_from(part), wanted) for part, wanted in parts])


def _same(logits: Tensor, expected: Tensor) -> bool:
    return logits.shape == expected.shape and torch.allclose(
        logits.float(), expected.float().to(logits.device), rtol=1e-5, atol=1e-5
    )
