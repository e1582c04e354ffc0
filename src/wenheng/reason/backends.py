"""Open the back end that a model's name and options ask for. Each imports only what it needs."""

from typing import Any

from wenheng.core.errors import OptionError
from wenheng.core.extras import require
from wenheng.models.extra import DTYPES, require_models
from wenheng.models.generation import Backend
from wenheng.score.options import check_range, choose

MOST_CONCURRENCY = 1024


def open_backend(
    model: Any,
    max_tokens: int,
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    timeout: float | None = None,
    concurrency: int | None = None,
    tokenizer: Any = None,
    device: str | None = None,
    dtype: str | None = None,
    trust_remote_code: bool = False,
) -> Backend:
    if concurrency is not None:
        check_range("concurrency", concurrency, 1, MOST_CONCURRENCY)
    if base_url is not None:
        if tokenizer is not None or device or dtype or trust_remote_code:
            raise OptionError(
                "tokenizer, device, dtype and trust-remote-code are for local models."
            )
        timeout = 600 if timeout is None else timeout
        check_range("timeout", timeout, 0.01, 86_400)
        require("openai", "reason", "Using a server")
        from wenheng.models.server.backend import ServerBackend

        return ServerBackend(str(model), base_url, api_key_env, concurrency, timeout)
    if api_key_env or timeout is not None:
        raise OptionError("api-key-env and timeout are for a server: give its --base-url too.")
    dtype = dtype and choose("dtype", dtype, DTYPES)
    require_models("A local model")
    from wenheng.models.local.backend import LocalBackend, open_causal_model

    opened = open_causal_model(model, tokenizer, device, dtype, trust_remote_code)
    return LocalBackend(opened, max_tokens, concurrency)
