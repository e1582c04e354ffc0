"""Every hypothesis against every reference, as minimum-Bayes-risk decoding needs."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wenheng.core.errors import SegmentError
from wenheng.core.parallel import ordered_map
from wenheng.score.columns import as_column, as_text, as_tokens
from wenheng.score.corpus import ReferenceList, batch_size
from wenheng.score.counting import build_engine
from wenheng.score.kernels.think import final_answers

if TYPE_CHECKING:
    from wenheng.score.metrics.metric import KernelMetric

# A tile's texts are indexed once and then compared with each other, while they are in the cache.
LARGEST_TILE = 256


def checked_texts(values: Any, name: str, pretokenized: bool) -> list[Any]:
    check = as_tokens if pretokenized else as_text
    texts = []
    try:
        for value in as_column(values, name):
            texts.append(check(value, name == "refs"))
    except SegmentError as error:
        error.place = f"{name}[{len(texts)}]"
        raise
    return texts


def pairwise(
    metric: "KernelMetric", hyps: Any, refs: Any, threads: int | None
) -> NDArray[np.float64]:
    pretokenized = getattr(metric, "pretokenized", False)
    hyps = checked_texts(hyps, "hyps", pretokenized)
    refs = checked_texts(refs, "refs", pretokenized)
    matrix = np.empty((len(hyps), len(refs)))
    if not matrix.size:
        return matrix
    references = ReferenceList(refs)
    if not references.has_think_tags:
        hyps = final_answers(hyps)
    measure = metric.bind(references, True)
    side = min(max(batch_size([hyps, refs]), 16), LARGEST_TILE)

    def fill(corner: tuple[int, int]) -> None:
        rows, columns = (slice(start, start + side) for start in corner)
        tile = matrix[rows, columns]
        scores = build_engine([measure]).matrix(hyps[rows], refs[columns])
        tile[:] = np.frombuffer(scores).reshape(tile.shape)

    corners = ((i, j) for i in range(0, len(hyps), side) for j in range(0, len(refs), side))
    for _ in ordered_map(fill, corners, threads):
        pass
    return matrix
