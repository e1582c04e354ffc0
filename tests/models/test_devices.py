import pytest
import torch

from tests import tiny_models as tiny
from wenheng.core.errors import OptionError
from wenheng.models.devices import choose_device, inference
from wenheng.models.errors import ModelError

pytestmark = pytest.mark.compiled


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_an_accelerator_is_preferred(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device(None).type == expected
    assert choose_device("CPU").type == "cpu"


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_a_device_that_is_not_there_is_refused(name):
    with pytest.raises(OptionError, match=f"Cannot use the device '{name}'"):
        choose_device(name)


def test_running_out_of_memory_comes_with_advice():
    model = tiny.network("gpt2")
    with pytest.raises(ModelError, match=r"memory.*Do less"), inference(model, "Do less"):
        torch.empty(1 << 58)
    with pytest.raises(RuntimeError, match="other"), inference(model, "Do less"):
        raise RuntimeError("other")


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_layers_wide_enough_for_onednn_give_the_same_logits(kind, monkeypatch):
    if not torch.backends.mkldnn.is_available():
        pytest.skip("this build of torch has no oneDNN")
    monkeypatch.setattr("wenheng.models.devices._gains_from_onednn", lambda _device: True)
    model = tiny.network(kind, hidden_size=256, intermediate_size=256, initializer_range=0.05)
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(weight)
    ids = torch.arange(20).view(2, 10)
    with inference(model, ""):
        logits = model(ids).logits
    torch.testing.assert_close(logits, model(ids).logits, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("trainers", [1, 2])
@pytest.mark.parametrize("is_hooked", [False, True])
def test_a_trainers_autocast_is_set_aside_and_put_back(trainers, is_hooked):
    from accelerate import Accelerator, hooks
    from accelerate.state import AcceleratorState

    model, ids = tiny.network("llama"), torch.arange(10)[None]
    exact = model(ids).logits
    if is_hooked:  # as by device_map
        hooks.add_hook_to_module(model, hooks.ModelHook())
    AcceleratorState._reset_state(True)
    try:
        for _ in range(trainers):
            Accelerator(cpu=True, mixed_precision="bf16").prepare_model(model)
    finally:
        AcceleratorState._reset_state(True)
    forward = model.forward
    assert not torch.allclose(model(ids).logits, exact, atol=1e-4)
    with inference(model, ""):
        torch.testing.assert_close(model(ids).logits, exact)
    assert model.forward is forward
