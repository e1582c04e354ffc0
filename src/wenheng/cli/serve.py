"""wenheng serve"""

from typing import Any

import click

from wenheng.cli.reasoner import METHOD_NAMES, open_reasoner, reasoner_options


@click.command()
@click.option("--method", default="auto", metavar="NAME", help=f"{METHOD_NAMES}.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Default: 127.0.0.1.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000."
)
@click.option(
    "--max-requests",
    type=click.IntRange(1, 1024),
    default=64,
    metavar="N",
    help="At once; more are told to try again. Default: 64.",
)
@reasoner_options
def serve(method: str, host: str, port: int, max_requests: int, **options: Any) -> None:
    """Serve reason's answers to OpenAI clients, at /v1/chat/completions.

    Clients must give the key in WENHENG_SERVE_KEY, if it is set. It must be set for any address
    but loopback.
    """
    from wenheng.core.extras import require
    from wenheng.reason.methods.registry import choose_methods

    for module in ("starlette", "uvicorn"):
        require(module, "reason", "The server")
    from wenheng.serve.app import make_app
    from wenheng.serve.listening import listen, required_key, server_for, url_of

    choose_methods([method])
    key = required_key(host)
    with listen(host, port) as listener:
        app = make_app(open_reasoner(options), method, key, max_requests)
        click.echo(f"Serving at {url_of(listener)}", err=True)
        server_for(app).run([listener])
