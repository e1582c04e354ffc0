"""An OpenAI client that carries no credential but the one meant for its server."""

import os
from typing import Any
from urllib.parse import urlsplit

import openai

from wenheng.core.addresses import is_loopback
from wenheng.core.errors import OptionError

OPENAI_URL = "https://api.openai.com/v1"
RETRIES = 5
_PLAIN_HEADERS = {
    "accept",
    "accept-encoding",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}


def origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        is_plain = not (parts.username or parts.password or parts.query or parts.fragment)
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            return parts.scheme, parts.hostname, port
    except (ValueError, KeyError):
        pass
    # The address is not repeated here, because it may hold a password.
    raise OptionError(
        "The base URL must look like http://127.0.0.1:8080/v1, with no password or query. "
        "Put a key in an environment variable, and name that with --api-key-env."
    )


def is_home_of_openai_variables(url: str) -> bool:
    """OPENAI_API_KEY and its kin are for the server in OPENAI_BASE_URL, or else OpenAI's."""
    try:
        return origin(url) == origin(os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
    except OptionError:
        return False


def find_key(url: str, variable: str | None) -> str:
    if variable is None:
        is_home = is_home_of_openai_variables(url)
        key = os.environ.get("OPENAI_API_KEY", "").strip() if is_home else ""
    elif not (key := os.environ.get(variable, "").strip()):
        # Not named here, in case the key itself was given in its place.
        raise OptionError("--api-key-env must name an environment variable that holds the key.")
    if not (key.isascii() and key.isprintable()):
        raise OptionError("The API key has characters that an HTTP header cannot carry.")
    return key


def connect(url: str, key: str, timeout: float) -> openai.OpenAI:
    def keep_plain_headers(request: Any) -> None:
        """The package adds an organisation, a project and more headers from the environment."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    http_client = openai.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=not is_loopback(origin(url)[1]),  # a proxy has no business with this machine
        event_hooks={"request": [] if is_home_of_openai_variables(url) else [keep_plain_headers]},
    )
    return openai.OpenAI(
        base_url=url,
        api_key=key or "none",
        timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
        max_retries=RETRIES,
        http_client=http_client,
    )
