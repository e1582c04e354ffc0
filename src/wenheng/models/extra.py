"""What can be known and checked before torch is imported."""

from wenheng.core.extras import require

DTYPES = ("float32", "bfloat16", "float16")


def require_models(purpose: str) -> None:
    for module in ("torch", "transformers"):
        require(module, "models", purpose)
