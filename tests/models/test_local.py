import gc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest
import torch

from tests import tiny_models as tiny
from wenheng.models.errors import ModelError, RefusedError, RequestError
from wenheng.models.generation import Message, Request
from wenheng.models.local import rows
from wenheng.models.local.backend import LocalBackend, open_causal_model
from wenheng.models.local.decoding import choose
from wenheng.models.local.text import Writer

pytestmark = pytest.mark.compiled
TEMPLATE = "{% for m in messages %}{{ m.content }}|{% endfor %}"
GROUPED = {"num_key_value_heads": 1, "head_dim": 8}
SHARING = {
    "llama": GROUPED,
    "gpt2": {"intermediate_size": None},
    "qwen3": GROUPED,
    "mistral": {**GROUPED, "sliding_window": 6},
    "gemma2": {**GROUPED, "sliding_window": 6},
}
SEPARATE = {
    "mamba": {"state_size": 4},
    "lfm2": {"num_key_value_heads": 1, "layer_types": ["conv", "full_attention"]},
    "bloom": {},
}


def opened(kind="llama", concurrency=3, template=TEMPLATE, **changes):
    network = tiny.network(
        kind, max_position_embeddings=200, **(SHARING | SEPARATE)[kind] | changes
    )
    model = open_causal_model(
        network, tiny.byte_tokenizer(chat_template=template), None, None, False
    )
    return LocalBackend(model, 20, concurrency), model


def asking(text, max_tokens=20, **options):
    return Request((Message("user", text),), max_tokens, **options)


def generate(backend, *requests):
    return backend.generate(requests, Event())


@torch.no_grad()
def recomputed(model, request, ids):
    """The distribution before each of these ids, from one pass with no cache or padding."""
    prompt = model.encode([request.messages[0].content + "|"])[0] + list(request.prefix.ids)
    logits = model.network(input_ids=torch.tensor([prompt + list(ids)])).logits[0]
    return logits[len(prompt) - 1 : -1].softmax(-1)


def check(model, request, generation):
    ids = generation.trace.ids
    expected = recomputed(model, request, ids)
    assert generation.trace.probabilities == pytest.approx(
        expected[range(len(ids)), ids].tolist(), rel=1e-3
    )
    if not request.temperature:
        assert expected.argmax(1).tolist() == list(ids)


@pytest.mark.parametrize("kind", [*SHARING, *SEPARATE])
def test_rows_that_come_and_go_give_what_each_gives_alone(kind, monkeypatch):
    monkeypatch.setattr(rows, "_SPARE_COLUMNS", 4)
    backend, model = opened(kind)
    requests = [
        asking(text * (1 + i % 3), 3 + 5 * (i % 4), temperature=i % 2, seed=i, is_resumable=True)
        for i, text in enumerate(tiny.TEXTS)
    ]
    generations = generate(backend, *requests)
    assert sum(len(generation.trace.ids) for generation in generations) > 30
    for request, generation in zip(requests, generations, strict=True):
        check(model, request, generation)
    trace = generations[3].trace
    resumed = replace(requests[3], prefix=trace.before(len(trace.text) // 2), temperature=0)
    (rest,) = generate(backend, resumed)
    check(model, resumed, rest)
    assert rest.tokens.cached == (rest.tokens.prompt - 1 if kind in SHARING else 0)


def test_no_token_is_computed_twice_but_the_last_of_a_prefix():
    backend, model = opened()
    read = []
    model.network.get_input_embeddings().register_forward_hook(
        lambda _module, given, _output: read.append(given[0].numel())
    )
    request = asking("The tide came in.", temperature=1, is_resumable=True)
    generations = generate(backend, *(replace(request, seed=seed) for seed in range(5)))
    trace = generations[0].trace
    generations += generate(backend, replace(request, prefix=trace.before(len(trace.text) - 1)))
    assert generations[-1].tokens.prompt > 18
    assert sum(read) == 17 + sum(generation.tokens.generated for generation in generations)
    assert [generation.tokens.cached for generation in generations[:5]] == [0, 17, 17, 17, 17]


def test_a_cache_lives_only_as_long_as_its_generation():
    backend, _ = opened()
    generate(backend, *(asking(text, is_resumable=True) for text in tiny.TEXTS))
    backend._thread.submit(gc.collect).result()
    assert len(backend._decoder._cache._memories) == 1


def test_a_sample_depends_on_its_seed_and_not_on_the_batch_or_thread():
    requests = [asking("Hi", temperature=1, seed=seed) for seed in range(8)]
    alone = [g.trace.ids for g in generate(opened(concurrency=1)[0], *requests)]
    backend, _ = opened(concurrency=8)
    with ThreadPoolExecutor(8) as pool:
        together = pool.map(lambda request: generate(backend, request)[0].trace.ids, requests)
    assert list(together) == alone
    assert len(set(alone)) == 8


def test_sampling_follows_the_tempered_distribution_and_reports_the_plain_one():
    plain = torch.tensor([0.0, 0.6, 0.3, 0.1, 0.0])
    draws = [i / 1000 for i in range(1000)]
    tokens, probabilities = choose(plain.log().repeat(1000, 1), [0.5] * 1000, draws)
    shares = torch.bincount(tokens, minlength=5) / 1000
    assert shares.tolist() == pytest.approx((plain**2 / 0.46).tolist(), abs=0.002)
    assert shares[0] == shares[4] == 0
    assert torch.allclose(probabilities, plain[tokens])


def test_a_character_in_several_tokens_is_never_cut():
    tokenizer = tiny.byte_tokenizer()
    writer = Writer(tokenizer, ())
    for token in tokenizer("a天气b")["input_ids"]:
        writer.add(token, 0.5)
    trace = writer.trace()
    assert (trace.text, trace.starts) == ("a天气b", (0, 1, 1, 1, 2, 2, 2, 3))
    assert (trace.before(2).text, len(trace.before(2).ids)) == ("a天", 4)


def test_a_stop_text_ends_a_reply_and_a_limit_cuts_it_off():
    backend, _ = opened()
    (whole,) = generate(backend, asking("Hi", 60, temperature=2))
    stop = next(c for c in whole.trace.text[3:] if c.isascii())
    (stopped,) = generate(backend, asking("Hi", 60, temperature=2, stop=(stop,)))
    assert stopped.trace.text == whole.trace.text.partition(stop)[0]
    assert (stopped.is_complete, whole.is_complete, whole.tokens.generated) == (True, False, 60)


def test_the_context_bounds_a_reply_and_refuses_only_the_prompt_that_passes_it():
    backend, _ = opened()
    with pytest.raises(RefusedError, match="has 301 tokens"):
        generate(backend, asking("a" * 300))
    assert generate(backend, asking("a" * 195))[0].tokens.generated == 4


def test_a_cancelled_request_is_dropped():
    cancelled = Event()
    backend, model = opened()
    steps = []
    model.network.register_forward_hook(
        lambda *_: steps.append(len(steps) == 3 and cancelled.set())
    )
    with pytest.raises(RequestError, match="Cancelled"):
        backend.generate([asking("Hi", 100)], cancelled)
    assert len(steps) == 4


def test_a_failure_reaches_every_caller_and_the_model_goes_on():
    backend, model = opened()

    def fail(*_):
        raise MemoryError

    with model.network.register_forward_hook(fail), pytest.raises(ModelError, match="of memory"):
        generate(backend, *map(asking, tiny.TEXTS))
    backend._thread.submit(int).result()
    check(model, asking("Hi"), *generate(backend, asking("Hi")))


def test_a_base_model_gets_a_page_of_questions():
    backend, _ = opened(template=None)
    assert generate(backend, asking("Hi"))[0].tokens.prompt == len("Question: Hi\nAnswer:")


def test_a_written_reply_is_scored_token_by_token():
    backend, model = opened()
    trace = backend.follow(asking("Hi").messages, "a天b")
    expected = recomputed(model, asking("Hi"), trace.ids)[range(5), trace.ids]
    assert trace.probabilities == pytest.approx(expected.tolist(), rel=1e-4)
    assert trace.starts == (0, 1, 1, 1, 2)


def test_a_masked_model_is_refused():
    with pytest.raises(ModelError, match="not a causal"):
        open_causal_model(tiny.masked_network(), tiny.bert_tokenizer(), None, None, False)
