"""Three measures of one row: nats, tokens, bytes, characters, unscored texts, unknown tokens."""

import math
from array import array
from typing import Any

import numpy as np

from wenheng.score.measure import Measure
from wenheng.score.result import Label, sign
from wenheng.score.tally import Column, Tally

NATS, TOKENS, BYTES, CHARACTERS, UNSCORED, UNKNOWN = range(6)
WIDTH = 6
_UNITS = {"perplexity": TOKENS, "bits_per_byte": BYTES, "bits_per_character": CHARACTERS}


def text_row(
    nats: float, tokens: int, text: str = "", unscored: str = "", unknown: int = 0
) -> list[float]:
    """`unscored` is the start of the text, where its probability is not part of `nats`."""
    if not tokens:
        return [0, 0, 0, 0, 1, 0]
    size = len(text.encode(errors="surrogatepass")) - len(unscored.encode(errors="surrogatepass"))
    return [nats, tokens, max(size, 1), max(len(text) - len(unscored), 1), 0, unknown]


class SurpriseMeasure(Measure):
    """exp(nats / tokens), or nats / (ln 2 × bytes or characters). NaN where nothing was scored."""

    lower_is_better = True

    def __init__(self, name: str, spec: str, unit: int, has_texts: bool, has_model: bool) -> None:
        super().__init__(name, spec, WIDTH)
        self._unit = unit
        self._has_texts = has_texts
        self._has_model = has_model

    def scores(self, rows: Any) -> "array[float]":
        table = np.frombuffer(rows).reshape(-1, WIDTH)
        with np.errstate(invalid="ignore", over="ignore"):
            rates = table[:, NATS] / table[:, self._unit]
            scores = np.exp(rates) if self._unit == TOKENS else rates / math.log(2)
        return array("d", scores.tobytes())

    def details(self, row: "array[float]") -> dict[str, Any]:
        details: dict[str, Any] = {"log_likelihood": -row[NATS], "tokens": int(row[TOKENS])}
        if self._has_texts:
            details |= {"bytes": int(row[BYTES]), "characters": int(row[CHARACTERS])}
        details["unscored_texts"] = int(row[UNSCORED])
        if self._has_model:
            details["unknown_tokens"] = int(row[UNKNOWN])
        if row[UNKNOWN]:
            details["note"] = (
                f"{row[UNKNOWN]:,.0f} of {row[TOKENS]:,.0f} tokens are unknown to the tokeniser. "
                "The model predicts its unknown token in their place, so the figures are too low."
            )
        return details


def tally_rows(
    name: str,
    rows: "array[float]",
    settings: str,
    provenance: str = "",
    *,
    prefix: str = "",
    has_texts: bool = True,
    has_model: bool = False,
) -> Tally:
    columns = []
    for metric, unit in _UNITS.items():
        if has_texts or unit == TOKENS:
            key = prefix + metric
            measure = SurpriseMeasure(key, f"{key}:{settings}", unit, has_texts, has_model)
            label = Label(key, sign(measure.spec, provenance), measure.details)
            columns.append(Column(key, measure, [label], rows))
    return Tally([name], len(rows) // WIDTH, columns)
