"""Models that think, repeat, overflow or are missing. The servers are scripted after Ollama's source."""

import json
import sys
from types import SimpleNamespace

import pytest

from repotell import Job, Settings
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.errors import ModelError, Overflow, Overthinking, Repetition, ReplyCut
from repotell.models import llamacpp, llamacpp_worker
from repotell.models.chat import ChatRequest, Message
from repotell.models.ollama_chat import OllamaChat
from repotell.models.ollama_server import OllamaServer
from support.scripted import ScriptedModel

REQUEST = ChatRequest((Message("user", "Hello"),), 8192, 10, 0)
STOP, LENGTH = ({"done": True, "done_reason": reason} for reason in ("stop", "length"))


def said(*words, field="content"):
    return [{"message": {field: word}} for word in words]


def thinker(server, *, heeds, family="qwen3", thoughts=200, words=("Hi", ".")):
    """Reasoning spends `num_predict`, and is set apart only if thinking was asked for, or the family always does."""

    def chat(body):
        think = body["think"]
        field = "thinking" if think or family == "gptoss" else "content"
        reasoning = [] if heeds and not think else said(*map(str, range(thoughts)), field=field)
        whole = [*reasoning, *said(*words)]
        sent = whole[: body["options"]["num_predict"]]
        end = STOP if sent == whole else LENGTH
        if body["stream"]:
            return [*sent, end]
        return [end | {"message": {"content": "".join(part["message"].get("content", "") for part in sent)}}]

    server.shown = {"capabilities": ["completion", "thinking"], "details": {"family": family}}
    server.chat = chat
    model = OllamaChat("mistral", OllamaServer())
    model.card(Job())
    return model


@pytest.mark.parametrize(
    ("heeds", "family", "asked"),
    [(True, "qwen3", [False] * 3), (False, "qwen3", [False, True, True]), (False, "gptoss", ["low"] * 2)],
)
def test_reasoning_is_neither_shown_nor_paid_for(scripted_ollama, heeds, family, asked):
    model = thinker(scripted_ollama, heeds=heeds, family=family)
    assert ["".join(model.stream(REQUEST, Job())) for _ in range(2)] == ["Hi."] * 2
    assert [chat["think"] for chat in scripted_ollama.chats] == asked


def test_the_reply_of_a_thinker_keeps_its_own_budget(scripted_ollama):
    with pytest.raises(ReplyCut):
        list(thinker(scripted_ollama, heeds=False, words="abcdefghijklmnop").stream(REQUEST, Job()))
    with pytest.raises(Overthinking):
        list(thinker(scripted_ollama, heeds=False, thoughts=5000).stream(REQUEST, Job()))


@pytest.mark.parametrize(
    ("replies", "error"),
    [
        (said(*[" the"] * 31), Repetition),
        ([{"error": "the input length exceeds the context length"}], Overflow),
        ([*said("a"), LENGTH | {"prompt_eval_count": 8191, "eval_count": 1}], Overflow),
    ],
)
def test_a_lost_reply_is_called_what_it_is(scripted_ollama, replies, error):
    scripted_ollama.chat = lambda _: replies
    with pytest.raises(error):
        list(OllamaChat("mistral", OllamaServer()).stream(REQUEST, Job()))


@pytest.mark.parametrize("error", [Repetition(), Overflow()])
def test_a_lost_reply_costs_one_passage(error):
    job, facts = Job(), [Evidence("Added: themes for the editor")]
    writer = Writer(ScriptedModel(error, "This release adds themes for the editor."), Settings(), job, None)
    first, second = (writer.word("notes-summary", facts, on_page=()).text for _ in range(2))
    assert not first and "themes" in second and job.warnings == [f"One passage was left out. {error}"]


def test_only_a_local_chat_model_is_offered_and_nothing_is_switched(repo, cli, scripted_ollama):
    scripted_ollama.entries = [
        {"name": "far:latest", "remote_host": "https://cloud.invalid"},
        {"name": "minilm:latest", "capabilities": ["embedding"]},
        {"name": "llama3.2:latest"},
    ]
    repo.commit("Add themes")
    (check,) = (c for c in cli.json("doctor", "--model", "mistral")["checks"] if c["name"] == "Writing model")
    (warning,) = cli.json("notes", "--model", "mistral")["warnings"]
    assert "repotell config model llama3.2`" in check["remedy"] and check["remedy"] in warning
    assert not scripted_ollama.chats and Settings.load().model == "mistral"
    del scripted_ollama.entries[-1]
    with pytest.raises(ModelError, match=r"named mistral\. Run: ollama pull mistral"):
        OllamaChat("mistral", OllamaServer()).card(Job())


def test_an_embedding_model_cannot_be_chosen_to_write(scripted_ollama):
    scripted_ollama.shown = {"capabilities": ["embedding"]}
    with pytest.raises(ModelError, match="not a model that writes"):
        OllamaChat("mistral", OllamaServer()).card(Job())


def test_json_from_a_gguf_may_hold_raw_line_ends(monkeypatch, tmp_path):
    model = llamacpp.LlamaCppChat(tmp_path / "a.gguf", 1)
    end = {"reason": "stop", "prompt_tokens": 1, "written_tokens": 2}
    replies = [{"text": '{"a":\n"x'}, {"text": '\n\ty"}'}, end]
    monkeypatch.setattr(model, "_ask", lambda *_: (reply for reply in replies))
    reply = "".join(model.stream(ChatRequest((), 2048, 9, 0, {"type": "object"}), Job()))
    assert json.loads(reply) == {"a": "x\n\ty"}


@pytest.mark.parametrize(("has_gpu", "fits", "tried"), [(True, True, [-1]), (True, False, [-1, 0]), (False, True, [0])])
def test_a_gguf_goes_to_the_gpu_if_there_is_one_and_it_fits(monkeypatch, has_gpu, fits, tried):
    layers = []

    def load(_, n_gpu_layers, **__):
        layers.append(n_gpu_layers)
        if n_gpu_layers and not fits:
            raise ValueError("Failed to load model from file")
        return SimpleNamespace(metadata={})

    library = SimpleNamespace(Llama=load, llama_supports_gpu_offload=lambda: has_gpu)
    monkeypatch.setitem(sys.modules, "llama_cpp", library)
    llamacpp_worker._model.__wrapped__("a.gguf", 2048)
    assert layers == tried


def test_a_template_that_opens_a_thought_has_it_closed():
    assert llamacpp_worker.past_the_reasoning("assistant\n<think>\n") == "assistant\n<think>\n\n</think>\n\n"
    assert llamacpp_worker.past_the_reasoning("assistant\n") == "assistant\n"
