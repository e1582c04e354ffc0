"""Send requests to a server, several at a time, and say what its failures mean."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event, Semaphore
from typing import Any

import msgspec
import openai

from wenheng.models.errors import ModelError, NoProbabilitiesError, RefusedError, RequestError
from wenheng.models.generation import Generation, Request, Trace
from wenheng.models.server.client import OPENAI_URL, RETRIES, connect, find_key, origin
from wenheng.models.server.dialects import BY_OWNER, CONTINUING, OPENAI, Dialect
from wenheng.models.server.replies import read_reply


class _Card(msgspec.Struct):
    id: str = ""
    owned_by: str | None = None


class _Cards(msgspec.Struct):
    data: list[_Card]


class ServerBackend:
    def __init__(
        self,
        model: str,
        base_url: str,
        api_key_env: str | None = None,
        concurrency: int | None = None,
        timeout: float = 600,
    ) -> None:
        self.name = model
        self.concurrency = concurrency or 8
        self._url = base_url
        self._timeout = timeout
        self._key = find_key(base_url, api_key_env)
        self._client = connect(base_url, self._key, timeout)
        self._permits = Semaphore(self.concurrency)
        self._has_given_probabilities = False
        self._takes_temperature = True
        self.facts = {"model": model, "backend": "server"}
        self._dialect = OPENAI if origin(base_url) == origin(OPENAI_URL) else self._identify()
        self.continues = self._dialect.continues

    def _cards(self, retries: int) -> list[_Card]:
        try:
            listing = self._client.with_options(max_retries=retries).get("/models", cast_to=bytes)
            return msgspec.json.decode(listing, type=_Cards).data
        except msgspec.DecodeError:
            return []
        except openai.APIStatusError as error:
            if error.status_code not in (429, 502, 503, 504):
                return []  # it lists no models; what else is wrong, a request will show
            if retries == RETRIES:
                raise
        return self._cards(RETRIES)  # it is busy, or still loading

    def _identify(self) -> Dialect:
        with self._explaining():
            cards = self._cards(retries=0)
        cards = [card for card in cards if card.id == self.name] or cards
        if len(cards) == 1 and cards[0].id != self.name:
            # A server with one model may answer to any name.
            self.facts["served"] = cards[0].id.replace("\\", "/").rpartition("/")[2]
        return BY_OWNER.get(str(cards[0].owned_by), Dialect()) if cards else Dialect()

    def generate(self, requests: Sequence[Request], cancelled: Event) -> list[Generation]:
        """Side by side only on permits that no one else wants.

        Sent one after another, samples find their prompt in the server's cache.
        """
        with ExitStack() as held:
            held.enter_context(self._permits)
            width = 1
            while width < len(requests) and self._permits.acquire(blocking=False):
                held.callback(self._permits.release)
                width += 1
            if width == 1:
                return [self._send(request, cancelled) for request in requests]
            with ThreadPoolExecutor(width) as pool:
                return list(pool.map(lambda request: self._send(request, cancelled), requests))

    def _body(self, request: Request) -> dict[str, Any]:
        dialect = self._dialect
        body: dict[str, Any] = {
            "model": self.name,
            "messages": [message._asdict() for message in request.messages],
            "temperature": request.temperature,
            "seed": request.seed,
            dialect.limit_field: request.max_tokens,
            **dialect.fields,
        }
        if not self._takes_temperature:
            del body["temperature"]
        if request.stop:
            body["stop"] = list(request.stop)
        if request.needs_probabilities or dialect.gives_probabilities:
            body |= {"logprobs": True, "top_logprobs": 1}
        if request.prefix.text:
            body["messages"].append({"role": "assistant", "content": request.prefix.text})
            body |= CONTINUING
        return body

    def _post(self, request: Request) -> Generation:
        body = self._body(request)
        try:
            with self._explaining():
                reply = self._client.post("/chat/completions", body=body, cast_to=bytes)
                return read_reply(reply, request.prefix.text)
        except RefusedError as error:
            # OpenAI's reasoning models take no temperature but their own.
            if "temperature" not in body or not re.search(
                "(?i)unsupported.*temperature", str(error)
            ):
                raise
        self._takes_temperature = False
        return self._post(request)

    def _send(self, request: Request, cancelled: Event) -> Generation:
        if cancelled.is_set():
            raise RequestError("Cancelled.")
        generation = self._post(request)
        trace = generation.trace
        # Some servers accept the option and then give nothing but 0 and -9999.
        if any(0 < probability < 1 for probability in trace.probabilities):
            self._has_given_probabilities = True
        if not trace.text.strip() or (trace.probabilities and self._has_given_probabilities):
            return generation
        if request.needs_probabilities:
            problem = "only zeros for" if trace.probabilities else "no"
            raise NoProbabilitiesError(f"The server gives {problem} log-probabilities.")
        return Generation(Trace(trace.text), generation.is_complete, generation.tokens)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """The package's errors are not chained, as they hold the request and so the key."""
        try:
            yield
        except RequestError as error:
            raise RequestError(f"{self._quote(str(error))}.") from None
        except openai.APITimeoutError:
            raise RequestError(
                f"{self._url} did not answer within {self._timeout:g} seconds. "
                "Raise --timeout, or lower --concurrency."
            ) from None
        except openai.APIConnectionError:
            raise RequestError(f"Cannot reach {self._url}. Is the server running?") from None
        except openai.APIStatusError as error:
            raise self._meaning(error) from None

    def _quote(self, said: str) -> str:
        said = said.replace(self._key, "[key]") if self._key else said
        return "".join(c if c.isprintable() else " " for c in said[:400]).rstrip(". ")

    def _meaning(self, error: openai.APIStatusError) -> ModelError:
        status, body = error.status_code, error.body
        said = self._quote(str(body.get("message", body) if isinstance(body, dict) else body))
        answer = f"The server answered {status}: {said}."
        if 400 <= status < 500 and "logprob" in said.lower():
            return NoProbabilitiesError(answer)
        if status in (401, 403):
            # Such a reply may quote part of the key.
            sent = "the key" if self._key else "a request without a key"
            return ModelError(
                f"{self._url} refused {sent} ({status}). Put its key in an environment variable, "
                "and name that with --api-key-env."
            )
        if status in (404, 405) or status < 400:
            return ModelError(f"{answer} Check the model's name, and that the URL ends in /v1.")
        return RefusedError(answer) if status in (400, 413, 422) else RequestError(answer)
