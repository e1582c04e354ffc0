"""Load a model and its tokeniser from a hub name or a folder, or take them ready made."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers

from wenheng.core.errors import OptionError, WenhengError
from wenheng.core.surrogates import replace_surrogates
from wenheng.models.devices import explaining_memory
from wenheng.models.errors import ModelError

# A tokeniser with no limit reports 1e30.
_NO_LIMIT = 10**9
_SPAN = re.compile(r"window(_size)?$|attention_chunk|index_topk")
_LOAD_ADVICE = "The model does not fit: try dtype bfloat16, another device or a smaller model."


@dataclass(frozen=True)
class Model:
    network: Any
    tokenizer: Any
    name: str
    revision: str = ""

    @property
    def dtype(self) -> str:
        return str(self.network.dtype).removeprefix("torch.")

    @property
    def provenance(self) -> str:
        return f"revision={self.revision}" if self.revision else ""

    @property
    def positions(self) -> int | None:
        """How many tokens the network takes at once, if it has a limit."""
        for name, module in self.network.named_modules():
            # RoBERTa and its kin number their positions from after the padding index.
            if name.endswith("position_embeddings") and getattr(module, "padding_idx", None):
                return int(module.weight.shape[0] - module.padding_idx - 1)
        config = self.network.config.get_text_config()
        for key in ("max_position_embeddings", "max_seq_len", "seq_length"):
            if isinstance(limit := getattr(config, key, None), int) and limit > 0:
                return limit
        return None

    @property
    def position_switch(self) -> int | None:
        """The length past which LongRoPE encodes every position of a batch differently."""
        rope = getattr(self.network.config.get_text_config(), "rope_parameters", None) or {}
        is_long = rope.get("rope_type") == "longrope"
        return rope.get("original_max_position_embeddings") if is_long else None

    @property
    def spans(self) -> list[int]:
        """The lengths at which attention changes: local windows, chunks and the whole context."""
        settings = self.network.config.get_text_config().to_dict()
        local = [
            value
            for key, value in settings.items()
            if _SPAN.search(key) and type(value) is int and value > 0
        ]
        return [*local, *filter(None, [self.positions, self.position_switch])]

    @property
    def tokenizer_limit(self) -> int | None:
        limit = self.tokenizer.model_max_length
        return int(limit) if limit and limit < _NO_LIMIT else None

    def encode(self, texts: list[str]) -> list[list[int]]:
        """Token ids, whole and with nothing added."""
        if not texts:
            return []
        texts = list(map(replace_surrogates, texts))
        encoded: list[list[int]] = self.tokenizer(
            texts, add_special_tokens=False, return_attention_mask=False, verbose=False
        )["input_ids"]
        known = getattr(self.network.config.get_text_config(), "vocab_size", None)
        highest = max(max(ids, default=0) for ids in encoded)
        if known and highest >= known:
            raise ModelError(
                f"The tokeniser gives the id {highest:,}, but {self.name} knows only {known:,} "
                "tokens. Use the tokeniser that the model was trained with."
            )
        return encoded

    def frame(self) -> tuple[list[int], list[int]]:
        """The special tokens that the tokeniser puts before and after a text."""
        marked = self.tokenizer("a", return_special_tokens_mask=True)
        ids, is_special = marked["input_ids"], marked["special_tokens_mask"]
        return ids[: is_special.index(0)], ids[len(ids) - is_special[::-1].index(0) :]


def _explain(name: str, error: Exception) -> str:
    said = " ".join(str(error).split())
    if "trust_remote_code" in said:
        return (
            "it comes with code of its own, which would run on this machine. "
            "If you trust that code, turn on trust_remote_code."
        )
    if "weights_only" in said or "Weights only" in said:
        return "its weights are a pickle that is damaged or would run code. Use safetensors."
    if "gated" in said:
        return "access is restricted. Accept its terms on its hub page, then run: hf auth login"
    if Path(name).is_dir() or _revision(name):
        return f"{said[:300].rstrip('.')}. Check that its files are complete."
    return (
        "there is no such folder, and the hub did not supply it. Check the name, the connection "
        "and, for a private model, `hf auth login`; or name a folder made by save_pretrained()."
    )


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Keep Transformers' load reports off the screen, and turn its many exceptions into one."""
    logging: Any = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity(logging.CRITICAL)
    hook = logging.set_tqdm_hook(lambda bar, args, more: bar(*args, **more | {"disable": True}))
    try:
        with explaining_memory(_LOAD_ADVICE):
            yield
    except WenhengError:
        raise
    except Exception as error:
        raise ModelError(f"Cannot load the model {name}: {_explain(name, error)}") from error
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)


def _revision(name: str) -> str:
    """The hub commit of a model that has been downloaded."""
    if Path(name).exists():
        return ""
    try:
        cached = huggingface_hub.try_to_load_from_cache(name, "config.json")
    except ValueError:  # not a possible hub name
        return ""
    return Path(cached).parent.name[:8] if isinstance(cached, str) else ""


def load_config(name: str, trust_remote_code: bool) -> Any:
    path = Path(name).expanduser()
    if path.is_file() or (path.is_dir() and not (path / "config.json").is_file()):
        raise ModelError(
            f"Cannot load the model {name}: it is not a folder with a config.json. "
            "Name a folder made by save_pretrained(), or a model on the hub."
        )
    with _loading(name):
        return transformers.AutoConfig.from_pretrained(
            os.path.expanduser(name), trust_remote_code=trust_remote_code
        )


def load_tokenizer(source: Any, trust_remote_code: bool) -> Any:
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, transformers.PreTrainedTokenizerBase):
            raise OptionError("tokenizer must be a name, a folder or a Transformers tokeniser.")
        return source
    with _loading(str(source)):
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            os.path.expanduser(source), trust_remote_code=trust_remote_code
        )
    # Without its files, Transformers builds a tokeniser that knows next to nothing.
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise ModelError(
            f"{source} has no tokeniser. Save one there with the tokeniser's save_pretrained()."
        )
    return tokenizer


def load_model(
    name: str,
    auto_class: Any,
    *,
    device: torch.device,
    dtype: str,
    trust_remote_code: bool,
    tokenizer: Any = None,
    trim: Callable[[Any], Any] | None = None,
) -> Model:
    """`trim` returns the part of the network that is needed; only that goes to the device."""
    with _loading(name):
        network, report = auto_class.from_pretrained(
            os.path.expanduser(name),
            dtype=getattr(torch, dtype),
            trust_remote_code=trust_remote_code,
            weights_only=True,
            output_loading_info=True,
        )
        # Transformers fills in missing weights at random, and every score would be noise.
        missing = {
            id(weight): key
            for key, weight in network.named_parameters()
            if key in report["missing_keys"]
        }
        network = trim(network) if trim else network
        if lacking := [missing[id(w)] for w in network.parameters() if id(w) in missing]:
            raise ModelError(
                f"Cannot use {name} as a {type(network).__name__}: it has no weights for "
                f"{lacking[0]}. Name a checkpoint that was trained as such a model."
            )
        network = network.to(device)
    tokenizer = load_tokenizer(name if tokenizer is None else tokenizer, trust_remote_code)
    return Model(network, tokenizer, name, _revision(name))


def adopt_model(network: Any, tokenizer: Any, trust_remote_code: bool) -> Model:
    """A model that the caller has loaded. It stays on its device, in its precision."""
    if isinstance(network, torch.nn.DataParallel | torch.nn.parallel.DistributedDataParallel):
        network = network.module
    network = getattr(network, "_orig_mod", network)  # torch.compile would recompile every shape
    if not (isinstance(network, torch.nn.Module) and hasattr(network, "config")):
        raise OptionError("model must be a name, a folder or a Transformers model.")
    name = getattr(network.config, "name_or_path", "")
    if tokenizer is None and not name:
        raise OptionError("This model was not loaded from a name or folder: pass its tokenizer.")
    tokenizer = load_tokenizer(name if tokenizer is None else tokenizer, trust_remote_code)
    return Model(network, tokenizer, name or type(network).__name__)
