"""What a method works with: one question, the model, and the account of its tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from threading import Event

from wenheng.models.generation import Backend, Generation, Message, Request, Tokens, Trace
from wenheng.reason.answers.reading import AnswerReader
from wenheng.reason.prompts import wording_for
from wenheng.reason.settings import MOST_SAMPLES, Settings
from wenheng.reason.solution import Solution


@dataclass
class Problem:
    """Methods on one question share `replies`, and each is charged for all that it uses."""

    backend: Backend
    settings: Settings
    first_request: Request
    question: str
    reader: AnswerReader
    cancelled: Event
    replies: dict[Request, Generation]
    solutions: list[Solution] = field(default_factory=list)
    tokens: Tokens = field(default_factory=Tokens)

    def _generate(self, requests: Sequence[Request]) -> list[Generation]:
        if new := [request for request in requests if request not in self.replies]:
            self.replies.update(zip(new, self.backend.generate(new, self.cancelled), strict=True))
        generations = [self.replies[request] for request in requests]
        self.tokens = sum((generation.tokens for generation in generations), self.tokens)
        return generations

    def _solution(self, generation: Generation, start: Trace, kept: int = 0) -> Solution:
        trace = start + generation.trace
        answer = self.reader.read(trace.text) if generation.is_complete else None
        self.solutions.append(Solution(trace, answer, generation.is_complete, kept))
        return self.solutions[-1]

    def _drawn(self, draw: int) -> Request:
        if draw == 0:
            return self.first_request
        temperature, seed = self.settings.temperature, self.settings.seed_for(draw)
        return replace(self.first_request, temperature=temperature, seed=seed)

    def sample(self, draws: Iterable[int]) -> list[Solution]:
        """Solutions from the start. Draw 0 is greedy, and each other has its own seed."""
        requests = [
            replace(self._drawn(d), is_resumable=False) if d else self._drawn(d) for d in draws
        ]
        return [self._solution(generation, Trace()) for generation in self._generate(requests)]

    def rethink(self, solution: Solution, step: int) -> Solution:
        """Keep the steps before this one, and sample the rest: greedy decoding would repeat it."""
        solution.cut = step
        request = self._drawn(MOST_SAMPLES + len(self.solutions))
        if self.settings.way_to_rethink(self.backend.continues) == "prompt":
            return self._prompt_again(request, solution, step)
        kept = solution.trace.before(solution.spans[step].body)  # with the step's label
        return self._solution(self._generate([replace(request, prefix=kept)])[0], kept, step)

    def _prompt_again(self, request: Request, solution: Solution, step: int) -> Solution:
        """The kept steps join the question, and the model may go on from them or start afresh."""
        kept = solution.trace.before(solution.spans[step].start)
        steps = kept.text.replace("<think>", "").replace("</think>", "").strip()
        if steps:
            *earlier, (role, question) = request.messages
            asked = Message(role, f"{question}\n\n{wording_for(self.question).go_on}\n{steps}")
            request = replace(request, messages=(*earlier, asked))
        (generation,) = self._generate([request])
        reply = generation.trace.text.lstrip()
        opening = "Step 1" if steps.startswith("Step 1") else solution.steps[0].text.strip()
        if not steps or "think>" in reply or reply.startswith(opening):
            return self._solution(generation, Trace())
        joint = "" if kept.text.endswith("\n") else "\n"
        if "<think>" in kept.text and "</think>" not in kept.text:
            joint += "</think>\n"
        return self._solution(generation, kept + Trace(joint), step)

    def discuss(self, turns: Sequence[Message]) -> Generation:
        """The greedy reply to further turns after the question."""
        messages = (*self.first_request.messages, *turns)
        return self._generate([replace(self.first_request, messages=messages)])[0]

    def revise(self, turns: Sequence[Message]) -> Solution:
        return self._solution(self.discuss(turns), Trace())
