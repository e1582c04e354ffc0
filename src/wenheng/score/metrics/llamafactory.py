"""The four numbers that LLaMA-Factory reports after `do_predict`."""

from dataclasses import dataclass

from wenheng.core.errors import OptionError
from wenheng.score.kernels.kernel import Kernel
from wenheng.score.kernels.llamafactory import MeanBleuKernel, RoundedRougeLKernel, SetRougeKernel
from wenheng.score.metrics.metric import KernelMetric
from wenheng.score.options import choose
from wenheng.score.tokenizers.rouge_chinese import RougeChineseTokenizer
from wenheng.score.tokenizers.tokenizer import Tokenizer

FIGURES = ("bleu-4", "rouge-1", "rouge-2", "rouge-l")


@dataclass(frozen=True)
class LlamaFactory(KernelMetric):
    """A mean over segments, from 0 to 100, of character BLEU or of ROUGE F1 on jieba's words."""

    figure: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.figure:
            raise OptionError(
                "Ask for all four numbers with --preset llamafactory, or for one with "
                f"llamafactory:figure=NAME. Choices: {', '.join(FIGURES)}."
            )
        self._set("figure", choose("figure", self.figure, FIGURES))

    @property
    def name(self) -> str:
        return self.figure

    def spec(self, *, brief: bool = False) -> str:
        # As a metric's name, "rouge-1" would be read back as our own ROUGE-1.
        return "llamafactory" + super().spec(brief=brief).removeprefix(self.name)

    def kernel(self) -> Kernel:
        if self.figure == "bleu-4":
            return MeanBleuKernel()
        if self.figure == "rouge-l":
            return RoundedRougeLKernel("best")
        return SetRougeKernel("best", int(self.figure[-1]))

    def tokenizers(self) -> list[Tokenizer]:
        if self.figure == "bleu-4":
            return [self._tokenizer("every-char")]
        return [self._tokenizer("rouge-chinese", RougeChineseTokenizer)]
