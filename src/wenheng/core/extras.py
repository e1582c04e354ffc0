"""Import an optional dependency, or say how to install it."""

from importlib import import_module
from typing import Any

from wenheng.core.errors import MissingExtraError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which is not installed. "
            f'In the wenheng folder, run: pip install ".[{extra}]"'
        ) from error
