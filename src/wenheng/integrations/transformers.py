"""`compute_metrics` for the Transformers `Seq2SeqTrainer`."""

import warnings
from collections.abc import Sized
from itertools import groupby
from typing import Any

from torch import distributed
from transformers import TrainerCallback

from wenheng.core.errors import InputError
from wenheng.score.accumulator import Accumulator
from wenheng.score.kernels.think import has_think_tag
from wenheng.score.scorer import DEFAULT_METRICS

IGNORED = -100  # the trainer pads predictions with it too, when batches differ in length


class ComputeMetrics(TrainerCallback):
    """Decodes generated ids and labels, and gives corpus scores by metric name.

    Pass one as the trainer's `compute_metrics`. It takes the whole evaluation at once or, with
    `batch_eval_metrics=True`, a batch at a time.

    With several ranks, put it in the trainer's `callbacks` too. `Seq2SeqTrainer` repeats examples
    to fill the last batches and passes the repeats on; only a callback learns how many are real.
    """

    def __init__(
        self, tokenizer: Any, metrics: Any = DEFAULT_METRICS, *, keep_think: bool = False
    ) -> None:
        self.tokenizer = tokenizer
        # Skipping these with the other special tokens would turn reasoning into part of the answer.
        self._tags = {
            number: token.content
            for number, token in getattr(tokenizer, "added_tokens_decoder", {}).items()
            if token.special and has_think_tag(token.content)
        }
        self._accumulator = Accumulator(metrics, keep_think=keep_think)
        self._examples: int | None = None

    def on_prediction_step(self, args: Any, state: Any, control: Any, **objects: Any) -> None:
        dataset = objects["eval_dataloader"].dataset
        self._examples = len(dataset) if isinstance(dataset, Sized) else None

    def __call__(self, evaluation: Any, compute_result: bool = True) -> dict[str, float]:
        try:
            hyps, refs = self._texts(evaluation.predictions, evaluation.label_ids)
            real = self._real_examples()
            self._accumulator.update(hyps[:real], refs[:real])
            scores = self._accumulator.compute() if compute_result else {}
        except BaseException:
            self._accumulator.reset()  # or the next evaluation would count these batches
            raise
        if compute_result:
            self._accumulator.reset()
        return {key: float(score) for key, score in scores.items()}

    def _real_examples(self) -> int | None:
        """How many are still to come, if that is known."""
        if self._examples is not None:
            return self._examples - self._accumulator.segments
        is_joined = distributed.is_available() and distributed.is_initialized()
        if is_joined and distributed.get_world_size() > 1:
            warnings.warn(
                "The scores may count examples that the trainer repeats to make the ranks "
                "even. Put this ComputeMetrics in the trainer's callbacks too, and evaluate "
                "on a dataset that has a length.",
                stacklevel=1,
            )
        return None

    def _texts(self, predictions: Any, labels: Any) -> tuple[list[str], list[str]]:
        if isinstance(predictions, tuple):
            predictions = predictions[0]
        if predictions.ndim != 2:
            raise InputError(
                "The predictions are logits, not generated ids. "
                "Set predict_with_generate=True in Seq2SeqTrainingArguments."
            )
        if labels is None:
            raise InputError("The evaluation data has no labels to score against.")
        return list(map(self._decode, predictions)), list(map(self._decode, labels))

    def _decode(self, row: Any) -> str:
        kept = (token for token in row.tolist() if token != IGNORED)
        return "".join(
            tag or self.tokenizer.decode(list(run), skip_special_tokens=True)
            for tag, run in groupby(kept, self._tags.get)
        )
