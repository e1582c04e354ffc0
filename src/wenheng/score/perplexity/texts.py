"""The perplexity of texts under a model."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import InputError
from wenheng.models.extra import DTYPES, require_models
from wenheng.score.columns import as_column
from wenheng.score.options import check_range, check_types, choose
from wenheng.score.perplexity.measures import TOKENS, WIDTH, tally_rows, text_row
from wenheng.score.perplexity.result import Perplexities
from wenheng.score.tally import Tally

if TYPE_CHECKING:
    from wenheng.models.language import LanguageModel

# Texts are sorted by length within a block, and only one block's tokens are held.
BLOCK_CHARACTERS = 1_000_000


def _blocks(texts: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    size = 0
    for text in texts:
        block.append(text)
        size += len(text) + 1
        if size >= BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block


@dataclass(frozen=True)
class Perplexity:
    """A model, loaded on first use and then kept, with the settings to score texts by.

    `model` is a hub name, a folder or a loaded model. A masked model gives pseudo-perplexity.
    """

    model: Any
    tokenizer: Any = None
    max_length: int | None = None
    stride: int | None = None
    bos: str | None = None
    dtype: str | None = None
    device: str | None = None
    batch_tokens: int | None = None
    trust_remote_code: bool = False

    def __post_init__(self) -> None:
        check_types(self)
        for key, lowest in (("max_length", 2), ("stride", 1), ("batch_tokens", 1)):
            if getattr(self, key) is not None:
                check_range(key, getattr(self, key), lowest, 1 << 24)
        if self.dtype is not None:
            dtype = choose("dtype", str(self.dtype).removeprefix("torch."), DTYPES)
            object.__setattr__(self, "dtype", dtype)

    @cached_property
    def _scorer(self) -> "LanguageModel":
        require_models("Perplexity")
        from wenheng.models.language import open_language_model

        return open_language_model(**{f.name: getattr(self, f.name) for f in fields(self)})

    def tally(self, texts: Iterable[str], name: str = "texts", count: int | None = None) -> Tally:
        """One row for each text. Texts may be streamed; their `count` is for showing progress."""
        scorer = self._scorer
        rows = array("d")
        for text, (nats, tokens, unscored, unknown) in scorer.surprises(_blocks(texts), count):
            rows.extend(text_row(nats, tokens, text, unscored, unknown))
        model = scorer.model
        if not any(rows[TOKENS::WIDTH]):
            reason = "every text is empty"
            if scorer.settings.get("bos_id") == "none":
                reason = (
                    "without a start token, a text's first token is only context, and no text has "
                    "a second. Set bos to a token to start from, such as the model's end token"
                )
            raise InputError(f"Nothing to score in {name}: {reason}.")
        settings = {"model": model.name, **scorer.settings, "dtype": model.dtype}
        spelled = ",".join(f"{key}={value}" for key, value in settings.items() if value)
        prefix = "pseudo_" if scorer.is_masked else ""
        return tally_rows(name, rows, spelled, model.provenance, prefix=prefix, has_model=True)

    def corpus(self, texts: Any, *, ci: bool = False) -> Perplexities:
        """The token-weighted figures of a list of texts, or of one text."""
        column = as_texts(texts)
        return Perplexities(self.tally(column, count=len(column)), ci)


def as_texts(texts: Any) -> list[str]:
    column = [texts] if isinstance(texts, str) else as_column(texts, "texts")
    if not column:
        raise InputError("There is nothing to score: the list of texts is empty.")
    for index, text in enumerate(column):
        if not isinstance(text, str):
            raise InputError(f"texts[{index}] is {text!r:.40}, not a string.")
    return column


def perplexity(texts: Any, model: Any, *, ci: bool = False, **options: Any) -> Perplexities:
    """exp(-Σ ln P(token) / tokens) over all the texts, with bits per byte and per character.

    `model` is a hub name, a folder or a loaded model; `options` are those of `Perplexity`.
    """
    return Perplexity(model, **options).corpus(texts, ci=ci)
