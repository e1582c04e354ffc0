"""Accuracy, tokens and time of every reasoning method, on a model behind a server.

Replies are stored, so a run resumes, and the methods replay one pool of samples.
"""

import random
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np
from harness import Benchmark, records, timed
from reason_store import StoredBackend

from wenheng import Reasoner
from wenheng.models.generation import Request
from wenheng.models.server.backend import ServerBackend
from wenheng.reason.answers.reading import AnswerReader
from wenheng.reason.solution import Solution
from wenheng.reason.votes import Votes

MAX_TOKENS = 200
SAMPLES = 10
DEVELOPMENT = 64  # the first questions, on which auto was designed
ORDERS = 10
OTHER_SETS = ("mgsm-zh", "cmath", "aqua", "csqa", "strategyqa", "date", "math")


def worked_examples(data):
    by_id = {record["id"]: record for record in records(data / "gsm8k-dev.jsonl")}
    return [by_id["gsm8k-train-5408"], by_id["gsm8k-train-3204"]]


def drawn(data, name, count):
    return random.Random(0).sample(records(data / f"{name}.jsonl"), count)


class Reordered:
    """The pool with its sampled solutions in another order. The greedy one stays first."""

    continues, concurrency, name, facts = True, 1, "pool", {"model": "pool"}

    def __init__(self, store, order):
        self.store, self.seeds = store, list(range(SAMPLES))
        if order:
            self.seeds[1:] = random.Random(order).sample(self.seeds[1:], SAMPLES - 1)

    def generate(self, requests, cancelled):
        return self.store.generate(
            [replace(r, seed=self.seeds[r.seed]) for r in requests], cancelled
        )


def with_interval(values):
    """A mean in points, with its 95% bootstrap interval over questions."""
    draws = np.random.default_rng(0).choice(values, (10_000, len(values))).mean(1)
    return [round(100 * float(x), 1) for x in (values.mean(), *np.quantile(draws, [0.025, 0.975]))]


def record_run(benchmark, work, run, **more):
    for system in run.summary.systems:
        results = [result for result in run.results if result.method == system.name]
        accuracy = system.scores["accuracy"]
        benchmark.record(
            work=work,
            method=system.name,
            questions=system.segments,
            **{key: round(score, 3) for key, score in system.scores.items()},
            interval=[round(bound, 3) for bound in accuracy.ci],
            p_value=accuracy.p_value,
            answered=sum(bool(result.prediction) for result in results),
            cut_off=sum(not r.attempts[r.chosen or 0].is_complete for r in results if not r.error),
            steps=round(np.mean([len(r.attempts[0].steps) for r in results if not r.error]), 1),
            failed=sum(bool(result.error) for result in results),
            **more,
        )


def plain_votes(store, prompt, question):
    """Whether a vote of 1, 2, ... samples is right, and its tokens: means over the orders."""
    messages, reader = (
        prompt.messages(question["question"].strip()),
        AnswerReader(question["question"]),
    )
    requests = [Request(messages, MAX_TOKENS, 0.7 if k else 0, k) for k in range(SAMPLES)]
    replies, reference = store.generate(requests, Event()), reader.reference(question["answer"])
    pool = [
        Solution(r.trace, reader.read(r.trace.text) if r.is_complete else None, r.is_complete)
        for r in replies
    ]
    outcomes = np.zeros((SAMPLES, 2))
    for order in range(ORDERS):
        votes, tokens = Votes(), 0
        for count, k in enumerate(Reordered(store, order).seeds):
            votes.add(pool[k])
            tokens += replies[k].tokens.generated
            answer = votes.winner().answer
            outcomes[count] += bool(answer and reference.agrees(answer)), tokens
    return outcomes / ORDERS


def voting(benchmark, store, questions, settings):
    """auto against its rivals, as means over orders of the pool, which have less luck in them."""

    def replay(method):
        reasoners = (Reasoner(Reordered(store, i), **settings) for i in range(ORDERS))
        runs = [reasoner.run(questions, method).results for reasoner in reasoners]
        return np.mean([[(r.correct, r.tokens.generated) for r in run] for run in runs], axis=0)

    prompt = Reasoner(store, **settings).settings.prompt
    votes = np.array([plain_votes(store, prompt, question) for question in questions]).swapaxes(
        0, 1
    )
    auto, adaptive = replay("auto"), replay("adaptive-sc")
    for part, span in ("all", slice(None)), ("held out", slice(DEVELOPMENT, None)):
        costs = [vote[span, 1].mean() for vote in votes]
        # Plain voting with k samples on some questions and k + 1 on the rest, at auto's cost.
        equal = np.array(
            [np.interp(auto[span, 1].mean(), costs, row) for row in np.array(votes)[:, span, 0].T]
        )
        rivals = {"cot": votes[0], "sc": votes[-1], "adaptive-sc": adaptive}
        benchmark.record(
            work=f"auto over {ORDERS} orders, {part}",
            accuracy=with_interval(auto[span, 0]),
            tokens=round(auto[span, 1].mean()),
            over_equal_voting=with_interval(auto[span, 0] - equal),
            over={k: with_interval(auto[span, 0] - v[span, 0]) for k, v in rivals.items()},
            share_of_tokens={
                k: round(auto[span, 1].sum() / v[span, 1].sum(), 3) for k, v in rivals.items()
            },
        )


def main():
    benchmark = Benchmark(
        __doc__,
        store=("replies.jsonl", "the file of stored replies"),
        base_url=("", "the server that draws what is not stored"),
        model=("SmolLM2-1.7B-Instruct", "the server's name for the model"),
        slots=(16, "how many requests the server takes at once"),
        questions=(200, "how many from GSM8K's test set"),
        rci_questions=(32, "how many of those for rci"),
        other_questions=(6, "how many from each other set"),
        timed_questions=(4, "how many for the live, timed runs"),
    )
    options, data = benchmark.options, benchmark.data
    server = None
    if options.base_url:
        server = ServerBackend(options.model, options.base_url, None, options.slots, 3600)
    store = StoredBackend(Path(options.store), server)
    settings = {"examples": worked_examples(data), "max_tokens": MAX_TOKENS}
    questions = drawn(data, "gsm8k-test", options.questions)
    if benchmark.wants("methods"):
        methods = ["cot", "leco", "auto", "adaptive-sc", "sc"]
        record_run(benchmark, "methods", Reasoner(store, **settings).run(questions, methods))
    if benchmark.wants("voting"):
        voting(benchmark, store, questions, settings)
    if benchmark.wants("rci"):
        reasoner = Reasoner(store, rounds=2, **settings)
        record_run(
            benchmark, "rci", reasoner.run(questions[: options.rci_questions], ["cot", "rci"])
        )
    for name in filter(lambda name: benchmark.wants(f"other {name}"), OTHER_SETS):
        reasoner = Reasoner(store, rounds=2, max_tokens=256)
        run = reasoner.run(drawn(data, name, options.other_questions), ["cot", "leco"])
        record_run(benchmark, name, run)
    if server and benchmark.wants("time"):
        for method in ("cot", "leco", "auto", "adaptive-sc", "sc", "rci"):
            reasoner = Reasoner(server, **settings, **{"rounds": 2} if method == "rci" else {})
            live = timed(lambda: reasoner.run(questions[: options.timed_questions], method))  # noqa: B023
            record_run(benchmark, "time", live["result"], seconds=round(live["seconds"], 1))


if __name__ == "__main__":
    main()
