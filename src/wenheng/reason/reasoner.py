"""reason from Python. The command line and the server call this."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from threading import Event
from typing import Any

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import StrPath
from wenheng.core.journal import Journal
from wenheng.models.errors import NoProbabilitiesError, RequestError
from wenheng.models.generation import Backend, Generation, Message, Request
from wenheng.reason.answers.reading import AnswerReader
from wenheng.reason.backends import open_backend
from wenheng.reason.batch import solve_all
from wenheng.reason.confidence import score_steps, strength, weakest_step
from wenheng.reason.methods.registry import METHODS, choose_methods
from wenheng.reason.output import check_jsonl_output
from wenheng.reason.problem import Problem
from wenheng.reason.prompts import Prompt
from wenheng.reason.questions import Question, Questions, read_examples, read_questions
from wenheng.reason.results import Attempt, Result, Review
from wenheng.reason.settings import Settings
from wenheng.reason.solution import Solution
from wenheng.reason.steps import find_steps, join_steps
from wenheng.reason.summary import Run


def _result(question: Question, method: str, problem: Problem, chosen: Solution | str) -> Result:
    """`chosen` is a solution, or the reason that there is none."""
    solution = None if isinstance(chosen, str) else chosen
    answer = solution.answer if solution else None
    correct = None
    if question.reference is not None:
        reference = problem.reader.reference(question.reference)
        correct = bool(answer and reference and reference.agrees(answer))
    return Result(
        id=question.id,
        question=question.text,
        prediction=answer.text if answer else "",
        reference=question.reference,
        solution=solution.trace.text if solution else "",
        correct=correct,
        rounds=len(problem.solutions),
        tokens=problem.tokens,
        method=method,
        error=chosen if isinstance(chosen, str) else None,
        chosen=problem.solutions.index(solution) if solution else None,
        attempts=list(map(Attempt.of, problem.solutions)),
    )


class Reasoner:
    """A model, with the settings that it reasons under. Many threads may use one.

    `model` is a hub name, a folder, a loaded Transformers model or, with `base_url`, a server's
    name for its model. The other options are those of `wenheng reason`.
    """

    def __init__(
        self,
        model: Any,
        *,
        prompt: str | None = None,
        system: str | None = None,
        examples: Questions | None = None,
        **options: Any,
    ) -> None:
        self._inputs = [examples] if isinstance(examples, str | os.PathLike) else []
        own = {
            field.name: options.pop(field.name)
            for field in fields(Settings)
            if field.name in options
        }
        worked = read_examples(examples) if examples else ()
        self.settings = Settings(prompt=Prompt(prompt, system, worked), **own)
        is_open = isinstance(model, Backend)
        if is_open and options:
            raise OptionError(f"A back end that is already open takes no {', '.join(options)}.")
        self.backend: Backend = (
            model if is_open else open_backend(model, self.settings.max_tokens, **options)
        )

    def _problems(
        self,
        question: Question,
        methods: Sequence[str],
        cancelled: Event,
        settings: Settings,
        history: Sequence[Message] = (),
    ) -> list[Problem]:
        request = Request(
            settings.prompt.messages(question.text, history),
            settings.max_tokens,
            seed=settings.seed_for(0),
            stop=settings.stop,
            needs_probabilities=any(METHODS[name].needs_probabilities for name in methods),
            is_resumable=any(METHODS[name].builds_on_replies for name in methods),
        )
        replies: dict[Request, Generation] = {}
        shared = (question.text, AnswerReader(question.text), cancelled, replies)
        return [Problem(self.backend, settings, request, *shared) for _ in methods]

    def _apply(self, method: str, problem: Problem) -> Solution:
        try:
            return METHODS[method].solve(problem)
        except NoProbabilitiesError as error:
            others = [name for name, other in METHODS.items() if not other.needs_probabilities]
            raise NoProbabilitiesError(
                f"{error} These methods work without log-probabilities: {', '.join(others)}."
            ) from None

    def solve(
        self,
        question: str,
        answer: str | None = None,
        *,
        method: str = "auto",
        history: Iterable[tuple[str, str]] = (),
        cancelled: Event | None = None,
        **changes: Any,
    ) -> Result:
        """One question. `history` is earlier turns, and `changes` are settings for this call."""
        (asked,) = read_questions([{"question": question, "answer": answer}])
        (method,) = choose_methods([method])
        settings, turns = replace(self.settings, **changes), [Message(*turn) for turn in history]
        cancelled = cancelled or Event()
        (problem,) = self._problems(asked, [method], cancelled, settings, turns)
        try:
            return _result(asked, method, problem, self._apply(method, problem))
        except KeyboardInterrupt:
            cancelled.set()
            raise

    def _solve_by_each(
        self, question: Question, methods: Sequence[str], cancelled: Event
    ) -> list[Result]:
        results = []
        problems = self._problems(question, methods, cancelled, self.settings)
        for method, problem in zip(methods, problems, strict=True):
            try:
                chosen: Solution | str = self._apply(method, problem)
            except RequestError as error:
                chosen = str(error)
            results.append(_result(question, method, problem, chosen))
        return results

    def run(
        self,
        questions: Questions,
        methods: str | Iterable[str] = "auto",
        *,
        output: StrPath | None = None,
        **reading: Any,
    ) -> Run:
        """Every question by every method. With `output`, a run that was cut short goes on.

        `reading` is `field`, `ref_field` or `encoding`.
        """
        names = choose_methods([methods] if isinstance(methods, str) else methods)
        journal = self._journal(output, questions)
        asked = read_questions(questions, **reading)
        settings = self.facts() | {"methods": sorted(names)}
        results = solve_all(
            self._solve_by_each, Result, asked, names, settings, self.backend.concurrency, journal
        )
        return Run(results, names, settings)

    def facts(self) -> dict[str, Any]:
        """All that the results depend on, as plain values."""
        rethink = self.settings.way_to_rethink(self.backend.continues)
        return self.backend.facts | self.settings.facts() | {"rethink": rethink}

    def review(self, question: str, solution: str | Sequence[str]) -> Review:
        """Score the steps of a solution, or a list of steps, that is already written."""
        steps = solution if isinstance(solution, str) else list(solution)
        (asked,) = read_questions([{"question": question, "solution": steps}])
        return self._review(asked)

    def _review(self, question: Question) -> Review:
        follow = getattr(self.backend, "follow", None)
        if follow is None:
            raise OptionError("Servers do not score a given text. Use a local model for this.")
        if not (given := question.solution):
            raise InputError(f"Question {question.id} has no solution or steps to score.")
        text, spans = (given, find_steps(given)) if isinstance(given, str) else join_steps(given)
        steps = score_steps(follow(self.settings.prompt.messages(question.text), text), spans)
        return Review(question.id, question.text, steps, weakest_step(steps, by=strength))

    def review_all(
        self, questions: Questions, *, output: StrPath | None = None, **reading: Any
    ) -> list[Review]:
        """As `review`, for questions that each have a `solution` or `steps`."""
        journal = self._journal(output, questions)
        asked = read_questions(questions, with_solutions=True, **reading)

        def review(question: Question, _tasks: Sequence[str], _cancelled: Event) -> list[Review]:
            try:
                return [self._review(question)]
            except (RequestError, InputError) as error:
                return [Review(question.id, question.text, [], None, str(error))]

        settings = self.backend.facts | {"prompt": self.facts()["prompt"]}
        return solve_all(review, Review, asked, [Review.method], settings, 1, journal)

    def _journal(self, output: StrPath | None, questions: Questions) -> Journal | None:
        if output is None:
            return None
        paths = [questions] if isinstance(questions, str | os.PathLike) else []
        check_jsonl_output(output, [*paths, *self._inputs])
        return Journal(output)
