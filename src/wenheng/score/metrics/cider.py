"""CIDEr-D."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from wenheng.core.errors import InputError, SegmentError
from wenheng.core.progress import report
from wenheng.score.columns import as_column, as_references, as_tokens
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
    fitted_on: str | None = field(default=None, metadata={"option": False})

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("sigma", self.sigma, 0.001, 1_000_000)

    @property
    def name(self) -> str:
        return "cider"

    @property
    def weighs_by_corpus(self) -> bool:
        return self.frequencies is None

    def default_tokenize(self, references: References) -> str:
        return "unicode"

    @property
    def _has_own_tokens(self) -> bool:
        return super()._has_own_tokens or self.tokenize == "none"

    def fit(self, refs: Any) -> "CIDEr":
        """A copy with its idf fixed from these references, to score pairs or batches with."""
        unfitted = replace(self, frequencies=None)
        entries = as_column(refs, "refs")
        choices = unfitted.choices(ReferenceList(entries), False)
        # A sum, because the order of the segments does not move the weights.
        checksum = sum(map(self._digest, entries)) % (1 << 48)
        return replace(self, **choices, fitted_on=f"fitted-{len(entries)}-{checksum:012x}")

    def _digest(self, entry: Any) -> int:
        texts = sorted(
            list(map(str, as_tokens(text, True))) if self.pretokenized else [str(text)]
            for text in as_references(entry, self.pretokenized)
        )
        return int(sha256(ascii(texts).encode()).hexdigest(), 16)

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
        origin = self.fitted_on or f"refs-{settled.frequencies.documents}"
        measure.add_provenance(f"idf={origin}")
        return measure
