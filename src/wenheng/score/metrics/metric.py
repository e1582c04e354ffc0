"""What all metrics share: options as frozen fields, and the ways to call them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from wenheng.core.errors import OptionError, suggest
from wenheng.score.corpus import References
from wenheng.score.kernels.kernel import Kernel
from wenheng.score.measure import KernelMeasure, Measure
from wenheng.score.options import check_types, field_types, option_names, spell
from wenheng.score.result import Score
from wenheng.score.scorer import Scorer
from wenheng.score.tokenizers.tokenizer import Tokenize, Tokenizer, check_choice

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(frozen=True, kw_only=True)
class Metric(ABC):
    has_kernel: ClassVar[bool] = False

    def __new__(cls, *_values: Any, **options: Any) -> "Self":
        for key in options.keys() - field_types(cls).keys():
            raise OptionError(
                f"{cls.__name__} has no option {key!r}. {suggest(key, option_names(cls))}"
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        check_types(self)

    def _set(self, key: str, value: Any) -> None:
        object.__setattr__(self, key, value)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def weighs_by_corpus(self) -> bool:
        """Whether a segment's score depends on the other segments' references."""
        return False

    @property
    def reads_references(self) -> bool:
        """Whether `bind` needs their texts, and not only their script."""
        return self.weighs_by_corpus

    @abstractmethod
    def bind(self, references: References, per_segment: bool) -> Measure:
        """Settle the automatic options from the references."""

    def spec(self, *, brief: bool = False) -> str:
        """The name and options as the command line takes them; if `brief`, only those changed.

        The full form leaves out what is unset, and switches that are off as by default.
        """
        settings = []
        for field in sorted(fields(self), key=lambda field: field.name != "tokenize"):
            value = getattr(self, field.name)
            idle = value == field.default and (brief or value in (None, "auto") or value is False)
            if not idle and field.metadata.get("option", True):
                settings.append(f"{field.name}={spell(value)}")
        return f"{self.name}:{','.join(settings)}" if settings else self.name

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer([self])

    def corpus(
        self, hyps: Any, refs: Any, *, ref_weights: Any = None, threads: int | None = None
    ) -> Score:
        """`refs` has one entry for each hypothesis: a string, or a list of several references."""
        return self._scorer.corpus(hyps, refs, ref_weights=ref_weights, threads=threads)[self.name]

    def segments(
        self, hyps: Any, refs: Any, *, ref_weights: Any = None, threads: int | None = None
    ) -> list[Score]:
        """The score of every segment."""
        columns = self._scorer.segments(hyps, refs, ref_weights=ref_weights, threads=threads)
        return columns[self.name]

    def sentence(self, hyp: Any, ref: Any, *, ref_weights: Any = None) -> Score:
        """One hypothesis against one reference, or a list of several."""
        return self._scorer.sentence(hyp, ref, ref_weights=ref_weights)[self.name]


@dataclass(frozen=True, kw_only=True)
class KernelMetric(Metric):
    """A metric that a compiled kernel counts."""

    has_kernel: ClassVar[bool] = True

    lowercase: bool | None = False
    nfkc: bool = False
    strip_punct: bool = False

    def choices(self, references: References, per_segment: bool) -> dict[str, Any]:
        """A value for each option that the user left to us."""
        return {}

    @abstractmethod
    def kernel(self) -> Kernel: ...

    @abstractmethod
    def tokenizers(self) -> Sequence[Tokenizer]: ...

    def _tokenizer(
        self, tokenize: Tokenize, kind: Callable[..., Tokenizer] = Tokenizer, **more: Any
    ) -> Tokenizer:
        return kind(
            tokenize,
            nfkc=self.nfkc,
            lowercase=bool(self.lowercase),
            strip_punct=self.strip_punct,
            **more,
        )

    def bind(self, references: References, per_segment: bool) -> KernelMeasure:
        choices = self.choices(references, per_segment)
        same = per_segment or choices == self.choices(references, True)
        settled = replace(self, **choices)
        parts = (self.name, settled.spec(), settled.kernel, settled.tokenizers())
        return KernelMeasure(*parts, None if same else self.bind(references, True))

    def sentence(self, hyp: Any, ref: Any, *, ref_weights: Any = None) -> Score:
        return self._scorer.pairs.score(hyp, ref, ref_weights, False)  # type: ignore[no-any-return]

    def pairwise(self, hyps: Any, refs: Any, *, threads: int | None = None) -> Any:
        """A NumPy matrix whose [i, j] is the score of hyps[i] against refs[j] alone."""
        from wenheng.score.pairwise import pairwise

        return pairwise(self, hyps, refs, threads)


@dataclass(frozen=True, kw_only=True)
class TokenMetric(KernelMetric):
    """A metric over tokens, which the user may choose how to find, or supply."""

    tokenize: Tokenize = "auto"
    pretokenized: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("tokenize", check_choice(self.tokenize))
        if self.pretokenized and self.tokenize != "auto":
            raise OptionError("Tokens are not tokenised again: drop tokenize or pretokenized.")

    @abstractmethod
    def default_tokenize(self, references: References) -> str: ...

    def choices(self, references: References, per_segment: bool) -> dict[str, Any]:
        choices: dict[str, Any] = {}
        if self.tokenize == "auto" and not self.pretokenized:
            choices["tokenize"] = self.default_tokenize(references)
        if self.lowercase is None:  # tokens that the user makes are taken as they come
            choices["lowercase"] = not self._has_own_tokens
        return choices

    @property
    def _has_own_tokens(self) -> bool:
        return self.pretokenized or callable(self.tokenize)

    @property
    def _tokenize(self) -> Tokenize:
        return "given" if self.pretokenized else self.tokenize

    def tokenizers(self) -> Sequence[Tokenizer]:
        return [self._tokenizer(self._tokenize)]
