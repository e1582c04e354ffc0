"""CIDEr-D."""

from dataclasses import dataclass, field, replace
from typing import Any

from wenheng.core.errors import InputError, SegmentError
from wenheng.core.progress import report
from wenheng.score.columns import as_column
from wenheng.score.corpus import Corpus, ReferenceList, References, batch_size
from wenheng.score.kernels.cider import CiderKernel, Frequencies, FrequencyKernel
from wenheng.score.kernels.engine import Engine
from wenheng.score.measure import KernelMeasure
from wenheng.score.metrics.metric import TokenMetric
from wenheng.score.options import check_range


@dataclass(frozen=True, kw_only=True)
class CIDEr(TokenMetric):
    """CIDEr-D, from 0 to 10, equal to pycocoevalcap's on the same tokens.

    It is the mean clipped cosine of tf-idf vectors of 1- to 4-grams, times a Gaussian penalty on
    the difference in length. The idf comes from the references being scored, or from `fit`.
    """

    lowercase: bool | None = None
    sigma: float = 6.0
    frequencies: Frequencies | None = field(default=None, repr=False, metadata={"option": False})

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("sigma", self.sigma, 0.001, 1_000_000)

    @property
    def name(self) -> str:
        return "cider"

    def default_tokenize(self, references: References) -> str:
        return "unicode"

    @property
    def _has_own_tokens(self) -> bool:
        return super()._has_own_tokens or self.tokenize == "none"

    def fit(self, refs: Any) -> "CIDEr":
        """A copy with its idf fixed from these references, to score pairs or batches with."""
        unfitted = replace(self, frequencies=None)
        return replace(self, **unfitted.choices(ReferenceList(as_column(refs, "refs")), False))

    def choices(self, references: References, per_segment: bool) -> dict[str, Any]:
        choices = super().choices(references, per_segment)
        frequencies = self.frequencies or replace(self, **choices)._count(references)
        return choices | {"frequencies": frequencies}

    def _count(self, references: References) -> Frequencies:
        frequencies = Frequencies()
        engine = Engine([(FrequencyKernel(frequencies), self.tokenizers())])
        for entries in filter(None, references.reference_batches()):
            size = batch_size([entries])
            for start in range(0, len(entries), size):
                done = frequencies.documents
                try:
                    engine.rows([], entries[start : start + size], None)
                except SegmentError as error:
                    index = done + error.index
                    is_corpus = isinstance(references, Corpus)
                    error.place = references.place(index) if is_corpus else f"refs[{index}]"  # type: ignore[attr-defined]
                    raise
                report("References counted", frequencies.documents)
        if frequencies.documents < 2:
            raise InputError(
                "CIDEr weighs an n-gram by how few segments' references have it, so with one "
                "segment every weight is 0. Score a corpus, or take the weights from one: "
                "CIDEr().fit(refs)."
            )
        return frequencies

    def kernel(self) -> CiderKernel:
        assert self.frequencies is not None
        return CiderKernel(self.frequencies, self.sigma)

    def bind(self, references: References, per_segment: bool) -> KernelMeasure:
        settled = replace(self, **self.choices(references, per_segment))
        assert settled.frequencies is not None
        measure = KernelMeasure(self.name, settled.spec(), settled.kernel, settled.tokenizers())
        origin = "refs" if self.frequencies is None else "fitted"
        idf = f"idf={origin}-{settled.frequencies.documents}"
        measure.provenance = "|".join(filter(None, [measure.provenance, idf]))
        return measure
