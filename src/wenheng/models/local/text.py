"""Messages to token ids, and token ids back to text that knows where each token starts."""

from collections.abc import Sequence
from typing import Any

from jinja2 import TemplateError

from wenheng.models.errors import RefusedError
from wenheng.models.generation import Message, Trace
from wenheng.models.loading import Model

_LEADS = {"user": "Question: ", "assistant": "Answer: "}
# A character has at most four bytes, but a run of tokens may each end inside one.
_MOST_HELD_TOKENS = 16


def prompt_ids(model: Model, messages: Sequence[Message]) -> list[int]:
    """By the chat template or, for a base model, as a page of questions and answers."""
    if not model.tokenizer.chat_template:
        page = "".join(
            _LEADS.get(role, "") + content + ("\n" if role == "user" else "\n\n")
            for role, content in messages
        )
        return model.frame()[0] + model.encode([page + "Answer:"])[0]
    try:
        page = model.tokenizer.apply_chat_template(
            [message._asdict() for message in messages], tokenize=False, add_generation_prompt=True
        )
    except TemplateError as error:
        raise RefusedError(f"The model's chat template refuses the messages: {error}") from None
    return model.encode([page])[0]


def own_stops(model: Model) -> tuple[str, ...]:
    """A base model would go on to set itself another question."""
    return () if model.tokenizer.chat_template else ("\nQuestion:",)


class Writer:
    """Decodes a token at a time, after the one before it, on which its leading space depends."""

    def __init__(self, tokenizer: Any, context: Sequence[int]) -> None:
        self._tokenizer = tokenizer
        self._context = list(context[-1:])
        self._held: list[int] = []  # tokens that end inside a character
        self._starts: list[int] = []
        self._probabilities: list[float] = []
        self.ids: list[int] = []
        self.text = ""

    def _decode(self, ids: list[int]) -> str:
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return str(self._tokenizer.decode(ids, **options))

    def add(self, token: int, probability: float) -> None:
        self._starts.append(len(self.text))
        self._probabilities.append(probability)
        self.ids.append(token)
        self._held.append(token)
        text = self._decode(self._context + self._held)
        if not text.endswith("\ufffd") or len(self._held) == _MOST_HELD_TOKENS:
            self.text += text[len(self._decode(self._context)) :]
            self._context, self._held = self._held, []

    def trace(self) -> Trace:
        return Trace(self.text, tuple(self._starts), tuple(self._probabilities), tuple(self.ids))
