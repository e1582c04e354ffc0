"""The two routes, and the checks that a request passes before it costs any tokens."""

import asyncio
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hmac import compare_digest
from threading import BoundedSemaphore, Event
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from wenheng.core.addresses import is_loopback
from wenheng.core.errors import InputError, OptionError, WenhengError
from wenheng.models.errors import NoProbabilitiesError, RefusedError
from wenheng.reason.methods.registry import METHODS, choose_methods
from wenheng.reason.reasoner import Reasoner
from wenheng.reason.results import Result
from wenheng.serve.chat import Chat, closing_chunks, completion, delta, envelope

MOST_BYTES = 1 << 20
SECONDS_FOR_BODY = 30
SECONDS_BETWEEN_SIGNS_OF_LIFE = 5.0
_CALLERS_FAULTS = (InputError, OptionError, RefusedError, NoProbabilitiesError)


def _error(status: int, message: str) -> dict[str, Any]:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def _status(error: Exception) -> int:
    return 400 if isinstance(error, _CALLERS_FAULTS) else 502


def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse(
            _error(error.status_code, error.detail), error.status_code, error.headers
        )
    return JSONResponse(_error(_status(error), str(error)), _status(error))


def _event(data: dict[str, Any]) -> bytes:
    return b"data: " + msgspec.json.encode(data) + b"\n\n"


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"A request may have at most {MOST_BYTES:,} bytes.")
    return bytes(body)


class _Service:
    def __init__(
        self, reasoner: Reasoner, method: str, key: str | None, most_requests: int
    ) -> None:
        self._reasoner = reasoner
        self._name = reasoner.backend.name
        (self._method,) = choose_methods([method])
        self._key = key
        self._places = BoundedSemaphore(most_requests)
        self._pool = ThreadPoolExecutor(most_requests, "wenheng-request")
        self._started = int(time.time())

    def _admit(self, request: Request) -> None:
        if self._key:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.encode(), self._key.encode()):
                raise HTTPException(401, "The API key is missing or wrong.")
        # Without a key, any web page that the user opens could otherwise send work here.
        elif "origin" in request.headers or not is_loopback(request.url.hostname or ""):
            raise HTTPException(403, "Without a key, only programs on this machine are served.")

    async def models(self, request: Request) -> Response:
        self._admit(request)
        names = [self._name, *(f"{self._name}:{method}" for method in METHODS)]
        card = {"object": "model", "created": self._started, "owned_by": "wenheng"}
        return JSONResponse({"object": "list", "data": [{"id": name} | card for name in names]})

    def _start(self, chat: Chat, cancelled: Event) -> "asyncio.Future[Result]":
        suffix = chat.model.rpartition(":")[2]
        (method,) = choose_methods([chat.method or (suffix if suffix in METHODS else self._method)])
        changes = chat.changes(self._reasoner.settings.max_tokens)
        replace(self._reasoner.settings, **changes)  # checks them, before a stream has begun
        *history, (_, question) = chat.turns()
        if not self._places.acquire(blocking=False):
            raise HTTPException(429, "The server is busy. Try again.", {"Retry-After": "5"})

        def solve() -> Result:
            try:
                return self._reasoner.solve(
                    question, method=method, history=history, cancelled=cancelled, **changes
                )
            finally:
                self._places.release()

        work = asyncio.wrap_future(self._pool.submit(solve))
        work.add_done_callback(lambda done: done.exception())  # no one reads it if the client left
        return work

    async def complete(self, request: Request) -> Response:
        self._admit(request)
        try:
            chat = Chat.read(await asyncio.wait_for(_body(request), SECONDS_FOR_BODY))
        except (asyncio.TimeoutError, ClientDisconnect):
            raise HTTPException(408, "The request did not arrive whole.") from None
        cancelled = Event()
        work = self._start(chat, cancelled)
        if chat.stream:
            events = self._stream(chat, work, cancelled)
            return StreamingResponse(events, media_type="text/event-stream")
        departure = asyncio.ensure_future(request.receive())
        try:
            either: list[asyncio.Future[Any]] = [work, departure]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            cancelled.set()
            departure.cancel()
        if not work.done():
            raise HTTPException(408, "The client left.")
        return JSONResponse(completion(work.result(), self._name))

    async def _stream(
        self, chat: Chat, work: "asyncio.Future[Result]", cancelled: Event
    ) -> AsyncIterator[bytes]:
        """Text cannot be taken back, so none is sent until the method has chosen a solution."""
        head = envelope(self._name, "chat.completion.chunk")
        try:
            yield _event(head | delta({"role": "assistant", "content": ""}))
            while not (await asyncio.wait([work], timeout=SECONDS_BETWEEN_SIGNS_OF_LIFE))[0]:
                yield b": reasoning\n\n"
            for chunk in closing_chunks(work.result(), chat):
                yield _event(head | chunk)
            yield b"data: [DONE]\n\n"
        except WenhengError as error:
            yield _event(_error(_status(error), str(error)))
        finally:
            cancelled.set()


def make_app(
    reasoner: Reasoner, method: str = "auto", key: str | None = None, most_requests: int = 64
) -> Starlette:
    service = _Service(reasoner, method, key, most_requests)
    routes = [
        Route("/v1/models", service.models),
        Route("/v1/chat/completions", service.complete, methods=["POST"]),
    ]
    return Starlette(
        routes=routes, exception_handlers={HTTPException: _refuse, WenhengError: _refuse}
    )
