"""Log-probabilities of chosen tokens, without the logits of a whole batch.

The network runs as far as its output layer. That layer then takes a slice at a time. Each short
cut is first tried on the model itself, because no list of architectures would stay right.
"""

from collections.abc import Callable
from contextlib import nullcontext
from inspect import signature
from typing import Any

import torch
from torch import Tensor

from wenheng.models.batching import Layout, as_rows
from wenheng.models.trees import as_tree

# How many logits exist at once. On a processor they should stay in its cache.
_PROCESSOR_LOGITS = 1 << 20
_ACCELERATOR_LOGITS = 1 << 26
# Two inputs that start alike and then part.
_SAMPLE = [[4, 5, 6], [4, 7, 8]]


class _OutputLayerReached(Exception):
    """Ends a forward pass early, carrying the output layer's input."""


def _stop(_layer: Any, arguments: tuple[Any, ...]) -> None:
    raise _OutputLayerReached(arguments[0])


def _pick(logits: Tensor, targets: Tensor) -> Tensor:
    logits = logits.float()
    return logits.gather(1, targets[:, None].to(logits.device))[:, 0] - logits.logsumexp(1)


def _same(found: Tensor, expected: Tensor) -> bool:
    """Equal but for float32's rounding."""
    found, expected = found.float(), expected.float().to(found.device)
    typical = expected.abs().median().item()
    return found.shape == expected.shape and torch.allclose(
        found, expected, rtol=2e-5, atol=5e-5 * typical
    )


class Predictor:
    """Make and call it under `devices.inference`."""

    def __init__(self, network: Any) -> None:
        self._network = network
        self._layer = network.get_output_embeddings()
        parameters = signature(network.forward).parameters
        self._options = {"use_cache": False} if "use_cache" in parameters else {}
        seen: list[Tensor] = []
        with self._before_output_layer(lambda _layer, given: seen.extend(given[:1])):
            logits = self._logits(as_rows(_SAMPLE, 0, network.device))
        change = (logits[0] - logits[1]).float().abs().amax(1)
        noise = max(1e-3, 16 * torch.finfo(network.dtype).eps)
        self.sees_ahead = bool(change[0] > change[-1] * noise)
        self._vocabulary = logits.shape[-1]
        self._most_logits = _PROCESSOR_LOGITS if logits.is_cpu else _ACCELERATOR_LOGITS
        self._finish = None
        self.takes_trees = False
        if len(seen) == 1 and seen[0].shape[:-1] == logits.shape[:-1]:
            self._finish = self._choose_finish(seen[0][0], logits[0])
            # An accelerator loses little to padding, and would lose its fused attention.
            if self._finish and network.device.type == "cpu" and not self.sees_ahead:
                self.takes_trees = self._tree_gives(seen[0])

    @property
    def slices_logits(self) -> bool:
        """If not, the model yields whole logits, and should get one sequence at a time."""
        return self._finish is not None

    def __call__(self, layout: Layout, places: Tensor, targets: Tensor) -> Tensor:
        """ln P(targets[i]) by the output at places[i], which counts along the flattened batch."""
        if self._finish is None:
            logits = self._logits(layout).flatten(0, 1)
            return _pick(logits[places.to(logits.device)], targets)
        states = self._states(layout)
        return self._finish(states, places.to(states.device), targets.to(states.device))

    def _logits(self, layout: Layout) -> Tensor:
        with layout.context:
            output = self._network(**layout.arguments, return_dict=True, **self._options)
        return torch.as_tensor(output.logits)

    def _before_output_layer(self, hook: Callable[..., Any]) -> Any:
        return nullcontext() if self._layer is None else self._layer.register_forward_pre_hook(hook)

    def _states(self, layout: Layout) -> Tensor:
        try:
            with self._before_output_layer(_stop):
                self._logits(layout)
        except _OutputLayerReached as reached:
            return torch.as_tensor(reached.args[0]).flatten(0, 1)
        raise AssertionError("The output layer ran for the sample, but not now.")

    def _logits_from(self, states: Tensor) -> Tensor:
        """Whatever the model makes of these states: it reads one token, and gets them instead."""
        with self._before_output_layer(lambda _layer, given: (states[None], *given[1:])):
            return self._logits(as_rows([_SAMPLE[0][:1]], 0, self._network.device))[0]

    def _choose_finish(self, states: Tensor, expected: Tensor) -> Callable[..., Tensor] | None:
        # Large states as well, because a soft cap barely changes small logits.
        loud = states * (100 / expected.float().abs().median().clamp(min=0.01).item())
        states = torch.cat([states, loud])
        try:
            logits = self._logits_from(states)
        except (RuntimeError, ValueError):  # it uses the shape of its input after the output layer
            return None
        # Half precision rounds the same product differently in a batch of another size.
        error = (logits[: len(expected)] - expected).abs().max()
        is_near = error <= max(1e-5, 2 * torch.finfo(states.dtype).eps) * expected.abs().max()
        if len(logits) != len(states) or not is_near:
            return None
        layer = self._layer
        if type(layer) is torch.nn.Linear and layer.weight.device == states.device:
            plain = torch.nn.functional.linear(states[None], layer.weight, layer.bias)[0]
            if _same(plain, logits):
                return self._by_vocabulary
        return self._by_position

    def _tree_gives(self, expected: Tensor) -> bool:
        """It does not for a recurrent model, or one that ignores position ids."""
        tree = as_tree(_SAMPLE, self._network.dtype)
        try:
            return _same(self._states(tree)[torch.tensor(tree.paths)], expected)
        except (AssertionError, AttributeError, IndexError, RuntimeError, TypeError, ValueError):
            return False

    def _by_vocabulary(self, states: Tensor, places: Tensor, targets: Tensor) -> Tensor:
        """For a plain linear layer: all positions at once, so each weight is read only once."""
        weight, bias = self._layer.weight, self._layer.bias
        distinct, rows = torch.unique(places, return_inverse=True)
        states = states[distinct]
        step = 1 << max(self._most_logits // len(states), 256).bit_length() - 1
        chosen = torch.zeros(len(targets), dtype=torch.float32, device=states.device)
        sums = []
        for start in range(0, len(weight), step):
            part = slice(start, start + step)
            logits = torch.nn.functional.linear(
                states, weight[part], None if bias is None else bias[part]
            ).float()
            within = (targets - start).clamp(0, logits.shape[1] - 1)
            chosen = torch.where(targets >= start, logits[rows, within], chosen)
            highest = logits.amax(1, keepdim=True)
            sums.append(logits.sub_(highest).exp_().sum(1).log() + highest[:, 0])
        return chosen - torch.stack(sums).logsumexp(0)[rows]

    def _by_position(self, states: Tensor, places: Tensor, targets: Tensor) -> Tensor:
        """For a model that scales or caps its logits, or whose output layer is not plain."""
        step = max(_ACCELERATOR_LOGITS // self._vocabulary, 1)
        parts = zip(torch.split(places, step), torch.split(targets, step), strict=True)
        return torch.cat([_pick(self._logits_from(states[part]), wanted) for part, wanted in parts])
