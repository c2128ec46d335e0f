"""What documents make a model read, and how long they take, beside another install of repotell.

`python benchmarks/prose_cost.py CLONES OTHER_REPOTELL --tokenizer tokenizer.json` counts the tokens of every case in
`prose_cases.toml`. No model runs: a stand-in for Ollama notes each prompt. `--time N --model NAME` instead writes
N documents of each kind with the real model, the two installs in turn.
"""

import argparse
import json
import os
import subprocess
import tempfile
import threading
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from harness import time_command
from prose import CASES, checked_out, requests_of
from tokenizers import Tokenizer

COMMANDS = {
    "notes": ["notes"],
    "overview": ["overview"],
    "handover": ["handover"],
    "answer": ["ask", "--mode=repository"],
}
Turns = list[dict[str, str]]


class StandIn(HTTPServer):
    """Replies with nothing, so that nothing is asked twice. A real retry repeats a prompt that is already read."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.prompts: list[Turns] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: StandIn

    def log_message(self, *_: Any) -> None:
        pass

    def _send(self, body: dict[str, Any]) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")

    def do_GET(self) -> None:
        self._send({"version": "0.24.0", "models": [{"name": "mistral:latest", "digest": "0" * 64}]})

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self._send({"model_info": {"general.architecture": "llama", "llama.context_length": 8192}})
        else:
            self.server.prompts.append(request["messages"])
            self._send({"message": {"content": ""}, "done": True, "done_reason": "stop"})


def tokens_read(prompts: Sequence[Turns], tokenizer: Any) -> Counter[str]:
    """`cold` spares only what a prompt shares with the one before it. `own` also spares all but each last turn."""
    read, before = Counter[str](calls=len(prompts)), list[int]()
    for turns in prompts:
        texts = [f"<|im_start|>{turn['role']}\n{turn['content']}<|im_end|>\n" for turn in turns]
        tokens, prefix = tokenizer.encode("".join(texts)).ids, tokenizer.encode("".join(texts[:-1])).ids
        shared = next((at for at, pair in enumerate(zip(tokens, before, strict=False)) if pair[0] != pair[1]), 0)
        read["cold"] += len(tokens) - shared
        read["own"] += len(tokens) - max(shared, len(prefix))
        before = tokens
    return read


def runs(options: argparse.Namespace) -> Iterator[tuple[str, str, list[str], Path, dict[str, str]]]:
    """The kind, the install, and the command with its folder and settings. Each install keeps its own indexes."""
    made = Counter[str]()
    for project in tomllib.loads(CASES.read_text("utf-8"))["project"]:
        with checked_out(options.clones, project) as root, tempfile.TemporaryDirectory() as homes:
            for kind, argument in requests_of(project, options.only):
                made[kind] += 1
                if options.time and made[kind] > options.time:
                    continue
                for side, program in (("ours", "repotell"), ("other", options.other)):
                    line = [program, *COMMANDS[kind], *filter(None, [argument])]
                    yield kind, side, line, root, {"REPOTELL_HOME": f"{homes}/{side}"}


def count(options: argparse.Namespace) -> None:
    tokenizer, server = Tokenizer.from_file(options.tokenizer).compile(), StandIn()
    totals = defaultdict[tuple[str, str], Counter[str]](Counter)
    for kind, side, line, root, settings in runs(options):
        server.prompts.clear()
        address = {"OLLAMA_HOST": f"127.0.0.1:{server.server_port}"}
        subprocess.run(line, cwd=root, env=os.environ | settings | address, capture_output=True, check=True)
        totals[kind, side].update(tokens_read(server.prompts, tokenizer))
    print("| Kind | Calls | Tokens, prefix aside | Tokens in all |\n|---|--:|--:|--:|")
    for kind in options.only:
        ours, other = totals[kind, "ours"], totals[kind, "other"]
        cells = (f"{ours[key]:,} of {other[key]:,} ({ours[key] / other[key]:.2f})" for key in ("calls", "own", "cold"))
        print("|", " | ".join([kind, *cells]), "|")


def time(options: argparse.Namespace) -> None:
    for kind, side, line, root, settings in runs(options):
        time_command([*line, "--no-model"], root, settings)  # fills the indexes
        timing = time_command([*line, "--model", options.model], root, settings)
        print(f"{kind:9} {side:6} {timing.seconds:6.1f} s  {root.name} {line[-1]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("other", help="The other install's `repotell` command")
    parser.add_argument("--tokenizer", help="The model's tokenizer.json")
    parser.add_argument("--time", type=int, default=0)
    parser.add_argument("--model", default="mistral")
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    options = parser.parse_args()
    if options.time:
        time(options)
    else:
        count(options)


if __name__ == "__main__":
    main()
