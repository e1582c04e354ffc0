import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scripted import completion, mock_server
from wenheng.core.errors import OptionError
from wenheng.models.errors import ModelError, NoProbabilitiesError, RefusedError, RequestError
from wenheng.models.generation import Message, Request, Tokens, Trace
from wenheng.models.server import client
from wenheng.models.server.backend import ServerBackend
from wenheng.models.server.replies import align, read_reply

pytestmark = pytest.mark.compiled
KEY = "sk-not-a-real-key"


def ask(backend, count=1, **options):
    requests = [Request((Message("user", "Hi"),), 9, seed=i, **options) for i in range(count)]
    return backend.generate(requests, Event())[0]


def reply(message, entries, prefix="", **usage):
    entries = [{"token": e, "logprob": -1} if isinstance(e, str) else e for e in entries]
    choice = {"message": message, "finish_reason": "stop", "logprobs": {"content": entries}}
    whole = {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 5, **usage}}
    return read_reply(json.dumps(whole).encode(), prefix)


@pytest.mark.parametrize("content", ["Tom has", "Step 1.\nTom has", "Step 1.Tom has"])
def test_a_repeated_prefix_and_the_end_token_are_left_out(content):
    trace = reply({"content": content}, ["Tom", " has", "<|im_end|>"], "Step 1.\n").trace
    assert (trace.text, trace.starts) == ("Tom has", (0, 3))


def test_a_model_that_writes_the_prefix_again_keeps_its_words():
    assert reply({"content": "So so"}, ["So", " so"], "So").trace.text == "So so"
    assert reply({"content": "SoSo so"}, ["So", " so"], "So").trace.text == "So so"


def test_split_characters_are_placed_by_their_bytes():
    entries = [{"token": "?", "bytes": [octet], "logprob": -1} for octet in "天气a".encode()]
    assert reply({"content": "天气a"}, entries).trace.starts == (0, 0, 0, 1, 1, 1, 2)


def test_tokens_that_lost_their_text_share_the_gap():
    pieces = ["共", *"\ufffd" * 6, "3", "\ufffd", "", "\n", "好"]
    assert align("共有苹果3个\n好", pieces) == [0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7]


@given(
    st.lists(st.text("ab \n天", min_size=1, max_size=3)),
    st.lists(st.text("ab \n\ufffd", max_size=3)),
)
def test_starts_are_in_order_and_exact_when_the_tokens_are(pieces, others):
    text = "".join(pieces)
    assert align(text, pieces) == [len("".join(pieces[:i])) for i in range(len(pieces))]
    starts = align(text, others)
    assert len(starts) == len(others)
    assert [0, *starts, len(text)] == sorted([0, *starts, len(text)])


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_that_the_server_set_apart_is_put_back(field):
    tokens = ["<think>", "\n", "Add", "\n", "</think>", "\n\n", "4"]
    trace = reply({"content": "4", field: "Add"}, tokens).trace
    assert (trace.text, len(trace.starts)) == ("".join(tokens), 7)
    rest = reply({"content": "4", field: " more"}, [" more", *tokens[3:]], "<think>\nAdd").trace
    assert rest.text == " more\n</think>\n\n4"
    echo = reply({"content": "4", field: "Add more"}, [" more", *tokens[3:]], "<think>\nAdd").trace
    assert echo.text == rest.text


@pytest.mark.parametrize(
    "usage", [{"prompt_tokens_details": {"cached_tokens": 3}}, {"prompt_cache_hit_tokens": 3}]
)
def test_tokens_are_counted_from_usage(usage):
    assert reply({"content": "a"}, ["a"], **usage).tokens == Tokens(7, 3, 5)


@pytest.mark.parametrize("body", [b"<html>", b"{}", b'{"choices": []}', b"\xff"])
def test_a_reply_that_is_no_completion_fails_its_request(body):
    with pytest.raises(RequestError, match="not a chat completion"):
        read_reply(body, "")


@pytest.mark.parametrize("owner", ["llamacpp", "vllm", "sglang"])
def test_known_servers_continue_a_prefix(owner):
    with mock_server(lambda body: " b", owner) as server:
        backend = ServerBackend("mock", server.url)
        ask(backend, prefix=Trace("a"))
    (body,) = server.bodies
    assert backend.continues
    assert body["messages"][-1] == {"role": "assistant", "content": "a"}
    assert (body["continue_final_message"], body["add_generation_prompt"]) == (True, False)
    assert (body["top_k"], body["top_p"], body["min_p"]) == (-1, 1, 0)


def test_an_unknown_server_gets_only_openais_fields():
    with mock_server(lambda body: "a") as server:
        backend = ServerBackend("mock", server.url)
        ask(backend)
    assert not backend.continues
    assert set(server.bodies[0]) == {"model", "messages", "temperature", "seed", "max_tokens"}


@pytest.mark.parametrize(
    "given",
    [
        completion("a b", None),
        completion("a ~b", lambda p: 0.0 if p > 0.5 else -9999),
        (400, {"error": {"message": "logprobs is not supported"}}),
    ],
)
def test_missing_probabilities_are_an_error_where_they_are_needed(given):
    with mock_server(lambda body: given) as server, pytest.raises(NoProbabilitiesError):
        ask(ServerBackend("mock", server.url), needs_probabilities=True)


def test_tokens_of_the_content_alone_are_placed_in_the_content():
    trace = reply(
        {"content": "It is 4", "reasoning": "It is hard. " * 9}, ["It", " is", " 4"]
    ).trace
    assert trace.text[trace.starts[0] :] == "It is 4"
    assert trace.before(trace.starts[0]).text.endswith("</think>\n\n")


def test_an_error_that_comes_with_200_is_quoted():
    with mock_server(lambda body: {"error": {"message": "No credit"}}) as server:
        backend = ServerBackend("mock", server.url)
        with pytest.raises(RequestError, match="No credit"):
            ask(backend)


def test_a_model_that_takes_no_temperature_is_sent_none():
    refusal = (400, {"error": {"message": "Unsupported value: 'temperature' must be 1."}})
    with mock_server(lambda body: refusal if "temperature" in body else "a") as server:
        assert ask(ServerBackend("mock", server.url, concurrency=1), 2).trace.text == "a"
    assert len(server.bodies) == 3


def test_a_server_that_is_still_loading_is_waited_for():
    with mock_server(lambda body: "a", "llamacpp") as server:
        server.loading = 2
        assert ServerBackend("mock", server.url).continues


def test_a_retry_waits_as_long_as_it_is_told():
    times = []

    def busy_once(body):
        times.append(time.monotonic())
        return "a" if times[1:] else (429, {}, {"Retry-After": "1"})

    with mock_server(busy_once) as server:
        assert ask(ServerBackend("mock", server.url)).trace.text == "a"
    assert times[1] - times[0] >= 1


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)
    with mock_server(lambda body: time.sleep(2)) as server:
        backend = ServerBackend("mock", server.url, timeout=0.5)
        with pytest.raises(RequestError, match=r"within 0\.5 seconds"):
            ask(backend)


def test_a_server_that_is_down_is_named_at_once():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="Is the server running"):
            ServerBackend("mock", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")


def test_requests_go_side_by_side_up_to_the_limit():
    together, active, peaks = Barrier(3, timeout=20), [], []

    def wait_for_others(body):
        active.append(1)
        peaks.append(len(active))
        together.wait()
        active.pop()
        return "a"

    with mock_server(wait_for_others) as server, ThreadPoolExecutor(6) as pool:
        backend = ServerBackend("mock", server.url, concurrency=3)
        ask(backend, 6)
        list(pool.map(ask, [backend] * 6))
    assert (len(peaks), max(peaks)) == (12, 3)


@pytest.fixture
def openai_variables(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")


@pytest.mark.usefixtures("openai_variables")
def test_openais_variables_go_only_to_their_own_server(monkeypatch):
    with mock_server(lambda body: "a") as home, mock_server(lambda body: "a") as other:
        ask(ServerBackend("mock", other.url))
        monkeypatch.setenv("OPENAI_BASE_URL", home.url)
        ask(ServerBackend("mock", other.url))
        ask(ServerBackend("mock", home.url))
    assert len(other.headers) == 4
    assert not any(KEY in str(headers) for headers in other.headers)
    assert [headers["authorization"] for headers in home.headers] == [f"Bearer {KEY}"] * 2


@pytest.mark.usefixtures("openai_variables")
def test_a_named_key_is_sent_but_not_after_a_redirect(monkeypatch):
    monkeypatch.setenv("MINE", "my-key")
    with (
        mock_server(lambda body: "a") as other,
        mock_server(lambda body: (307, {}, {"location": f"{other.url}/chat/completions"})) as own,
        pytest.raises(ModelError, match="307"),
    ):
        ask(ServerBackend("mock", own.url, "MINE"))
    assert (own.headers[-1]["authorization"], other.headers) == ("Bearer my-key", [])


@pytest.mark.parametrize(("status", "kind"), [(400, RefusedError), (401, ModelError)])
def test_a_key_that_the_server_quotes_is_not_repeated(monkeypatch, status, kind):
    monkeypatch.setenv("MINE", KEY)
    error = (status, {"error": {"message": f"Bad {KEY}"}})
    with mock_server(lambda body: error) as server, pytest.raises(kind) as caught:
        ask(ServerBackend("mock", server.url, "MINE"))
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("url", ["localhost:1", "http://me:secret@localhost:1/v1", "ftp://x", ""])
def test_a_url_that_cannot_be_used_is_refused_without_being_repeated(url):
    with pytest.raises(OptionError, match="must look like") as caught:
        client.origin(url)
    assert "secret" not in str(caught.value)
