"""A reward function for TRL's `GRPOTrainer`."""

from typing import Any

from wenheng.core.errors import InputError, suggest
from wenheng.integrations.answers import as_digits
from wenheng.score.metrics.bleu import BLEU
from wenheng.score.metrics.chrf import CHRF
from wenheng.score.metrics.cider import CIDEr
from wenheng.score.metrics.llamafactory import LlamaFactory
from wenheng.score.metrics.ter import TER
from wenheng.score.scorer import Scorer
from wenheng.score.survey import Survey

_SCALES = {BLEU: 100, CHRF: 100, TER: 100, LlamaFactory: 100, CIDEr: 10}


def _text(completion: Any) -> Any:
    """A plain completion as it is; of a conversation, what the assistant said last."""
    if not isinstance(completion, list):
        return completion
    said = [message.get("content") for message in completion if message["role"] == "assistant"]
    content = said[-1] if said else None
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return content or ""


class Reward:
    """A completion's score against the dataset's `column`, where 1 is the top of the scale.

    Scores are divided by the top of their scale, and an error rate e gives 1 - e. A row whose
    reference is None gets no reward, which leaves it to the trainer's other reward functions.
    """

    def __init__(
        self, metric: Any = "chrf", column: str = "reference", *, keep_think: bool = False
    ) -> None:
        self.column = column
        self._scorer = Scorer([metric], keep_think=keep_think)
        [self.__name__] = self._scorer.keys  # the trainer logs the reward under this name
        [parsed] = self._scorer.metrics
        self._scale = next((top for kind, top in _SCALES.items() if isinstance(parsed, kind)), 1)
        self._is_error = parsed.bind(Survey(), True).lower_is_better

    def __call__(self, completions: list[Any], **columns: Any) -> list[float | None]:
        if self.column not in columns:
            names = [name for name, values in columns.items() if isinstance(values, list)]
            raise InputError(
                f"The dataset has no column {self.column!r}; name the references' column with "
                f"Reward(column=...). {suggest(self.column, names)}"
            )
        return [
            None if reference is None else self._reward(_text(completion), reference)
            for completion, reference in zip(completions, columns[self.column], strict=True)
        ]

    def _reward(self, hypothesis: Any, reference: Any) -> float:
        # Pair by pair, so that the rest of the batch has no say in the choice of tokeniser.
        score = self._scorer.sentence(hypothesis, as_digits(reference))[self.__name__].score
        return 1 - score / self._scale if self._is_error else score / self._scale
