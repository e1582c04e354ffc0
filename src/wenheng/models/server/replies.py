"""Turn a chat completion into a Generation. Servers' tokens need not join up to their text."""

import codecs
import math
from collections.abc import Sequence

import msgspec

from wenheng.models.errors import ModelError, RequestError
from wenheng.models.generation import Generation, Tokens, Trace

# How far past its expected place a token is looked for, to step over text that no token wrote.
_SLACK = 24


class _Entry(msgspec.Struct):
    token: str = ""
    logprob: float | None = None
    octets: list[int] | None = msgspec.field(default=None, name="bytes")


class _Logprobs(msgspec.Struct):
    content: list[_Entry] | None = None


class _Message(msgspec.Struct):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Details(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int
    completion_tokens: int
    prompt_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice] | None = None
    error: object = None
    usage: _Usage | None = None


def _pieces(entries: Sequence[_Entry]) -> list[str]:
    """Each token's text. A character in several tokens goes to the last of them."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    return [
        decoder.decode(bytes(octet & 255 for octet in entry.octets))
        if entry.octets
        else entry.token
        for entry in entries
    ]


def align(text: str, pieces: Sequence[str]) -> list[int]:
    """Where each piece starts. Those not in the text share out the gap in which they fall."""
    starts: list[int] = []
    cursor = 0

    def share_out(count: int, end: int) -> None:
        missing = count - len(starts)
        starts.extend(cursor + (end - cursor) * i // missing for i in range(missing))

    for index, piece in enumerate(pieces):
        if piece and text.startswith(piece, cursor):
            start, end = cursor, cursor + len(piece)
        elif (core := piece.strip()) and "\ufffd" not in core:
            reach = cursor + _SLACK + 2 * (index - len(starts)) + len(core)
            if (start := text.find(core, cursor, reach)) < 0:
                continue
            end = start + len(core)
        else:
            continue
        share_out(index, start)
        starts.append(start)
        cursor = end
    share_out(len(pieces), len(text))
    return starts


def _text(message: _Message, prefix: str, written: str) -> str:
    """What the model wrote after the prefix. `written` is its tokens, joined."""
    text = message.content or ""
    if thought := message.reasoning_content or message.reasoning:
        text = f"{thought.rstrip()}\n</think>\n\n{text.lstrip()}" if text else thought
        text = text if prefix else f"<think>\n{text.lstrip()}"
    # llama.cpp, and some versions of vLLM, repeat the prefix in the text but not in the tokens.
    untagged = prefix.strip().removeprefix("<think>").lstrip()
    for echo in (prefix, prefix.rstrip(), prefix.strip(), untagged):
        if echo and text.startswith(echo):
            is_rewritten = written.startswith(echo) and not text.startswith(echo, len(echo))
            return text if is_rewritten else text[len(echo) :]
    return text


def read_reply(body: bytes, prefix: str) -> Generation:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RequestError(f"The server's reply is not a chat completion: {error}.") from None
    if not completion.choices:
        said = completion.error or "it has no choices"
        raise RequestError(f"The server's reply is not a chat completion: {said}.")
    if completion.usage is None:
        raise ModelError("The server's replies have no `usage`, so tokens cannot be counted.")
    choice = completion.choices[0]
    entries = (choice.logprobs and choice.logprobs.content) or []
    pieces = _pieces(entries)
    written, message = "".join(pieces), choice.message
    text = _text(message, prefix, written)
    # Where a server sets the reasoning apart, its tokens may be those of the content alone.
    content = len((message.content or "").lstrip())
    is_apart = message.reasoning_content or message.reasoning
    skipped = (
        max(len(text) - content, 0) if is_apart and 2 * len(written) < len(text) + content else 0
    )
    # The end token, and those of a stop string, write none of the text.
    placed = [
        (skipped + start, math.exp(min(entry.logprob, 0)))
        for start, entry in zip(align(text[skipped:], pieces), entries, strict=True)
        if skipped + start < len(text) and entry.logprob is not None
    ]
    trace = Trace(text, tuple(start for start, _ in placed), tuple(p for _, p in placed))
    usage = completion.usage
    cached = usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens
    tokens = Tokens(
        usage.prompt_tokens, cached or usage.prompt_cache_hit_tokens or 0, usage.completion_tokens
    )
    is_complete = choice.finish_reason not in ("length", "content_filter", "abort", "error")
    return Generation(trace, is_complete, tokens)
