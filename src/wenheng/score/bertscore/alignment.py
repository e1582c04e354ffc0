"""The token similarities behind one pair's score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wenheng.core.errors import InputError
from wenheng.models.encoders import Encoder
from wenheng.score.bertscore.tokens import tokenize

_MOST_CELLS = 10**9


class Match(NamedTuple):
    hypothesis_index: int
    reference_index: int
    hypothesis_token: str
    reference_token: str
    similarity: float


@dataclass(frozen=True, eq=False)
class Alignment:
    """Tokens include the start and end tokens, because another token may match those best."""

    hypothesis_tokens: list[str]
    reference_tokens: list[str]
    similarity: NDArray[np.float32]  # cosines, with a row for each hypothesis token
    precision_matches: list[Match]  # the best match of each token of the hypothesis proper
    recall_matches: list[Match]  # and of the reference


def align(encoder: Encoder, hypothesis: str, reference: str) -> Alignment:
    texts = tokenize(encoder, [hypothesis, reference])
    if not all(texts):
        raise InputError("An empty text has no tokens to align.")
    if len(texts[0]) * len(texts[1]) > _MOST_CELLS:
        raise InputError(f"These texts would give over {_MOST_CELLS:,} similarities. Split them.")
    first, second = encoder.embed(texts)
    similarity = (first @ second.T).cpu().numpy()
    decode = encoder.model.tokenizer.decode
    rows, columns = ([decode([token]).strip() for token in encoder.framed(ids)] for ids in texts)
    start = len(encoder.before)

    def match(i: int, j: int) -> Match:
        return Match(i, j, rows[i], columns[j], float(similarity[i, j]))

    return Alignment(
        rows,
        columns,
        similarity,
        [match(i, int(similarity[i].argmax())) for i in range(start, start + len(texts[0]))],
        [match(int(similarity[:, j].argmax()), j) for j in range(start, start + len(texts[1]))],
    )
