"""A tokeniser as a value: metrics whose tokenisers are equal share one pass over the text."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wenheng.core.errors import OptionError, SegmentError, suggest
from wenheng.core.surrogates import replace_surrogates
from wenheng.score.tokenizers import external, rewrite
from wenheng.score.tokenizers.kinds import RULES, Rules
from wenheng.score.tokenizers.rewrite import Rewrite

Tokenize = str | Callable[[str], Any]

NAMES = (
    "auto", "13a", "zh", "intl", "char", "none", "unicode", "ascii", "mixed", "jiwer", "squad",
    *external.LOADERS,
)  # fmt: skip

# name: (scanner rules, what is done to the text first)
_REWRITTEN: dict[Any, tuple[str, Rewrite]] = {
    "13a": ("13a", rewrite.undo_mteval_markup),
    "zh": ("zh", str.strip),
    "intl": ("intl", str.rstrip),
    "jiwer": ("jiwer", rewrite.join_like_jiwer),
    "squad": ("mixed", rewrite.normalize_like_squad),
    "stripped-chars": ("every-char", str.strip),
}


def check_choice(tokenize: Any) -> Tokenize:
    """A user's `tokenize`: a name in any letter case, a SentencePiece file or a callable."""
    if callable(tokenize):
        return tokenize  # type: ignore[no-any-return]
    name = os.fspath(tokenize) if isinstance(tokenize, os.PathLike) else str(tokenize)
    if name.lower() in NAMES:
        return name.lower()
    if os.path.isfile(name):
        return name
    raise OptionError(
        f"tokenize={name} is neither a tokeniser nor a SentencePiece file. {suggest(name, NAMES)}"
    )


@dataclass(frozen=True)
class Tokenizer:
    """The steps run in the order of the fields, with `tokenize` before `stem`."""

    tokenize: Tokenize
    nfkc: bool = False
    sentences: str = "newline"
    lowercase: bool = False
    strip_punct: bool = False
    stem: bool = False

    @property
    def pretokenized(self) -> bool:
        return self.tokenize == "given"

    @property
    def is_builtin(self) -> bool:
        return isinstance(self.tokenize, str) and (
            self.tokenize in RULES or self.tokenize in _REWRITTEN
        )

    @property
    def rules(self) -> Rules:
        if not self.is_builtin:
            return RULES["given"]
        name = str(self.tokenize)
        return RULES[_REWRITTEN[name][0] if name in _REWRITTEN else name]

    @property
    def rewrites_markup_only(self) -> bool:
        """Whether a text without `&`, `<` or a line feed needs no rewriting."""
        return self == Tokenizer("13a", lowercase=self.lowercase, stem=self.stem)

    @cached_property
    def external(self) -> external.External:
        if not isinstance(self.tokenize, str):
            return external.External(self.tokenize, "")
        if self.tokenize in external.LOADERS:
            return external.LOADERS[self.tokenize]()
        return external.sentencepiece(self.tokenize)

    @property
    def provenance(self) -> str:
        return "" if self.is_builtin else self.external.provenance

    def rewriter(self, is_reference: bool) -> Rewrite | None:
        """All that Python does to a text. None if the kernel can copy it, lower-casing at most."""
        if self.pretokenized:
            return self._rewrite_tokens()
        steps = self._normalizers(self.sentences)
        steps += self._own_steps(is_reference)
        return None if steps == [str.lower] else rewrite.chain(steps)

    def _normalizers(self, sentences: str) -> list[Rewrite]:
        steps: list[Rewrite] = [rewrite.nfkc] if self.nfkc else []
        if sentences != "newline":
            steps.append(rewrite.sentence_marker(sentences))
        if self.lowercase:
            steps.append(str.lower)
        if self.strip_punct:
            steps.append(rewrite.punctuation_remover())
        return steps

    def _own_steps(self, is_reference: bool) -> list[Rewrite]:
        if callable(self.tokenize):
            return [self._split_externally]
        if not self.is_builtin:
            return [replace_surrogates, self._split_externally]
        return [_REWRITTEN[self.tokenize][1]] if self.tokenize in _REWRITTEN else []

    def _split_externally(self, text: str) -> list[Any]:
        tokens = self.external.split(text)
        if isinstance(tokens, str):
            return tokens.split()
        if not hasattr(tokens, "__iter__") or hasattr(tokens, "keys"):
            raise SegmentError(
                f"the tokeniser returned {type(tokens).__name__}; it must return a list of tokens"
            )
        return list(tokens)

    def _rewrite_tokens(self) -> Rewrite:
        normalize = rewrite.chain(self._normalizers("newline"))
        if normalize is None:
            return lambda tokens: tokens
        return lambda tokens: [normalize(t) if isinstance(t, str) else t for t in tokens]


@dataclass(frozen=True)
class SentenceTokenizer(Tokenizer):
    """Keeps sentence ends, written as `...`, among tokens that the scanner does not find itself."""

    def _split_externally(self, text: str) -> list[Any]:
        split = super()._split_externally
        return [token for line in text.split("\n") for token in (*split(line), ...)]

    def _rewrite_tokens(self) -> Rewrite:
        normalize = super()._rewrite_tokens()
        mark = "\n" if self.sentences == "newline" else self.sentences
        return lambda tokens: normalize([... if token == mark else token for token in tokens])
