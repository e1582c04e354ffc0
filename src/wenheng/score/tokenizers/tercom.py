"""The tokeniser of TER, as sacreBLEU has it."""

import re
from dataclasses import dataclass

from wenheng.score.kernels.scanner import Scanner
from wenheng.score.tokenizers.kinds import RULES, TERCOM_ASIAN_PUNCTUATION, Rules
from wenheng.score.tokenizers.rewrite import Rewrite, decode_entities
from wenheng.score.tokenizers.tokenizer import Tokenizer

# A possessive counts only before a space, or before punctuation that will get one.
_POSSESSIVE = re.compile(r"'s(?=[ \n!-&(-+/:-@\[-`{-~]|\Z)")
# Without these, normalising twice is the same as once.
_CHANGES_AGAIN = re.compile(r"'s|&|\n-|[.,][.,]")


def _before_scan(text: str) -> str:
    return _POSSESSIVE.sub(" 's", decode_entities(text.rstrip().replace("\n-", "")))


@dataclass(frozen=True)
class TercomTokenizer(Tokenizer):
    normalized: bool = False
    no_punct: bool = False
    asian_support: bool = False

    @property
    def _tercom_rules(self) -> Rules:
        return RULES["tercom-asian" if self.asian_support else "13a"]

    @property
    def _ends_with_scan(self) -> bool:
        """Whether normalising is the last step, so that the kernel can do it without the GIL."""
        return self.normalized and not self.no_punct and self.tokenize == "none"

    @property
    def rules(self) -> Rules:
        return self._tercom_rules if self._ends_with_scan else super().rules

    def _own_steps(self, is_reference: bool) -> list[Rewrite]:
        """sacreBLEU tokenises references twice, and the second round can split more."""
        steps: list[Rewrite] = []
        if self.normalized:
            scanner = Scanner(self._tercom_rules)

            def normalize(text: str) -> str:
                return " ".join(scanner.split(_before_scan(text)))

            def first_round(text: str) -> str:
                return normalize(text) if _CHANGES_AGAIN.search(text) else text

            if self._ends_with_scan:
                return [first_round, _before_scan] if is_reference else [_before_scan]
            steps.append(normalize)
        if self.no_punct:
            marks = '.,?:;!"()' + (TERCOM_ASIAN_PUNCTUATION if self.asian_support else "")
            punctuation = re.compile(f"[{re.escape(marks)}]")
            steps.append(lambda text: punctuation.sub("", text))
        return (2 * steps if is_reference else steps) + super()._own_steps(is_reference)
