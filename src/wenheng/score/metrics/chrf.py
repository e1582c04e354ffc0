"""chrF and chrF++."""

from dataclasses import dataclass

from wenheng.score.kernels.chrf import ChrfKernel
from wenheng.score.metrics.metric import KernelMetric
from wenheng.score.options import check_range
from wenheng.score.tokenizers.tokenizer import Tokenizer


@dataclass(frozen=True, kw_only=True)
class CHRF(KernelMetric):
    """The F-score of character n-grams, from 0 to 100, equal to sacreBLEU's.

    `word_order=2` adds words and word pairs, which is chrF++.
    """

    char_order: int = 6
    word_order: int = 0
    beta: float = 2.0
    whitespace: bool = False
    eps_smoothing: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("word_order", self.word_order, 0, 100)
        check_range("char_order", self.char_order, 0 if self.word_order else 1, 100)
        check_range("beta", self.beta, 0, 1000)

    @property
    def name(self) -> str:
        return "chrf++" if self.word_order == 2 else "chrf"

    def kernel(self) -> ChrfKernel:
        return ChrfKernel(self.char_order, self.word_order, self.beta, self.eps_smoothing)

    def tokenizers(self) -> list[Tokenizer]:
        characters = self._tokenizer("every-char" if self.whitespace else "char")
        return [characters, self._tokenizer("chrf-words")] if self.word_order else [characters]
