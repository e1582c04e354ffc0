"""The tokeniser of TER, as sacreBLEU has it."""

import re
from dataclasses import dataclass

from wenheng.score.kernels.scanner import Scanner
from wenheng.score.tokenizers.kinds import RULES, TERCOM_ASIAN_PUNCTUATION
from wenheng.score.tokenizers.rewrite import Rewrite, decode_entities
from wenheng.score.tokenizers.tokenizer import Tokenizer

# A possessive counts only before a space, or before punctuation that will get one.
_POSSESSIVE = r"'s(?=[ \n!-&(-+/:-@\[-`{-~]|\Z)"


@dataclass(frozen=True)
class TercomTokenizer(Tokenizer):
    normalized: bool = False
    no_punct: bool = False
    asian_support: bool = False

    def _own_steps(self, is_reference: bool) -> list[Rewrite]:
        steps: list[Rewrite] = []
        if self.normalized:
            scanner = Scanner(RULES["tercom-asian" if self.asian_support else "13a"])
            possessive = re.compile(_POSSESSIVE)

            def normalize(text: str) -> str:
                text = decode_entities(text.rstrip().replace("\n-", ""))
                return " ".join(scanner.split(possessive.sub(" 's", text)))

            steps.append(normalize)
        if self.no_punct:
            marks = '.,?:;!"()' + (TERCOM_ASIAN_PUNCTUATION if self.asian_support else "")
            punctuation = re.compile(f"[{re.escape(marks)}]")
            steps.append(lambda text: punctuation.sub("", text))
        # sacreBLEU tokenises references twice, and the second round can split more.
        return (2 * steps if is_reference else steps) + super()._own_steps(is_reference)
