"""The inner loops. A chunk is first planned, with all its random draws, and then learned.

Planning first tells the learner which rows it will need next, in time to fetch them. Both
objectives become one: a list of targets, each an output row × 2 + whether it should score high.
"""

from typing import Any

import numba
import numpy as np

from wenheng.mine.word2vec.simd import add_to, dot, load, plus, prefetch, zeros_like

# Without its run time, numba counts no references to arrays in the loops.
_kernel = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", _nrt=False)
_inline = numba.njit(inline="always")

_CELLS, _REACH = 1024, 6.0
_MARGINS = (np.arange(_CELLS) + 0.5) * (2 * _REACH / _CELLS) - _REACH
# By a target's margin: the probability of the wrong label, and the loss. Past 6, both are 0.
_MISSES = np.append(1 / (1 + np.exp(_MARGINS)), 0).astype(np.float32)
_LOSSES = np.append(np.logaddexp(0, -_MARGINS), 0).astype(np.float32)
_AHEAD = 2
f32, u64 = np.float32, np.uint64


@_inline
def _next(state: Any) -> Any:
    """Knuth's 64-bit linear congruential generator. Only its high bits are used."""
    return state * u64(6364136223846793005) + u64(1442695040888963407)


@_inline
def _below(state: Any, bound: Any) -> Any:
    return np.int64(((state >> u64(32)) * u64(bound)) >> u64(32))


@_kernel
def plan_windows(ids: Any, keep: Any, window: int, state: Any, words: Any, spans: Any) -> int:
    """Subsample, and then give each word its span of context, which stops at a line's end."""
    size = line = 0
    for i in range(len(ids) + 1):
        state = _next(state)
        if i < len(ids) and ids[i] >= 0:
            words[size] = ids[i]
            size += (state >> u64(32)) <= keep[ids[i]]
            continue
        for centre in range(line, size):
            state = _next(state)
            radius = 1 + _below(state, window)
            spans[centre, 0] = max(centre - radius, line)
            spans[centre, 1] = min(centre + radius + 1, size)
        line = size
    return size


@_kernel
def plan_noise(words: Any, alias: Any, negative: int, state: Any, targets: Any, ends: Any) -> None:
    """Each word, and noise words from an alias table. One that equals the word is skipped."""
    size = 0
    for i in range(len(words)):
        targets[size] = 2 * words[i] + 1
        size += 1
        for _ in range(negative):
            state = _next(state)
            cell = _below(state, len(alias))
            state = _next(state)
            noise = cell if (state >> u64(32)) <= alias[cell, 0] else np.int64(alias[cell, 1])
            targets[size] = 2 * noise
            size += noise != words[i]
        ends[i + 1] = size


@_kernel
def plan_paths(words: Any, parents: Any, leaves: int, targets: Any, ends: Any) -> None:
    """Each word's way up the Huffman tree. `parents` holds targets, and -1 for the root."""
    size = 0
    for i in range(len(words)):
        target = parents[words[i]]
        while target >= 0:
            targets[size] = target
            size += 1
            target = parents[leaves + (target >> 1)]
        ends[i + 1] = size


@_inline
def _learn(hidden: Any, outputs: Any, targets: Any, rate: Any, steps: Any) -> tuple[Any, Any]:
    """Update the targets' rows, and return the hidden row's error with the loss.

    All the dot products come first, so that none waits for another's update.
    """
    loss = f32(0)
    for k in range(len(targets)):
        sign = f32(2 * (targets[k] & 1) - 1)
        margin = sign * dot(hidden, load(outputs, targets[k] >> 1))
        place = max(min(margin + f32(_REACH), f32(2 * _REACH + 1)), f32(0))
        cell = min(u64(np.int32(place * f32(_CELLS / (2 * _REACH)))), u64(_CELLS))
        steps[k] = sign * rate * _MISSES[cell]
        loss += _LOSSES[cell]
    error = zeros_like(outputs)
    for k in range(len(targets)):
        error = plus(error, steps[k], load(outputs, targets[k] >> 1))
    for k in range(len(targets)):
        add_to(outputs, targets[k] >> 1, steps[k], hidden)
    return error, loss


@_kernel
def learn(
    is_cbow: bool,
    inputs: Any,
    outputs: Any,
    words: Any,
    spans: Any,
    targets: Any,
    ends: Any,
    rates: tuple[float, float],
    steps: Any,
) -> tuple[float, int]:
    """The summed loss, and the number of predictions. A centre's neighbours share its targets."""
    total, predictions, last = 0.0, 0, len(words) - 1
    for centre in range(len(words)):
        coming = min(centre + _AHEAD, last)
        for k in range(ends[coming], ends[coming + 1]):
            prefetch(outputs, targets[k] >> 1)
        prefetch(inputs, words[min(centre + 4 * _AHEAD, last)])
        rate = f32(rates[0] + (rates[1] - rates[0]) * centre / len(words))
        start, end = spans[centre, 0], spans[centre, 1]
        own = targets[ends[centre] : ends[centre + 1]]
        if not is_cbow:
            for i in range(start, end):
                if i != centre:
                    error, loss = _learn(load(inputs, words[i]), outputs, own, rate, steps)
                    add_to(inputs, words[i], f32(1), error)
                    total, predictions = total + loss, predictions + 1
        elif end - start > 1:
            hidden, share = zeros_like(inputs), f32(1) / f32(end - start - 1)
            for i in range(start, end):
                hidden = plus(hidden, share * f32(i != centre), load(inputs, words[i]))
            error, loss = _learn(hidden, outputs, own, rate, steps)
            # Each neighbour gets the whole error, as in word2vec and gensim, not its share.
            for i in range(start, end):
                add_to(inputs, words[i], f32(i != centre), error)
            total, predictions = total + loss, predictions + 1
    return total, predictions
