"""Where the server listens, and on what condition."""

import os
import socket
from typing import Any

import uvicorn

from wenheng.core.addresses import is_loopback
from wenheng.core.errors import OptionError

KEY_VARIABLE = "WENHENG_SERVE_KEY"
MOST_CONNECTIONS = 2048


def required_key(host: str) -> str | None:
    key = os.environ.get(KEY_VARIABLE, "").strip() or None
    if key is None and not is_loopback(host):
        raise OptionError(
            f"Other machines could reach {host or 'that address'}, so a key is needed. "
            f"Set {KEY_VARIABLE}, and give clients the same as their API key."
        )
    return key


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise OptionError(f"Cannot listen on {host}, port {port}: {reason}.") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/v1" if ":" in host else f"http://{host}:{port}/v1"


def server_for(app: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="error", limit_concurrency=MOST_CONNECTIONS, timeout_graceful_shutdown=5
    )
    return uvicorn.Server(config)
