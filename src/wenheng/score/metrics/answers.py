"""Exact match and token F1. With `tokenize="squad"` both give SQuAD's figures."""

from dataclasses import dataclass

from wenheng.score.corpus import References
from wenheng.score.kernels.answers import ExactKernel, TokenF1Kernel
from wenheng.score.metrics.metric import TokenMetric


@dataclass(frozen=True, kw_only=True)
class ExactMatch(TokenMetric):
    """The share of hypotheses that equal a reference, but for the amount of white space."""

    @property
    def name(self) -> str:
        return "exact"

    def default_tokenize(self, references: References) -> str:
        return "none"

    def kernel(self) -> ExactKernel:
        return ExactKernel()


@dataclass(frozen=True, kw_only=True)
class TokenF1(TokenMetric):
    """The mean F1 of the tokens that a hypothesis shares with its best reference."""

    lowercase: bool | None = None

    @property
    def name(self) -> str:
        return "f1"

    def default_tokenize(self, references: References) -> str:
        return "unicode"

    def kernel(self) -> TokenF1Kernel:
        return TokenF1Kernel()
