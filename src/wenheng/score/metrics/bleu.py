"""BLEU and ΔBLEU."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from wenheng.core.errors import OptionError
from wenheng.core.scripts import Script
from wenheng.score.corpus import References
from wenheng.score.kernels.bleu import BleuKernel, DeltaBleuKernel
from wenheng.score.metrics.metric import TokenMetric
from wenheng.score.options import check_range, choose

MAX_ORDER = 100
_SMOOTH_VALUES = {"exp": None, "none": None, "floor": 0.1, "add-k": 1.0}
_TOKENIZERS = {Script.SPACED: "13a", Script.CHINESE: "zh", Script.UNSPACED: "char"}


@dataclass(frozen=True, kw_only=True)
class BLEU(TokenMetric):
    """BLEU = brevity penalty × exp(Σ wₙ ln pₙ), from 0 to 100, equal to sacreBLEU's.

    Unless set, `effective_order` is off for a corpus and on for a segment.
    """

    _kernel: ClassVar[type[BleuKernel]] = BleuKernel

    max_ngram_order: int | None = None
    weights: Sequence[float] | None = None
    smooth_method: str = "exp"
    smooth_value: float | None = None
    effective_order: bool | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("smooth_method", choose("smooth_method", self.smooth_method, [*_SMOOTH_VALUES]))
        if self.smooth_value is not None:
            check_range("smooth_value", self.smooth_value, 0, 1000)
            if _SMOOTH_VALUES[self.smooth_method] is None:
                raise OptionError("smooth_value needs smooth_method=floor or add-k.")
        if self.weights is not None:
            weights = tuple(map(float, self.weights))
            self._set("weights", weights)
            if not (0.98 <= sum(weights) <= 1.02 and min(weights) >= 0):
                raise OptionError(f"weights must be 0 or more and add up to 1, unlike {weights}.")
            if self._order != len(weights):
                raise OptionError(f"max_ngram_order={self._order} needs {self._order} weights.")
        check_range("max_ngram_order", self._order, 1, MAX_ORDER)

    @property
    def name(self) -> str:
        return "bleu"

    @property
    def _order(self) -> int:
        if self.max_ngram_order is not None:
            return self.max_ngram_order
        return len(self.weights) if self.weights else 4

    def default_tokenize(self, references: References) -> str:
        return _TOKENIZERS[references.script]

    def choices(self, references: References, per_segment: bool) -> dict[str, Any]:
        choices = super().choices(references, per_segment) | {"max_ngram_order": self._order}
        if self.smooth_value is None:
            choices["smooth_value"] = _SMOOTH_VALUES[self.smooth_method]
        if self.effective_order is None:
            choices["effective_order"] = per_segment
        return choices

    def kernel(self) -> BleuKernel:
        smoothing = (self.smooth_method, self.smooth_value or 0.0)
        return self._kernel(self._order, self.weights, *smoothing, bool(self.effective_order))


@dataclass(frozen=True, kw_only=True)
class DeltaBLEU(BLEU):
    """BLEU against references that are rated from -1 to 1; pass the ratings as `ref_weights`."""

    _kernel: ClassVar[type[BleuKernel]] = DeltaBleuKernel

    @property
    def name(self) -> str:
        return "deltableu"
