"""ROUGE-N, -L, -Lsum, -W, -S and -SU."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from wenheng.core.errors import OptionError
from wenheng.core.scripts import Script
from wenheng.score.corpus import References
from wenheng.score.kernels.rouge import RougeKernel, RougeNKernel
from wenheng.score.kernels.rouge_lcs import RougeLKernel, RougeLsumKernel, RougeWKernel
from wenheng.score.kernels.rouge_skip import RougeSKernel
from wenheng.score.metrics.metric import TokenMetric
from wenheng.score.options import check_range, choose
from wenheng.score.registry import ROUGE_VARIANTS
from wenheng.score.tokenizers.tokenizer import SentenceTokenizer, Tokenizer

# option: (the variants it applies to, its default)
_PARTICULAR: dict[str, tuple[tuple[str, ...], Any]] = {
    "weight": (("W",), 1.2),
    "skip": (("S", "SU"), -1),
    "follow": (("W", "S", "SU"), "paper"),
}


@dataclass(frozen=True)
class ROUGE(TokenMetric):
    """The mean F1 of one ROUGE variant, from 0 to 1: ROUGE("L"), ROUGE(2), ROUGE("SU", skip=4).

    N, L and Lsum equal rouge-score's. W, S and SU follow Lin (2004) or, with `follow="script"`,
    ROUGE-1.5.5.
    """

    variant: str | int = field(default="L", metadata={"option": False})
    _: KW_ONLY
    lowercase: bool | None = None
    stem: bool = False
    sentences: str = "auto"
    references: str = "auto"
    weight: float | None = None
    skip: int | None = None
    follow: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        variant = str(self.variant).lower().removeprefix("rouge").lstrip("-_")
        self._set("variant", choose("ROUGE variant", variant, ROUGE_VARIANTS))
        choices = ("auto", "best", "recall", "pooled")
        self._set("references", choose("references", self.references, choices))
        for key, (variants, _default) in _PARTICULAR.items():
            if getattr(self, key) is not None and self.variant not in variants:
                names = ", ".join(f"rouge{variant}" for variant in variants)
                raise OptionError(f"{key} is an option of {names}, not of {self.name}.")
        if self.follow is not None:
            self._set("follow", choose("follow", self.follow, ("paper", "script")))
        if self.weight is not None:
            check_range("weight", self.weight, 1, 5)
        if self.skip is not None:
            check_range("skip", self.skip, -1, 1_000_000)
        # A mark of plain letters is far more likely a mistyped choice.
        if self.sentences.isalpha() or not self.sentences:
            self._set(
                "sentences", choose("sentences", self.sentences, ("auto", "newline", "punct"))
            )
        if self.pretokenized and self.sentences == "punct":
            raise OptionError(
                "sentences=punct needs text; with tokens, name the token that ends one."
            )

    @property
    def name(self) -> str:
        return f"rouge{self.variant}"

    @property
    def _has_sentences(self) -> bool:
        return self.variant == "Lsum" or (self.variant == "W" and self.follow == "script")

    def default_tokenize(self, references: References) -> str:
        return "unicode"

    def choices(self, references: References, per_segment: bool) -> dict[str, Any]:
        choices = super().choices(references, per_segment)
        for key, (variants, default) in _PARTICULAR.items():
            if getattr(self, key) is None and self.variant in variants:
                choices[key] = default
        if self.references == "auto":
            choices["references"] = "pooled" if self.follow == "script" else "best"
        if self.sentences == "auto" and self._has_sentences:
            as_rouge_score = self._has_own_tokens or self.tokenize == "ascii"
            spaced = as_rouge_score or references.script is Script.SPACED
            choices["sentences"] = "newline" if spaced else "punct"
        return choices

    def kernel(self) -> RougeKernel:
        script = self.follow == "script"
        if self.weight is not None:
            return RougeWKernel(self.references, self.weight, script)
        if self.skip is not None:
            return RougeSKernel(self.references, self.skip, self.variant == "SU", script)
        if self.variant == "L":
            return RougeLKernel(self.references)
        if self.variant == "Lsum":
            return RougeLsumKernel(self.references)
        return RougeNKernel(self.references, int(self.variant))

    def tokenizers(self) -> list[Tokenizer]:
        # Sentence ends that change no token are of no use to the other variants.
        marked = self._has_sentences or self.sentences not in ("auto", "newline", "punct")
        options: dict[str, Any] = {"stem": self.stem}
        if marked:
            options["sentences"] = self.sentences
        tokenizer = self._tokenizer(self._tokenize, **options)
        if marked and (self.pretokenized or not tokenizer.is_builtin):
            tokenizer = self._tokenizer(self._tokenize, SentenceTokenizer, **options)
        return [tokenizer]
