"""How to ask a thinking model, so that its reasoning stays out of the reply and its budget."""

import re
from collections.abc import Mapping
from typing import Any

from repotell.job import Job
from repotell.models.ollama_server import OllamaServer

Think = bool | str

_LEVELLED_FAMILIES = ("gptoss", "gpt-oss")
_PROBE_TOKENS = 24
_EMPTY_THOUGHT = re.compile(r"\s*<think>\s*</think>")
_THOUGHT_TAG = re.compile(r"(?i)[<\[]/?think")


def least_thinking(server: OllamaServer, name: str, shown: Mapping[str, Any], window: int, job: Job) -> Think:
    """False if the model can do without. Otherwise it is asked to think, since only then is its reasoning set apart.

    Nothing that the server says of a model tells whether it heeds `think: false`, so one short request tries it.
    """
    if "thinking" not in (shown.get("capabilities") or ()):
        return False
    if (shown.get("details") or {}).get("family") in _LEVELLED_FAMILIES:
        return "low"
    body = {
        "model": name,
        "messages": [{"role": "user", "content": "Reply with the one word OK."}],
        "options": {"num_ctx": window, "num_predict": _PROBE_TOKENS, "temperature": 0},
        "stream": False,
        "think": False,
    }
    reply = server.call("/api/chat", body, job)
    message = reply.get("message") or {}
    has_tags = _THOUGHT_TAG.search(_EMPTY_THOUGHT.sub("", message.get("content") or ""))
    return bool(has_tags or (message.get("thinking") or "").strip() or reply.get("done_reason") == "length")
