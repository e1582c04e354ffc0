"""OpenAI's chat completions: what a request may ask, and the shape of a reply."""

import time
import uuid
from typing import Any

import msgspec

from wenheng.core.errors import InputError
from wenheng.models.generation import Message
from wenheng.reason.results import Result
from wenheng.reason.settings import MOST_SEEDS

_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}


class _Part(msgspec.Struct):
    type: str
    text: str = ""


class _Turn(msgspec.Struct):
    role: str
    content: str | list[_Part] | None = None

    def message(self) -> Message:
        if self.role not in _ROLES:
            raise InputError(f"A message's role must be one of: {', '.join(_ROLES)}.")
        if not isinstance(self.content, list):
            return Message(_ROLES[self.role], self.content or "")
        if any(part.type != "text" for part in self.content):
            raise InputError("A message may hold text only.")
        return Message(_ROLES[self.role], "\n".join(part.text for part in self.content))


class _StreamOptions(msgspec.Struct):
    include_usage: bool | None = None


class Chat(msgspec.Struct):
    """Other fields, such as top_p, are ignored: sampling is the method's business."""

    messages: list[_Turn]
    model: str = ""
    method: str | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = None
    temperature: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    # A reply that ignored any of these would not be what was asked for.
    n: int | None = None
    logprobs: bool | None = None
    tools: list[Any] | None = None
    functions: list[Any] | None = None
    response_format: dict[str, Any] | None = None

    @classmethod
    def read(cls, body: bytes) -> "Chat":
        try:
            chat = msgspec.json.decode(body, type=cls)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"This is not a chat request: {error}.") from None
        unsupported = {
            "n other than 1": chat.n not in (None, 1),
            "logprobs": chat.logprobs,
            "tools": chat.tools or chat.functions,
            "response_format": (chat.response_format or {}).get("type", "text") != "text",
        }
        for name, is_asked in unsupported.items():
            if is_asked:
                raise InputError(f"This server does not offer {name}.")
        turns = chat.turns()
        if not turns or turns[-1].role != "user" or not turns[-1].content.strip():
            raise InputError("The last message must be the user's question.")
        return chat

    def turns(self) -> list[Message]:
        return [turn.message() for turn in self.messages]

    def changes(self, most_tokens: int) -> dict[str, Any]:
        """To the server's settings. At a temperature of 0, votes are still sampled, by seed."""
        limit = (
            self.max_tokens if self.max_completion_tokens is None else self.max_completion_tokens
        )
        changes = {
            "max_tokens": None if limit is None else min(limit, most_tokens),
            "temperature": self.temperature or None,
            "seed": None if self.seed is None else self.seed % MOST_SEEDS,
            "stop": self.stop or None,
        }
        return {key: value for key, value in changes.items() if value is not None}


def envelope(model: str, kind: str) -> dict[str, Any]:
    name = f"chatcmpl-{uuid.uuid4().hex}"
    return {"id": name, "object": kind, "created": int(time.time()), "model": model}


def finish_reason(result: Result) -> str:
    return "stop" if result.attempts[result.chosen or 0].is_complete else "length"


def usage(result: Result) -> dict[str, Any]:
    """Of every solution that was written, not only the one returned."""
    tokens = result.tokens
    return {
        "prompt_tokens": tokens.prompt,
        "completion_tokens": tokens.generated,
        "total_tokens": tokens.prompt + tokens.generated,
        "prompt_tokens_details": {"cached_tokens": tokens.cached},
    }


def extras(result: Result) -> dict[str, Any]:
    answer = result.prediction or None
    return {"wenheng": {"method": result.method, "answer": answer, "rounds": result.rounds}}


def completion(result: Result, model: str) -> dict[str, Any]:
    message = {"role": "assistant", "content": result.solution}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason(result)}
    whole = {"choices": [choice], "usage": usage(result)}
    return envelope(model, "chat.completion") | whole | extras(result)


def delta(change: dict[str, str], reason: str | None = None) -> dict[str, Any]:
    return {"choices": [{"index": 0, "delta": change, "finish_reason": reason}]}


def closing_chunks(result: Result, chat: Chat) -> list[dict[str, Any]]:
    """A step a chunk."""
    texts = [step.text for step in result.attempts[result.chosen or 0].steps] or [result.solution]
    chunks = [delta({"content": text}) for text in texts]
    chunks.append(delta({}, finish_reason(result)) | extras(result))
    if chat.stream_options and chat.stream_options.include_usage:
        chunks.append({"choices": [], "usage": usage(result)})
    return chunks
