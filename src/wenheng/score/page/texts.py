"""Segments as the report shows them, and the tokens that it finds in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wenheng.score.columns import as_references, as_tokens
from wenheng.score.measure import KernelMeasure
from wenheng.score.tally import Tally
from wenheng.score.tokenizers.kinds import ALONE, RULES, SPACE, Rules
from wenheng.score.tokenizers.tokenizer import Tokenizer

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison


def _classify(code: int) -> int:
    """BLEU's 13a within ASCII; beyond it ROUGE's unicode, with the punctuation kept."""
    kind = RULES["13a" if code < 128 else "unicode"].classify(code)
    return ALONE if kind == SPACE and not chr(code).isspace() else kind


_RULES = Rules(_classify, padded=True)


@dataclass(frozen=True)
class PageTokenizer(Tokenizer):
    """Right for any mix of scripts and, unlike a metric's, it never moves a character."""

    tokens_given: bool = False

    @classmethod
    def suiting(cls, tally: Tally) -> "PageTokenizer":
        """Letter case counts if it does for the first metric that reads tokens."""
        for column in tally.columns:
            if isinstance(column.measure, KernelMeasure):
                first = column.measure.tokenizers[0]
                return cls("none", lowercase=first.lowercase, tokens_given=first.pretokenized)
        return cls("none")

    @property
    def rules(self) -> Rules:
        return RULES["none"] if self.tokens_given else _RULES

    def readable(self, texts: list[str]) -> list[str]:
        """İ is the one letter whose lower case is longer, which would shift every later mark."""
        return [text.replace("İ", "i") for text in texts] if self.lowercase else texts


def _spelled(tokens: Any) -> str:
    return " ".join(map(str, as_tokens(tokens, False)))


def segment_batches(comparison: "Comparison", tokens_given: bool) -> Iterator[list[list[str]]]:
    """For each segment, every system's text and then the references."""
    spell = _spelled if tokens_given else str.__str__
    for batch in comparison.texts():
        yield [
            list(map(spell, (*hypotheses, *as_references(entry, tokens_given))))
            for *hypotheses, entry in zip(*batch.systems, batch.references, strict=True)
        ]
