"""Continuous batching: a request takes a row as soon as another leaves one."""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from random import Random
from threading import Event

import torch
from torch import Tensor

from wenheng.models.devices import inference
from wenheng.models.errors import ModelError, RefusedError, RequestError
from wenheng.models.generation import Generation, Request, Tokens
from wenheng.models.loading import Model
from wenheng.models.local.rows import Rows
from wenheng.models.local.text import Writer, own_stops, prompt_ids

MEMORY_ADVICE = "Lower concurrency or max_tokens, set dtype to bfloat16, or use a smaller model."


@dataclass
class Job:
    request: Request
    cancelled: Event
    future: "Future[Generation]" = field(default_factory=Future)


@dataclass
class _Row:
    job: Job
    prompt: list[int]
    cached: int
    memory: object
    room: int
    writer: Writer
    random: Random


def choose(logits: Tensor, temperatures: list[float], draws: list[float]) -> tuple[Tensor, Tensor]:
    """Each row's next token, and its probability before any temperature.

    A row's draw, from 0 to 1, is its own, so its text does not depend on the rest of the batch.
    """
    logits = logits.float()
    highest, tokens = logits.max(1)
    if hot := [row for row, temperature in enumerate(temperatures) if temperature]:
        scale = logits.new_tensor([max(temperatures[row], 1e-4) for row in hot])[:, None]
        sums = logits[hot].sub_(highest[hot, None]).div_(scale).exp_().cumsum_(1)
        targets = sums[:, -1:] * logits.new_tensor([1 - draws[row] for row in hot])[:, None]
        tokens[hot] = torch.searchsorted(sums, targets)[:, 0].clamp(max=logits.shape[1] - 1)
    return tokens, (logits.gather(1, tokens[:, None])[:, 0] - logits.logsumexp(1)).exp()


def _end_tokens(model: Model) -> set[int]:
    ends = getattr(getattr(model.network, "generation_config", None), "eos_token_id", None)
    return {*(ends if isinstance(ends, list) else [ends]), model.tokenizer.eos_token_id} - {None}


class Decoder:
    """Any thread may add to `waiting`. One thread at a time calls `drain`."""

    def __init__(self, model: Model, rows: Rows, capacity: int) -> None:
        self.waiting: deque[Job] = deque()
        self._model = model
        self._cache = rows
        self._capacity = capacity
        self._rows: list[_Row] = []
        self._ends = _end_tokens(model)
        self._stops = own_stops(model)
        # Past LongRoPE's switch, every key already in the cache would be out of date.
        self.context = model.position_switch or model.positions

    def drain(self) -> None:
        while self.waiting or self._rows:
            # Callers hear of results only once the network is as they left it.
            outcomes: dict[Future[Generation], Generation | Exception] = {}
            try:
                with inference(self._model.network, MEMORY_ADVICE):
                    self._admit(outcomes)
                    if self._rows:
                        self._step(outcomes)
            except Exception as error:
                outcomes |= {row.job.future: error for row in self._rows}
                self._rows.clear()
                self._cache.clear()
                while self.waiting:
                    outcomes[self.waiting.popleft().future] = error
            for future, outcome in outcomes.items():
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)

    def _admit(self, outcomes: "dict[Future[Generation], Generation | Exception]") -> None:
        while self.waiting and len(self._rows) < self._capacity:
            job = self.waiting[0]
            try:
                self._rows.append(self._start(job))
            except RequestError as error:
                outcomes[job.future] = error
            self.waiting.popleft()

    def _start(self, job: Job) -> _Row:
        if job.cancelled.is_set():
            raise RequestError("Cancelled.")
        request = job.request
        prompt = prompt_ids(self._model, request.messages) + list(request.prefix.ids)
        if self.context and len(prompt) >= self.context:
            raise RefusedError(
                f"The prompt has {len(prompt):,} tokens, and {self._model.name} takes "
                f"{self.context:,} with the reply."
            )
        room = min(request.max_tokens, self.context - len(prompt) if self.context else 1 << 62)
        writer = Writer(self._model.tokenizer, request.prefix.ids)
        return _Row(job, prompt, *self._cache.add(prompt), room, writer, Random(request.seed))

    def _step(self, outcomes: "dict[Future[Generation], Generation | Exception]") -> None:
        rows = self._rows
        tokens, probabilities = choose(
            self._cache.step([(row.writer.ids or row.prompt)[-1] for row in rows]),
            [row.job.request.temperature for row in rows],
            [row.random.random() for row in rows],
        )
        if not probabilities.isfinite().all():
            raise ModelError(
                f"{self._model.name} gives probabilities that are not numbers in "
                f"{self._model.dtype}. Use float32, or check its weights."
            )
        chosen = list(enumerate(zip(tokens.tolist(), probabilities.tolist(), strict=True)))
        for index, (token, probability) in reversed(chosen):
            row = rows[index]
            if row.job.cancelled.is_set():
                outcomes[row.job.future] = RequestError("Cancelled.")
            elif generation := self._extend(index, token, probability):
                outcomes[row.job.future] = generation
            else:
                continue
            self._cache.remove(index)
            rows[index] = rows[-1]
            rows.pop()

    def _extend(self, index: int, token: int, probability: float) -> Generation | None:
        """The row's generation, if this token is its last."""
        row = self._rows[index]
        writer, request = row.writer, row.job.request
        read, written = len(writer.ids), len(writer.text)
        stops: list[int] = []
        if token not in self._ends:
            writer.add(token, probability)
            places = (
                writer.text.find(stop, max(written - len(stop) + 1, 0))
                for stop in request.stop + self._stops
            )
            stops = [place for place in places if place >= 0]
            if not stops and read + 1 < row.room:
                return None
        trace = writer.trace()
        if stops:
            trace = replace(trace.before(min(stops)), text=trace.text[: min(stops)])
        if request.is_resumable:
            row.memory = self._cache.remember(index, row.prompt + writer.ids[:read])
        tokens = Tokens(len(row.prompt), row.cached, read + 1)
        return Generation(trace, token in self._ends or bool(stops), tokens, row.memory)
