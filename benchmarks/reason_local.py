"""LeCo on a local model, beside the same method on a plain `generate` loop."""

import random

import torch
from harness import Benchmark, records, timed
from reason import MAX_TOKENS, worked_examples

from wenheng import Reasoner
from wenheng.models.generation import Generation, Tokens
from wenheng.models.local.backend import open_causal_model
from wenheng.models.local.text import Writer, prompt_ids


class PlainLoop:
    """One `generate` call a round: no batch, and no cache kept between calls."""

    continues = True
    concurrency = 1

    def __init__(self, model):
        self.model, self.name, self.facts = model, model.name, {"model": model.name}

    def generate(self, requests, cancelled):
        return list(map(self.reply, requests))

    def reply(self, request):
        ids = prompt_ids(self.model, request.messages) + list(request.prefix.ids)
        sampling = {"temperature": request.temperature, "top_k": 0} if request.temperature else {}
        torch.manual_seed(request.seed)
        output = self.model.network.generate(
            torch.tensor([ids]),
            attention_mask=torch.ones(1, len(ids), dtype=torch.long),
            max_new_tokens=request.max_tokens,
            do_sample=bool(sampling),
            output_logits=True,
            return_dict_in_generate=True,
            **sampling,
        )
        new = output.sequences[0, len(ids) :].tolist()
        is_complete = new[-1] == self.model.tokenizer.eos_token_id
        writer = Writer(self.model.tokenizer, request.prefix.ids)
        for token, logits in zip(new[: -1 if is_complete else None], output.logits, strict=False):
            writer.add(token, logits[0].softmax(0)[token].item())
        return Generation(writer.trace(), is_complete, Tokens(len(ids), 0, len(new)))


def main():
    benchmark = Benchmark(
        __doc__,
        model=("HuggingFaceTB/SmolLM2-135M-Instruct", "a hub name or a folder"),
        questions=(64, "how many we answer"),
        peer_questions=(16, "how many of those the loop answers"),
    )
    options = benchmark.options
    questions = random.Random(1).sample(records(benchmark.data / "gsm8k-test.jsonl"), 1000)
    examples = worked_examples(benchmark.data)
    model = open_causal_model(options.model, None, "cpu", None, False)

    def run(backend, count, **more):
        reasoner = Reasoner(backend, examples=examples, max_tokens=MAX_TOKENS, **more)
        measured = timed(lambda: reasoner.run(questions[:count], "leco").results)
        tokens = sum(result.tokens.generated for result in measured["result"])
        minutes = measured["seconds"] / 60
        return count / minutes, tokens / minutes / 60, measured["result"]

    plain_rate, plain_tokens, plain = run(PlainLoop(model), options.peer_questions)
    for count in dict.fromkeys([1, options.peer_questions, options.questions]):
        rate, tokens, ours = run(model.network, count, tokenizer=model.tokenizer)
        firsts = [
            ["".join(step.text for step in result.attempts[0].steps) for result in pair]
            for pair in zip(ours, plain, strict=False)
        ]
        benchmark.record(
            work=f"leco, {count} questions",
            questions_a_minute=round(rate, 2),
            peer_questions_a_minute=round(plain_rate, 2),
            ratio=round(rate / plain_rate, 2),
            tokens_a_second=round(tokens, 1),
            token_ratio=round(tokens / plain_tokens, 2),
            same_first_solutions=f"{sum(a == b for a, b in firsts)} of {len(firsts)}",
            target=3,
        )


if __name__ == "__main__":
    main()
