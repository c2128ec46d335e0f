"""A model that gives set replies or faults, in the process or behind Ollama's protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from repotell.job import Job
from repotell.models.chat import ModelCard


class ScriptedModel:
    """Replies in turn, and repeats the last. A reply is text, JSON data, an exception, or a function of the request."""

    def __init__(self, *replies, context_length=8192):
        self.replies = list(replies)
        self.context_length = context_length
        self.requests = []

    def card(self, job):
        return ModelCard("scripted", "scripted", self.context_length)

    def stream(self, request, job):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        for start in range(0, len(text), 7):
            job.check()
            yield text[start : start + 7]

    def close(self):
        pass

    @property
    def prompts(self):
        return ["\n".join(message.content for message in request.messages) for request in self.requests]


class ScriptedOllama(ThreadingHTTPServer):
    """Serves `model` as mistral on loopback. Set `cloud`, `silent` or `hangs_up` to force that fault."""

    daemon_threads = True
    cloud = silent = hangs_up = False
    entries = chat = None
    """In place of the usual: the installed models, and a function from a request to the lines of its reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = ScriptedModel("")
        self.chats = []
        self.shown = {}
        self.asked = threading.Event()
        self.released = threading.Event()
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def says(self, *replies):
        self.model = ScriptedModel(*replies)

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, objects):
        self.send_response(200)
        self.end_headers()
        for item in objects:
            self.wfile.write(json.dumps(item, ensure_ascii=False).encode() + b"\n")

    def do_GET(self):
        entry = {"name": "mistral:latest", "model": "mistral:latest", "digest": "5c" * 32, "size": 4_400_000_000}
        remote = {"remote_host": "https://cloud.invalid"} if self.server.cloud else {}
        self._send([{"version": "0.24.0", "models": self.server.entries or [entry | remote]}])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            facts = {"general.architecture": "llama", "llama.context_length": 32768}
            self._send([{"model_info": facts} | self.server.shown])
            return
        if self.path == "/api/pull":
            self._send({"status": "pulling", "completed": done, "total": 10} for done in (5, 10))
            return
        self.server.chats.append(body)
        self.server.asked.set()
        if self.server.chat:
            self._send(self.server.chat(body))
            return
        if self.server.silent:
            self.server.released.wait(60)
            return
        parts = [{"message": {"content": text}, "done": False} for text in self.server.model.stream(body, Job())]
        self._send(parts if self.server.hangs_up else [*parts, {"done": True, "done_reason": "stop"}])
