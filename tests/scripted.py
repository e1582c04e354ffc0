"""A scripted model, in this process or behind a small OpenAI-compatible server on loopback."""

import json
import math
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate

from wenheng.models.generation import Generation, Tokens, Trace

SURE, UNSURE = 0.95, 0.3
CUT_OFF = "…"


def tokens_of(script):
    """A token a word. The words after a ~ are unsure, to the end of their line."""
    tokens, probability = [], SURE
    for word in re.findall(r"~|\n| ?[^\s~]+| ", script.removesuffix(CUT_OFF)):
        probability = {"~": UNSURE, "\n": SURE}.get(word, probability)
        tokens += [] if word == "~" else [(word, probability)]
    return tokens


class ScriptedBackend:
    """`script` is a list of replies in turn, or a function of the request."""

    name = "scripted"
    concurrency = 1

    def __init__(self, script, continues=True):
        self.facts = {"model": self.name}
        self.continues = continues
        self.requests = []
        replies = None if callable(script) else iter(script)
        self.script = script if callable(script) else lambda request: next(replies)

    def generate(self, requests, cancelled):
        return list(map(self._reply, requests))

    def _reply(self, request):
        self.requests.append(request)
        script = self.script(request)
        tokens = tokens_of(script)
        words = [word for word, _ in tokens]
        starts = tuple(accumulate(map(len, words), initial=0))[:-1]
        trace = Trace("".join(words), starts, tuple(p for _, p in tokens))
        return Generation(trace, not script.endswith(CUT_OFF), Tokens(10, 4, len(words)))


def completion(script, logprob=math.log):
    tokens = tokens_of(script)
    entries = [{"token": w, "logprob": logprob(p)} for w, p in tokens if logprob]
    choice = {
        "message": {"role": "assistant", "content": "".join(word for word, _ in tokens)},
        "finish_reason": "length" if script.endswith(CUT_OFF) else "stop",
        "logprobs": {"content": entries} if logprob else None,
    }
    return {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": len(tokens)}}


@contextmanager
def mock_server(reply, owner="someone"):
    """reply(body) gives a script, a completion, or (status, JSON, headers)."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def send(self, status, value, headers=()):
            data = json.dumps(value).encode()
            self.send_response(status)
            for header in {"content-type": "application/json", **dict(headers)}.items():
                self.send_header(*header)
            self.send_header("content-length", len(data))
            self.end_headers()
            self.wfile.write(data)

        def do_GET(self):
            server.headers.append(self.headers)
            server.loading -= 1
            status = 503 if server.loading >= 0 else 200
            self.send(status, {"data": [{"id": "mock", "owned_by": owner}]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.headers.append(self.headers)
            server.bodies.append(body)
            given = reply(body)
            given = completion(given) if isinstance(given, str) else given
            self.send(*given if isinstance(given, tuple) else (200, given))

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

        def handle_error(self, request, address):
            pass  # a client that timed out

    with Server(("127.0.0.1", 0), Handler) as server:
        server.headers, server.bodies, server.loading = [], [], 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
