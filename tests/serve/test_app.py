import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import openai
import pytest

from tests.scripted import ScriptedBackend
from wenheng import Reasoner
from wenheng.models.errors import RequestError
from wenheng.serve.app import MOST_BYTES, make_app
from wenheng.serve.listening import listen, server_for, url_of

pytestmark = pytest.mark.compiled
ASKED = [{"role": "user", "content": "What is twice 3?"}]
CORRECTED = "We start from 3.\nDoubling gives 6.\nThe answer is 6."


def correcting(request):
    if request.prefix.text:
        return "Doubling gives 6.\nThe answer is 6."
    return "We start from 3.\n~Doubling gives 7.\nThe answer is 7."


@contextmanager
def serving(backend=None, **options):
    app = make_app(
        Reasoner(backend or ScriptedBackend(correcting), max_tokens=99), "leco", **options
    )
    with listen("127.0.0.1", 0) as listener:
        server, url = server_for(app), url_of(listener)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with openai.OpenAI(base_url=url, api_key="key", max_retries=0, timeout=30) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def ask(client, **options):
    return client.chat.completions.create(**{"model": "any", "messages": ASKED} | options)


def send(client, body, headers=()):
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=30)
    connection.request("POST", "/v1/chat/completions", body, dict(headers))
    return connection


@pytest.fixture(scope="module")
def client():
    with serving() as client:
        yield client


def test_the_official_client_gets_the_corrected_answer_and_the_whole_cost(client):
    reply = ask(client)
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == (CORRECTED, "stop")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (30, 13 + 8 + 8)
    assert reply.usage.prompt_tokens_details.cached_tokens == 12
    assert reply.wenheng == {"method": "leco", "answer": "6", "rounds": 3}


def test_a_stream_holds_the_same(client):
    *chunks, last = ask(client, stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == CORRECTED
    assert (chunks[-1].choices[0].finish_reason, last.usage.total_tokens) == ("stop", 59)


def test_a_method_is_chosen_by_the_models_name(client):
    assert "scripted:cot" in [model.id for model in client.models.list()]
    assert ask(client, model="scripted:cot").wenheng["answer"] == "7"


def test_the_clients_turns_and_limits_reach_the_model():
    backend = ScriptedBackend(lambda request: "So far…")
    parts = [{"type": "text", "text": "Be brief."}]
    with serving(backend) as client:
        messages = [{"role": "developer", "content": parts}, *ASKED]
        reply = ask(client, model="x:cot", messages=messages, max_tokens=5, stop="Q:", seed=-1)
        ask(client, model="x:cot", max_completion_tokens=10**9, temperature=0)
    first, second = backend.requests
    assert (first.messages[0], first.stop) == (("system", "Be brief."), ("Q:",))
    assert (first.max_tokens, second.max_tokens, reply.choices[0].finish_reason) == (
        5,
        99,
        "length",
    )


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "fault",
    [
        {"n": 2},
        {"messages": []},
        {"messages": "Hi"},
        {"messages": [{"role": "user", "content": [{"type": "image_url"}]}]},
        {"tools": [{"type": "function"}]},
        {"max_tokens": 0},
        {"temperature": 9},
        {"extra_body": {"method": "best"}},
    ],
)
def test_what_cannot_be_honoured_is_refused(client, fault, stream):
    with pytest.raises(openai.BadRequestError):
        ask(client, stream=stream, **fault)


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"{", {}, 400),
        ([b" " * MOST_BYTES, b"{}"], {}, 413),
        (b"{}", {"Host": "elsewhere.example"}, 403),
        (b"{}", {"Origin": "null"}, 403),
    ],
    ids=["broken", "large", "rebound", "from a page"],
)
def test_a_request_is_checked_before_any_work(client, body, headers, status):
    reply = send(client, body, headers).getresponse()
    assert (reply.status, list(json.load(reply))) == (status, ["error"])


def test_a_key_guards_every_route():
    with serving(key="right") as client:
        for call in (client.models.list, lambda: ask(client)):
            with pytest.raises(openai.AuthenticationError):
                call()
        assert ask(client.with_options(api_key="right")).wenheng["answer"] == "6"


def test_another_address_needs_a_key(cli, monkeypatch):
    monkeypatch.delenv("WENHENG_SERVE_KEY", raising=False)
    result = cli("serve", "--model", "none", "--host", "0.0.0.0")
    assert (result.exit_code, "WENHENG_SERVE_KEY" in result.stderr) == (1, True)


class Stalling(ScriptedBackend):
    def __init__(self):
        super().__init__(correcting)
        self.started, self.stopped = threading.Event(), threading.Event()

    def generate(self, requests, cancelled):
        self.started.set()
        if cancelled.wait(30):
            self.stopped.set()
        raise RequestError("Cancelled.")


@pytest.mark.parametrize("stream", [False, True])
def test_a_busy_server_says_so_and_stops_work_for_a_client_that_left(stream):
    backend = Stalling()
    with serving(backend, most_requests=1) as client:
        connection = send(client, json.dumps({"messages": ASKED, "stream": stream}))
        assert backend.started.wait(30)
        with pytest.raises(openai.RateLimitError):
            ask(client)
        connection.close()
        assert backend.stopped.wait(20)


@pytest.mark.parametrize("stream", [False, True])
def test_a_failure_of_the_model_reaches_the_client(stream):
    def fail(request):
        raise RequestError("The model fell over.")

    with serving(ScriptedBackend(fail)) as client, pytest.raises(openai.APIError, match="fell"):
        list(ask(client, stream=stream))


def test_many_clients_at_once(client):
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(ask, [client] * 32))
    assert {reply.usage.total_tokens for reply in replies} == {59}
