"""Match each token with its most similar token in the other text."""

from array import array
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor

from wenheng.core.errors import SegmentError
from wenheng.core.progress import report
from wenheng.models.devices import explaining_memory
from wenheng.models.encoders import MEMORY_ADVICE, Encoder
from wenheng.score.bertscore.baselines import Baseline
from wenheng.score.bertscore.tokens import IdfWeights, Weights, tokenize
from wenheng.score.corpus import Batch
from wenheng.score.measure import BatchMeasure

# Embeddings are made for this many tokens at a time, and twice as many are kept for reuse.
GROUP_TOKENS = 1 << 15
MOST_TOKEN_PAIRS = 10**10
_SIMILARITIES_AT_ONCE = 1 << 24


class _Embedded(NamedTuple):
    vectors: Tensor
    weights: Tensor  # adding up to 1, or all 0


def _match(hypothesis: _Embedded | None, reference: _Embedded | None) -> tuple[float, float, float]:
    if hypothesis is None or reference is None:
        return 0.0, 0.0, 0.0
    forward, backward = [], None
    step = max(_SIMILARITIES_AT_ONCE // len(reference.vectors), 1)
    for part in torch.split(hypothesis.vectors, step):
        similarity = part @ reference.vectors.T
        forward.append(similarity.amax(1))
        best = similarity.amax(0)
        backward = best if backward is None else torch.maximum(backward, best)
    assert backward is not None
    precision = (torch.cat(forward) * hypothesis.weights).sum().item()
    recall = (backward * reference.weights).sum().item()
    total = precision + recall
    return precision, recall, 2 * precision * recall / total if total else 0.0


def _groups(
    segments: list[tuple[list[str], list[str]]], ids: dict[str, list[int]]
) -> Iterator[tuple[list[int], dict[str, list[int]]]]:
    """Segments to embed together, with their distinct texts. Equal references go side by side."""
    group: list[int] = []
    needed: dict[str, list[int]] = {}
    tokens = 0
    for index in sorted(range(len(segments)), key=lambda index: segments[index][1]):
        if tokens >= GROUP_TOKENS:
            yield group, needed
            group, needed, tokens = [], {}, 0
        group.append(index)
        for texts in segments[index]:
            for text in texts:
                if ids[text] and text not in needed:
                    needed[text] = ids[text]
                    tokens += len(ids[text])
    yield group, needed


class BertScoreMeasure(BatchMeasure):
    """A row is: precision, recall, F1, 1."""

    def __init__(
        self, spec: str, encoder: Encoder, weights: Weights, baseline: Baseline | None
    ) -> None:
        facts = filter(None, [encoder.model.provenance, weights.provenance])
        super().__init__("bertscore", spec, 4, "|".join(facts))
        self._encoder = encoder
        self._weights = weights
        self._baseline = baseline or (0.0, 0.0, 0.0)
        self._kept: OrderedDict[str, _Embedded] = OrderedDict()
        self._tokens_kept = self._tokens_done = 0

    def scores(self, rows: Any) -> "array[float]":
        cells = memoryview(rows).cast("B").cast("d")
        return array("d", [f / count for f, count in zip(cells[2::4], cells[3::4], strict=True)])

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {"precision": row[0] / row[3], "recall": row[1] / row[3]}

    def rows(self, batch: Batch) -> "array[float]":
        segments = [
            ([system[i].strip() for system in batch.systems], [text.strip() for text in entry])
            for i, entry in enumerate(batch.references)
        ]
        texts = list(dict.fromkeys(t for hyps, refs in segments for t in hyps + refs))
        ids = dict(zip(texts, tokenize(self._encoder, texts), strict=True))
        for index, (hypotheses, references) in enumerate(segments):
            try:
                self._check([ids[text] for text in hypotheses], [ids[text] for text in references])
            except SegmentError as error:
                error.index = index
                raise
        rows: list[list[float]] = [[] for _ in segments]
        with explaining_memory(MEMORY_ADVICE):
            for group, needed in _groups(segments, ids):
                self._embed(needed)
                for index in group:
                    hypotheses, references = segments[index]
                    for hypothesis in hypotheses:
                        rows[index] += self._row(hypothesis, references)
        return array("d", [cell for row in rows for cell in row])

    def _check(self, hypotheses: list[list[int]], references: list[list[int]]) -> None:
        longest, longest_reference = max(map(len, hypotheses)), max(map(len, references))
        if longest * longest_reference > MOST_TOKEN_PAIRS:
            raise SegmentError(
                f"BERTScore takes lengths whose product is at most {MOST_TOKEN_PAIRS:,}, and "
                f"these have {longest:,} and {longest_reference:,} tokens; split them"
            )
        weights = self._weights
        is_weightless = any(ids and not any(weights(ids)) for ids in references)
        if isinstance(weights, IdfWeights) and is_weightless and longest:
            cause = "each token of its reference is in every reference"
            if weights.references == 1:
                cause = "there is only one reference in all"
            raise SegmentError(
                f"{cause}, so its idf weights are all 0; "
                "score more segments together, or turn idf off"
            )

    def _embed(self, needed: dict[str, list[int]]) -> None:
        """Have these texts among those kept, in place of the ones unused for longest."""
        new = {text: ids for text, ids in needed.items() if text not in self._kept}
        for text in needed.keys() - new.keys():
            self._kept.move_to_end(text)
        self._tokens_kept += sum(len(self._encoder.framed(ids)) for ids in new.values())
        while self._tokens_kept > 2 * GROUP_TOKENS and len(self._kept) > len(needed) - len(new):
            self._tokens_kept -= len(self._kept.popitem(last=False)[1].vectors)
        embeddings = self._encoder.embed(list(new.values()), self._count)
        for (text, ids), vectors in zip(new.items(), embeddings, strict=True):
            weights = vectors.new_tensor(self._weights(self._encoder.framed(ids)))
            self._kept[text] = _Embedded(vectors, weights / weights.sum().clamp(min=1e-30))

    def _count(self, tokens: int) -> None:
        self._tokens_done += tokens
        report("Tokens embedded", self._tokens_done)

    def _row(self, hypothesis: str, references: list[str]) -> list[float]:
        """Precision, recall and F1 each come from the reference that is best for it."""
        matches = [_match(self._kept.get(hypothesis), self._kept.get(text)) for text in references]
        best = map(max, zip(*matches, strict=True))
        return [*((x - b) / (1 - b) for x, b in zip(best, self._baseline, strict=True)), 1.0]
