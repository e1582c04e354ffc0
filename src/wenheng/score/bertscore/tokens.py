"""Token ids and their weights, as bert-score makes them under Transformers 4."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable

from wenheng.models.encoders import Encoder

# These share RoBERTa's tokeniser since Transformers 5, but never got its leading space.
_NO_LEADING_SPACE = ("bart", "led", "longformer", "mvp")


def tokenize(encoder: Encoder, texts: Iterable[str]) -> list[list[int]]:
    model = encoder.model
    kind = type(model.tokenizer).__name__
    stripped = [text.strip() for text in texts]
    if kind.startswith(("Roberta", "GPT2")):
        if model.network.config.model_type not in _NO_LEADING_SPACE:
            stripped = [text and f" {text}" for text in stripped]
    elif kind.startswith(("Bert", "DistilBert", "Electra", "MPNet")):
        # BERT's Python tokeniser composed accents; its Rust successor does not.
        stripped = [unicodedata.normalize("NFC", text) for text in stripped]
    return model.encode(stripped)


class Weights:
    """1 for every token, and 0 for the start and end tokens."""

    provenance = ""

    def __init__(self, encoder: Encoder) -> None:
        tokenizer = encoder.model.tokenizer
        self._table = {tokenizer.cls_token_id: 0.0, tokenizer.sep_token_id: 0.0}
        self._otherwise = 1.0

    def __call__(self, ids: list[int]) -> list[float]:
        return [self._table.get(token, self._otherwise) for token in ids]


class IdfWeights(Weights):
    """ln((M + 1) / (df + 1)), for a token that is in df of all M references."""

    def __init__(self, encoder: Encoder, blocks: Iterable[list[str]]) -> None:
        frequencies: Counter[int] = Counter()
        self.references = 0
        for texts in blocks:
            self.references += len(texts)
            for ids in tokenize(encoder, texts):
                frequencies.update(set(encoder.framed(ids)))
        self._otherwise = math.log(self.references + 1)
        self._table = {
            token: math.log((self.references + 1) / (df + 1)) for token, df in frequencies.items()
        }
        self.provenance = f"idf-refs={self.references}"
