"""The child process that holds a GGUF model."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from repotell.child import Record, serve


@lru_cache(maxsize=1)
def _model(file: str, window: int | None) -> Any:
    """With no window, only the file's header is read."""
    from llama_cpp import Llama

    return Llama(file, n_ctx=window or 512, vocab_only=window is None, verbose=False)


def _alternating(messages: list[Record]) -> list[Record]:
    """Mistral's chat template refuses a system message, and two turns in a row from one side."""
    turns: list[Record] = []
    for message in messages:
        role = "assistant" if message["role"] == "assistant" else "user"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += f"\n\n{message['content']}"
        else:
            turns.append({"role": role, "content": message["content"]})
    return turns


def _answer(request: Record, send: Callable[[Record], None]) -> None:
    if not (chat := request.get("chat")):
        metadata = _model(request["file"], None).metadata
        send({"context_length": int(metadata[f"{metadata['general.architecture']}.context_length"])})
        return
    model = _model(request["file"], chat["window"])
    reason, written = None, 0
    for chunk in model.create_chat_completion(
        _alternating(chat["messages"]),
        max_tokens=chat["max_tokens"],
        temperature=chat["temperature"],
        # The `json_schema` form is ignored without a word.
        response_format=chat["schema"] and {"type": "json_object", "schema": chat["schema"]},
        stream=True,
    ):
        choice = chunk["choices"][0]
        reason = choice["finish_reason"]
        if text := choice["delta"].get("content"):
            written += 1
            send({"text": text})
    send({"reason": reason, "prompt_tokens": model.n_tokens - written, "written_tokens": written})


if __name__ == "__main__":
    serve(_answer)
