"""The child process that holds a GGUF model."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from repotell.child import Record, serve

_ALL_LAYERS = -1
_THINKS = re.compile(r"<think>|enable_thinking|<\|channel\|>")
_SKIPS = {"<think>": "\n\n</think>\n\n", "<|start|>assistant": "<|channel|>final<|message|>"}


@lru_cache(maxsize=1)
def _model(file: str, window: int | None) -> Any:
    """With no window, only the file's header is read."""
    from llama_cpp import Llama, llama_supports_gpu_offload

    if window is None:
        return Llama(file, vocab_only=True, verbose=False)
    model = None
    if llama_supports_gpu_offload():
        with suppress(ValueError):  # it does not fit the GPU's memory
            model = Llama(file, n_ctx=window, n_gpu_layers=_ALL_LAYERS, verbose=False)
    model = model or Llama(file, n_ctx=window, n_gpu_layers=0, verbose=False)
    if _THINKS.search(template := model.metadata.get("tokenizer.chat_template", "")):
        model.chat_handler = _handler_without_thinking(model, template)
    return model


def _handler_without_thinking(model: Any, template: str) -> Any:
    from llama_cpp.llama_chat_format import Jinja2ChatFormatter, chat_formatter_to_chat_completion_handler

    end, start = (
        model.detokenize([token], special=True).decode() if token >= 0 else ""
        for token in (model.token_eos(), model.token_bos())
    )
    formatter = Jinja2ChatFormatter(template, end, start, stop_token_ids=[model.token_eos()])

    def format_chat(**arguments: Any) -> Any:
        formatted = formatter(**arguments, enable_thinking=False, reasoning_effort="low")
        formatted.prompt = past_the_reasoning(formatted.prompt)
        return formatted

    return chat_formatter_to_chat_completion_handler(format_chat)


def past_the_reasoning(prompt: str) -> str:
    """Some templates always lead into reasoning. It is ended at once."""
    for opening, ending in _SKIPS.items():
        if prompt.rstrip().endswith(opening):
            return prompt.rstrip() + ending
    return prompt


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
    try:
        _chat(_model(request["file"], chat["window"]), chat, send)
    except ValueError as error:
        if "exceed context window" not in str(error):
            raise
        send({"reason": "overflow", "prompt_tokens": 0, "written_tokens": 0})


def _chat(model: Any, chat: Record, send: Callable[[Record], None]) -> None:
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
    if reason == "length" and model.n_tokens + 1 >= chat["window"]:
        reason = "overflow"
    send({"reason": reason, "prompt_tokens": model.n_tokens - written, "written_tokens": written})


if __name__ == "__main__":
    serve(_answer)
