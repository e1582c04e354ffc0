"""Word and character error rate."""

from dataclasses import dataclass

from wenheng.core.scripts import Script
from wenheng.score.corpus import References
from wenheng.score.kernels.edits import ErrorRateKernel
from wenheng.score.metrics.metric import KernelMetric, TokenMetric
from wenheng.score.tokenizers.tokenizer import Tokenizer


@dataclass(frozen=True, kw_only=True)
class WER(TokenMetric):
    """Σ word edits / Σ reference words. In an unspaced script each character is a word."""

    @property
    def name(self) -> str:
        return "wer"

    def default_tokenize(self, references: References) -> str:
        return "none" if references.script is Script.SPACED else "mixed"

    def kernel(self) -> ErrorRateKernel:
        return ErrorRateKernel()


@dataclass(frozen=True, kw_only=True)
class CER(KernelMetric):
    """Σ character edits / Σ reference characters. Inner spaces count, as in jiwer."""

    ignore_spaces: bool = False

    @property
    def name(self) -> str:
        return "cer"

    def kernel(self) -> ErrorRateKernel:
        return ErrorRateKernel()

    def tokenizers(self) -> list[Tokenizer]:
        return [self._tokenizer("char" if self.ignore_spaces else "stripped-chars")]
