"""Translation edit rate."""

from dataclasses import dataclass, field
from typing import Any

from wenheng.core.errors import OptionError
from wenheng.core.scripts import Script
from wenheng.score.corpus import References
from wenheng.score.kernels.ter import TerKernel
from wenheng.score.metrics.metric import TokenMetric
from wenheng.score.tokenizers.tercom import TercomTokenizer
from wenheng.score.tokenizers.tokenizer import Tokenizer


@dataclass(frozen=True, kw_only=True)
class TER(TokenMetric):
    """TER = 100 × edits / mean reference length, where moving a span is one edit.

    Equal to sacreBLEU's with the options that the signature names. On Chinese, `normalized` and
    `asian_support` are on unless set, because it takes both to split the characters.
    """

    lowercase: bool | None = field(default=None, init=False, metadata={"option": False})
    case_sensitive: bool = False
    normalized: bool | None = None
    no_punct: bool = False
    asian_support: bool | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("lowercase", not self.case_sensitive)
        if self.pretokenized and (self.normalized or self.no_punct or self.asian_support):
            raise OptionError("normalized, no_punct and asian_support need text, not tokens.")

    @property
    def name(self) -> str:
        return "ter"

    def default_tokenize(self, references: References) -> str:
        # Tercom's rules leave kana and Thai in runs, so only an explicit request gets them there.
        if self.normalized is None and self.asian_support is None:
            return "char" if references.script is Script.UNSPACED else "none"
        return "none"

    def choices(self, references: References, per_segment: bool) -> dict[str, Any]:
        choices = super().choices(references, per_segment)
        split = (
            choices.get("tokenize") == "none"
            and False not in (self.normalized, self.asian_support)
            and references.script is not Script.SPACED
        )
        for key in ("normalized", "asian_support"):
            if getattr(self, key) is None:
                choices[key] = split
        return choices

    def kernel(self) -> TerKernel:
        return TerKernel()

    def tokenizers(self) -> list[Tokenizer]:
        tokenizer = self._tokenizer(
            self._tokenize,
            TercomTokenizer,
            normalized=self.normalized,
            no_punct=self.no_punct,
            asian_support=self.asian_support,
        )
        return [tokenizer]
