import json
import sys

import pytest
import torch
import transformers

import wenheng
from tests import tiny_models as tiny
from wenheng.core.errors import MissingExtraError, OptionError
from wenheng.models.errors import ModelError

pytestmark = pytest.mark.compiled


@pytest.fixture
def folder(tmp_path):
    tiny.save(tmp_path / "model", tiny.network("gpt2"), tiny.byte_tokenizer())
    return tmp_path / "model"


def test_loading_prints_nothing_and_restores_the_verbosity(folder, capfd):
    capfd.readouterr()
    verbosity = transformers.logging.get_verbosity()
    wenheng.perplexity("Hi", folder)
    assert capfd.readouterr() == ("", "")
    assert transformers.logging.get_verbosity() == verbosity


def test_a_folder_that_is_not_there(tmp_path):
    with pytest.raises(ModelError, match="no such folder"):
        wenheng.perplexity("Hi", tmp_path / "absent")


@pytest.mark.parametrize(
    ("lost", "message"),
    [
        ("config.json", "not a folder with a config.json"),
        ("model.safetensors", "model.safetensors.*files are complete"),
        ("tokenizer*", "has no tokeniser"),
    ],
)
def test_a_folder_with_a_file_missing(folder, lost, message):
    for path in folder.glob(lost):
        path.unlink()
    with pytest.raises(ModelError, match=message):
        wenheng.perplexity("Hi", folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_file_cut_short(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match="files are complete"):
        wenheng.perplexity("Hi", folder)


def test_weights_are_never_made_up(tmp_path):
    headless = tiny.network("bert", transformers.AutoModel)
    with pytest.raises(ModelError, match="has no weights for cls"):
        wenheng.perplexity("Hi", tiny.save(tmp_path, headless, tiny.bert_tokenizer()))


def test_a_half_precision_checkpoint_runs_in_float32_unless_asked(tmp_path):
    folder = tiny.save(tmp_path, tiny.network("llama").bfloat16(), tiny.byte_tokenizer())
    full = wenheng.perplexity(tiny.TEXTS, folder)["perplexity"]
    half = wenheng.perplexity(tiny.TEXTS, folder, dtype=torch.bfloat16)["perplexity"]
    assert "dtype=float32" in full.signature
    assert "dtype=bfloat16" in half.signature
    assert half != full
    assert half == pytest.approx(full, rel=0.05)


def test_a_pickle_gives_up_its_tensors_but_runs_no_code(folder, tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    expected = wenheng.perplexity("Hi", folder)["perplexity"]
    weights = tiny.network("gpt2").state_dict()
    (folder / "model.safetensors").unlink()
    torch.save(weights, folder / "pytorch_model.bin")
    assert wenheng.perplexity("Hi", folder)["perplexity"] == pytest.approx(expected)
    torch.save(weights | {"extra": Marker()}, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match="would run code"):
        wenheng.perplexity("Hi", folder)
    assert not (tmp_path / "ran").exists()


def test_a_models_own_code_runs_only_when_trusted(folder, tmp_path, monkeypatch):
    expected = wenheng.perplexity("Hi", folder)["perplexity"]
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "m"))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (folder / "own.py").write_text(
        f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
        "from transformers import GPT2Config, GPT2LMHeadModel\n"
        "class Config(GPT2Config):\n    model_type = 'own'\n"
        "class Model(GPT2LMHeadModel):\n    config_class = Config\n"
    )
    config = json.loads((folder / "config.json").read_text())
    config["model_type"] = "own"
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="turn on trust_remote_code"):
        wenheng.perplexity("Hi", folder)
    with pytest.raises(ModelError, match="turn on trust_remote_code"):
        wenheng.BERTScore(model=folder, layer=1).sentence("a", "b")
    with pytest.raises(OptionError, match="true or false"):
        wenheng.perplexity("Hi", folder, trust_remote_code="no")
    assert not (tmp_path / "ran").exists()
    trusted = wenheng.perplexity("Hi", folder, trust_remote_code=True)
    assert trusted["perplexity"] == pytest.approx(expected)
    assert (tmp_path / "ran").exists()


def test_a_tokeniser_with_more_tokens_than_the_model():
    with pytest.raises(ModelError, match="knows only 50 tokens"):
        wenheng.perplexity(
            "zz", tiny.network("gpt2", vocab_size=50), tokenizer=tiny.byte_tokenizer()
        )


@pytest.mark.parametrize("module", ["torch", "transformers"])
def test_a_missing_extra_gives_the_install_command(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtraError, match=r'pip install ".\[models\]"'):
        wenheng.perplexity("Hi", "gpt2")
    with pytest.raises(MissingExtraError, match=r'pip install ".\[models\]"'):
        wenheng.evaluate(["a"], ["b"], "bertscore")
