import pytest
import torch
import transformers

from tests import tiny_models as tiny
from wenheng.core.errors import OptionError
from wenheng.models.encoders import Encoder

pytestmark = pytest.mark.compiled

KINDS = {
    "bert": {},
    "roberta": {},
    "distilbert": {"hidden_dim": 32},
    "albert": {"embedding_size": 8},
    "electra": {"embedding_size": 8},
    "deberta-v2": {"relative_attention": True},
    "mpnet": {},
    "xlm": {"pad_index": 1},
    "bart": {"decoder_layers": 1, "decoder_attention_heads": 2, "encoder_ffn_dim": 32},
}


def open_encoder(folder, kind, layer):
    model = tiny.network(kind, transformers.AutoModel, num_hidden_layers=3, **KINDS[kind])
    tiny.save(folder, model, tiny.bert_tokenizer())
    options = {"device": "cpu", "dtype": "float32", "batch_tokens": None}
    return model, Encoder(str(folder), layer, trust_remote_code=False, **options)


def layer_output(model, ids, layer):
    model = model.encoder if hasattr(model, "decoder") else model
    states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states[layer][0]
    return torch.nn.functional.normalize(states, dim=-1).detach()


@pytest.mark.parametrize(
    ("kind", "layer"),
    [(kind, layer) for kind in KINDS for layer in (int(kind == "deberta-v2"), 2, 3)],
)
def test_layer_k_is_the_output_of_the_first_k_blocks(tmp_path, kind, layer):
    model, encoder = open_encoder(tmp_path, kind, layer)
    texts = [[7, 8, 9], [10, 11, 12, 13, 14], [15]]
    for ids, vectors in zip(texts, encoder.embed(texts), strict=True):
        expected = layer_output(model, [2, *ids, 3], layer)
        torch.testing.assert_close(vectors, expected, atol=1e-5, rtol=0)


def test_a_layer_that_the_model_cannot_stop_at_is_refused(tmp_path):
    with pytest.raises(OptionError, match="layer must be from 1 to 3"):
        open_encoder(tmp_path, "deberta-v2", 0)


def test_later_blocks_are_dropped(tmp_path):
    _, encoder = open_encoder(tmp_path, "bert", 1)
    assert len(encoder.model.network.encoder.layer) == 1


@pytest.mark.parametrize(("kind", "room"), [("bert", 30), ("roberta", 28)])
def test_a_long_text_is_embedded_whole_in_overlapping_windows(tmp_path, kind, room):
    model, encoder = open_encoder(tmp_path, kind, 2)
    ids = list(range(5, 105))
    (vectors,) = encoder.embed([ids])
    assert len(vectors) == 102
    first = layer_output(model, [2, *ids[:room], 3], 2)
    second = layer_output(model, [2, *ids[room - 14 : 2 * room - 14], 3], 2)
    last = layer_output(model, [2, *ids[-room:], 3], 2)
    torch.testing.assert_close(vectors[: room - 6], first[: room - 6])
    torch.testing.assert_close(vectors[room - 6 : room + 4], second[8:18])
    torch.testing.assert_close(vectors[-8:], last[-8:])
