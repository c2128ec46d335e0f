"""Whatever a server sends without end, the call ends."""

import itertools
import json
import time

import pytest

from repotell import Job
from repotell.errors import ModelError
from repotell.models.chat import ChatRequest, Message
from repotell.models.embedding_ollama import OllamaEmbedder
from repotell.models.ollama_chat import OllamaChat
from repotell.models.ollama_server import OllamaServer
from support.servers import serving

pytestmark = pytest.mark.timeout(60)
SERVER = OllamaServer(silence=0.5)
REQUEST = ChatRequest((Message("user", "Hello"),), 2048, 50, 0)
CALLS = {
    "chat": lambda: "".join(OllamaChat("mistral", SERVER).stream(REQUEST, Job())),
    "pull": lambda: SERVER.pull("mistral", Job()),
    "embed": lambda: OllamaEmbedder("mistral", SERVER).embed(["text"], Job()),
}


def line(**fields):
    return json.dumps(fields).encode() + b"\n"


def slowly(blocks):
    for block in blocks:
        time.sleep(0.02)
        yield block


ENDLESS = {
    "words": lambda: itertools.repeat(line(message={"content": "and "})),
    "thinking": lambda: itertools.repeat(line(message={"content": "", "thinking": "hm"})),
    "stuck": lambda: itertools.repeat(line(status="pulling", completed=5, total=10)),
    "past the total": lambda: (line(status="pulling", completed=n, total=10) for n in itertools.count()),
    "new stages": lambda: (line(status=f"pulling {n}") for n in itertools.count()),
    "one line": lambda: itertools.repeat(b"x" * 100_000),
    "a trickle": lambda: slowly(itertools.repeat(b"x")),
    "blank lines": lambda: slowly(itertools.repeat(b"\n")),
}


@pytest.fixture
def call(monkeypatch):
    def run(name, blocks, status=200):
        def answer(request):
            if request.path == "/api/tags":
                return 200, {}, [line(models=[{"name": "mistral"}])]
            return status, {}, blocks

        with serving(answer) as address:
            monkeypatch.setenv("OLLAMA_HOST", address)
            return CALLS[name]()

    return run


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("stream", ENDLESS)
def test_it_is_cut_off(call, name, stream):
    with pytest.raises(ModelError):
        call(name, ENDLESS[stream]())


@pytest.mark.parametrize("name", CALLS)
def test_so_is_an_endless_refusal(call, name):
    with pytest.raises(ModelError):
        call(name, slowly(ENDLESS["words"]()), status=500)


def test_nothing_is_read_after_the_end(call):
    whole = [line(message={"content": "Hi"}), line(done=True, done_reason="stop")]
    assert call("chat", itertools.chain(whole, ENDLESS["words"]())) == "Hi"


def test_a_slow_reply_may_take_longer_than_the_timeout(call):
    halves = [line(message={"content": "a"}).strip(), b"\n"] * 25
    assert call("chat", slowly([*halves, line(done=True, done_reason="stop")])) == "a" * 25
    call("pull", slowly(line(status="pulling", completed=n, total=50) for n in range(50)))
