import math
import pickle

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

import wenheng
from tests import tiny_models as tiny
from tests.tiny_models import TEXTS
from wenheng.core.errors import InputError, OptionError
from wenheng.core.progress import on_progress
from wenheng.models.errors import ModelError

pytestmark = pytest.mark.compiled

HEADS = {"num_key_value_heads": 2, "head_dim": 8}
ARCHITECTURES = {
    "gpt2": {},
    "llama": HEADS,
    "opt": {"ffn_dim": 32, "word_embed_proj_dim": 8, "init_std": 0.4},
    "bloom": {"max_position_embeddings": None},
    "phi": {},  # its output layer has a bias
    "gemma2": HEADS | {"final_logit_softcapping": 2.0},
    "cohere": {"logit_scale": 0.3},
    "granite": {"logits_scaling": 4.0},
    "mixtral": HEADS | {"num_local_experts": 4},
    "mamba": {"max_position_embeddings": None},
    "roberta": {"is_decoder": True},
    "mistral": HEADS | {"sliding_window": 6},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]], "window_size": 6},
    "lfm2": HEADS | {"layer_types": ["conv", "full_attention"]},
}


@pytest.fixture(scope="module")
def model():
    return tiny.network("gpt2")


@pytest.fixture(scope="module")
def tokenizer():
    return tiny.byte_tokenizer()


def log_likelihoods(result):
    first = next(iter(result.segments.values()))
    return [score.details["log_likelihood"] for score in first]


def assert_equals_plain_loop(model, tokenizer, texts=TEXTS, **options):
    expected = tiny.plain_loop(model, tokenizer, texts)
    result = wenheng.perplexity(texts, model, tokenizer=tokenizer, **options)
    assert result["perplexity"] == pytest.approx(tiny.corpus_perplexity(expected), rel=1e-5)
    assert log_likelihoods(result) == pytest.approx([-nats for nats, _ in expected], rel=1e-5)


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_equals_a_plain_loop_whatever_the_model_does_to_its_logits(kind, tokenizer):
    assert_equals_plain_loop(tiny.network(kind, **ARCHITECTURES[kind]), tokenizer)


@pytest.mark.parametrize("switch", [2, 16, 17, 18])
def test_a_model_whose_positions_depend_on_the_length(tokenizer, switch):
    rope = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    model = tiny.network("phi3", rope_parameters=rope, original_max_position_embeddings=switch)
    assert_equals_plain_loop(model, tokenizer)


def test_a_shared_start_is_computed_once_and_nothing_is_padded(tokenizer):
    model = tiny.network("llama", **HEADS, max_position_embeddings=512)
    texts = [f"The answer is {'no' * n}." for n in range(1, 20)] * 2
    assert_equals_plain_loop(model, tokenizer, texts)
    scorer = wenheng.Perplexity(model, tokenizer)
    scorer.corpus("First use tries the model out.")
    shapes = []
    model.get_input_embeddings().register_forward_pre_hook(lambda _, x: shapes.append(x[0].shape))
    scorer.corpus(texts)
    assert shapes == [(1, len(max(texts, key=len)))]


def test_a_kept_scorer_follows_its_model_through_training(tokenizer):
    model = tiny.network("gpt2")
    scorer = wenheng.Perplexity(model, tokenizer)
    for change in (lambda: None, lambda: model.lm_head.weight.data.mul_(2), model.double):
        change()
        expected = tiny.corpus_perplexity(tiny.plain_loop(model, tokenizer, TEXTS))
        assert scorer.corpus(TEXTS)["perplexity"] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("kind", ["gpt2", "gemma2"])
def test_half_precision_keeps_its_logits_sliced(kind, tokenizer):
    model = tiny.network(kind, **ARCHITECTURES[kind]).bfloat16()
    scorer = wenheng.Perplexity(model, tokenizer)
    expected = tiny.corpus_perplexity(tiny.plain_loop(model, tokenizer, TEXTS))
    assert scorer.corpus(TEXTS)["perplexity"] == pytest.approx(expected, rel=0.02)
    assert scorer._scorer._predictor().slices_logits


def test_a_soft_cap_is_found_even_where_short_inputs_do_not_reach_it(tokenizer):
    model = tiny.network("gemma2", **HEADS, final_logit_softcapping=30.0)
    assert_equals_plain_loop(model, tokenizer)


def test_a_model_that_bypasses_its_output_layer(tokenizer):
    model = tiny.network("gpt2")
    model.get_output_embeddings = lambda: model.transformer.wte.__class__(2, 2)
    assert_equals_plain_loop(model, tokenizer)


def test_the_logits_of_a_batch_never_exist_at_once(tokenizer):
    class Largest(torch.overrides.TorchFunctionMode):
        size = 0

        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **kwargs or {})
            if isinstance(result, torch.Tensor):
                self.size = max(self.size, result.numel())
            return result

    model, texts = tiny.network("gpt2", vocab_size=20_000), ["x" * 30] * 30
    with Largest() as largest:
        wenheng.perplexity(texts, model, tokenizer=tokenizer)
    assert largest.size < 30 * 30 * 20_000 / 10
    assert_equals_plain_loop(model, tokenizer, TEXTS * 4)


@settings(max_examples=20)
@given(
    st.lists(st.text(min_size=1, max_size=7), min_size=1, max_size=8),
    st.integers(1, 100),
    st.sampled_from(["left", "right"]),
)
def test_batch_size_order_and_padding_side_do_not_matter(model, texts, batch_tokens, side):
    tokenizer = tiny.byte_tokenizer(padding_side=side)
    assert_equals_plain_loop(model, tokenizer, texts, batch_tokens=batch_tokens)


@pytest.mark.parametrize("bos", [True, False])
def test_hi_scores_the_same_beside_a_long_text(model, bos):
    scorer = wenheng.Perplexity(model, tiny.byte_tokenizer(bos))
    beside = scorer.corpus(["x" * 200, "Hi"]).segments["perplexity"][1]
    assert beside == pytest.approx(scorer.corpus(["Hi"])["perplexity"], rel=1e-6)
    assert beside.details["tokens"] == 1 + bos


def test_without_bos_the_first_token_is_context_and_its_bytes_do_not_count(model):
    tokenizer = tiny.byte_tokenizer(bos=False)
    assert_equals_plain_loop(model, tokenizer)
    result = wenheng.perplexity(["a", "Hello", "", "天气"], model, tokenizer=tokenizer)
    details = result["perplexity"].details
    assert [details[key] for key in ("tokens", "bytes", "unscored_texts")] == [4 + 5, 4 + 6, 2]
    assert math.isnan(result.segments["perplexity"][0])
    with pytest.raises(InputError, match="Set bos to a token"):
        wenheng.perplexity("a", model, tokenizer=tokenizer)


def test_the_start_token_can_be_named_or_dropped(model, tokenizer):
    bare = tiny.byte_tokenizer(bos=False)
    score = lambda *a, **k: wenheng.Perplexity(model, *a, **k).corpus(TEXTS)  # noqa: E731
    assert score(bare, bos="<s>") == score(tokenizer)
    assert score(tokenizer, bos="none") == score(bare) != score(tokenizer)


def test_bits_per_byte_and_per_character(model, tokenizer):
    result = wenheng.perplexity(["天气", "ok"], model, tokenizer=tokenizer)
    bits = sum(nats for nats, _ in tiny.plain_loop(model, tokenizer, ["天气", "ok"])) / math.log(2)
    assert list(result) == ["perplexity", "bits_per_byte", "bits_per_character"]
    assert [result["bits_per_byte"], result["bits_per_character"]] == pytest.approx(
        [bits / 8, bits / 4]
    )


@pytest.mark.parametrize(("size", "stride"), [(None, None), (8, 1), (8, 7), (2, None)])
def test_a_long_text_slides_and_every_token_is_scored_once(model, tokenizer, size, stride):
    text = "The quick brown fox jumps over the lazy dog, then sleeps until the moon is up."
    result = wenheng.perplexity(text, model, tokenizer=tokenizer, max_length=size, stride=stride)
    size = size or tiny.CONTEXT
    stride = stride or size // 2
    ids = [0, *tokenizer(text)["input_ids"]]
    expected = 0
    for at in range(1, len(ids)):
        start = max(math.ceil((at + 1 - size) / stride), 0) * stride
        expected += model(torch.tensor([ids[start:at]])).logits[0, -1].log_softmax(0)[ids[at]]
    assert result["perplexity"].details["tokens"] == len(text)
    assert log_likelihoods(result) == pytest.approx([expected.item()], rel=1e-5)
    assert f"max_length={size},stride={stride}" in result["perplexity"].signature


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_masked_model_gives_pseudo_perplexity(tmp_path, kind):
    model, tokenizer = tiny.masked_network(kind), tiny.bert_tokenizer()
    expected = []
    for ids in tokenizer(TEXTS)["input_ids"]:
        expected.append(0)
        for at in range(1, len(ids) - 1):
            masked = torch.tensor([[*ids[:at], tokenizer.mask_token_id, *ids[at + 1 :]]])
            expected[-1] += model(masked).logits[0, at].log_softmax(0)[ids[at]].item()
    result = wenheng.perplexity([*TEXTS, "天" * 70], tiny.save(tmp_path, model, tokenizer))
    assert log_likelihoods(result)[:-1] == pytest.approx(expected, rel=1e-5)
    assert result.segments["pseudo_perplexity"][-1].details["tokens"] == 70


def test_a_loaded_model_is_left_as_it_came(tokenizer):
    model = tiny.network("gpt2", resid_pdrop=0.5)
    expected = tiny.corpus_perplexity(tiny.plain_loop(model, tokenizer, TEXTS))
    model.train().transformer.h[0].eval()
    before = [module.training for module in model.modules()], model.config.to_dict()
    with torch.autocast("cpu"):
        result = wenheng.perplexity(TEXTS, model, tokenizer=tokenizer)
    assert result["perplexity"] == pytest.approx(expected, rel=1e-5)
    assert ([module.training for module in model.modules()], model.config.to_dict()) == before
    assert not any("forward" in vars(module) for module in model.modules())
    assert not model.lm_head._forward_pre_hooks
    assert tokenizer.pad_token is None
    ids = torch.tensor([[4, 5, 6]])
    model(ids, labels=ids).loss.backward()
    assert model.lm_head.weight.grad.any()


def test_a_loaded_model_finds_its_own_tokeniser(tmp_path, model, tokenizer):
    folder = tiny.save(tmp_path, model, tokenizer)
    loaded = transformers.AutoModelForCausalLM.from_pretrained(folder)
    assert wenheng.perplexity(TEXTS, loaded) == wenheng.perplexity(TEXTS, folder)
    with pytest.raises(OptionError, match="pass its tokenizer"):
        wenheng.perplexity(TEXTS, tiny.network("gpt2"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tiny.network("bert", initializer_range=0.02), "sees the tokens"),
        (lambda: tiny.network("gpt2", transformers.AutoModel), "does not predict tokens"),
        (lambda: tiny.network("t5", transformers.AutoModelForSeq2SeqLM), "encoder-decoder"),
    ],
)
def test_a_model_that_has_no_perplexity_is_refused(make, message, tokenizer):
    with pytest.raises(ModelError, match=message):
        wenheng.perplexity(TEXTS, make(), tokenizer=tokenizer)


def test_broken_weights_are_an_error_not_nan(tokenizer):
    model = tiny.network("gpt2")
    model.transformer.ln_f.weight.data[0] = math.nan
    with pytest.raises(ModelError, match="not numbers"):
        wenheng.perplexity(TEXTS, model, tokenizer=tokenizer)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 33}, "takes only 32"),
        ({"max_length": 1}, "max_length must be from 2"),
        ({"stride": 32}, "stride must be less than max_length"),
        ({"bos": "<start>"}, "bos must be a token"),
        ({"dtype": "int8"}, "Unknown dtype"),
        ({"device": "cpu"}, "used as it is"),
    ],
)
def test_bad_options(model, tokenizer, options, message):
    with pytest.raises(OptionError, match=message):
        wenheng.perplexity(TEXTS, model, tokenizer=tokenizer, **options)


@pytest.mark.parametrize(
    ("texts", "message"),
    [([], "nothing to score"), (["", ""], "every text is empty"), (["a", None], r"texts\[1\]")],
)
def test_bad_texts(model, tokenizer, texts, message):
    with pytest.raises(InputError, match=message):
        wenheng.perplexity(texts, model, tokenizer=tokenizer)


def test_half_a_surrogate_pair_counts_as_the_replacement_character(model, tokenizer):
    scorer = wenheng.Perplexity(model, tokenizer)
    assert scorer.corpus("a\ud83d") == scorer.corpus("a\ufffd")


def test_blocks_stream_and_progress_reaches_the_end(model, tokenizer, monkeypatch):
    whole = wenheng.perplexity(TEXTS, model, tokenizer=tokenizer)
    monkeypatch.setattr("wenheng.score.perplexity.texts.BLOCK_CHARACTERS", 20)
    events = []
    with on_progress(lambda _task, *event: events.append(event)):
        streamed = wenheng.perplexity(TEXTS, model, tokenizer=tokenizer)
    assert log_likelihoods(streamed) == pytest.approx(log_likelihoods(whole))
    assert events == sorted(events)
    assert events[-1] == (len(TEXTS), len(TEXTS))


def test_intervals_ignore_texts_without_tokens_and_results_pickle(model, tokenizer):
    result = wenheng.perplexity(["", "", "", "Hi", "Yes"], model, tokenizer=tokenizer, ci=True)
    assert result["perplexity"].ci == pytest.approx(sorted(result.segments["perplexity"][3:]))
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_hub_model_equals_the_plain_loop():
    name = "distilbert/distilgpt2"
    model = transformers.AutoModelForCausalLM.from_pretrained(name)
    expected = tiny.plain_loop(model, transformers.AutoTokenizer.from_pretrained(name), TEXTS)
    score = wenheng.perplexity(TEXTS, name)["perplexity"]
    assert score == pytest.approx(tiny.corpus_perplexity(expected), rel=1e-4)
    assert "|revision=" in score.signature
