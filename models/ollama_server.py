"""A connection to Ollama that stays on this machine and can be cut from another thread."""

import ipaddress
import json
import os
import re
import socket
import sys
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from repotell.errors import Action, ModelError, Overflow
from repotell.job import Job

_CONNECT_SECONDS = 5
_MOST_STAGES = 1000
_DEFAULT_PORTS = {"": 11434, "http": 80, "https": 443}
_OVERFLOW = re.compile(r"(?i)(?:exceeds?|longer than) .{0,30}\bcontext")


class ServerDown(ModelError):
    """Nothing listens at the address."""


class NoSuchModel(ModelError):
    """The server runs, but lacks the model."""


@dataclass(frozen=True)
class OllamaServer:
    host: str = ""
    allowed_hosts: Sequence[str] = ()
    silence: float = 900

    @property
    def url(self) -> str:
        """The address as Ollama reads it. Raises `ModelError` for another machine that the user has not allowed."""
        written = (os.environ.get("OLLAMA_HOST") or self.host).strip().strip("\"'")
        scheme, name, port, path = _split(written)
        if name in ("", "0.0.0.0", "::"):  # the server listens everywhere, so here too
            name = "::1" if name == "::" else "127.0.0.1"
        if not _is_loopback(name) and name not in {_split(allowed)[1] for allowed in self.allowed_hosts}:
            cause = f"Ollama's host {name} is not this machine, so nothing was sent to it."
            raise ModelError(cause, action=Action("allow_host", name))
        return f"{scheme}://{f'[{name}]' if ':' in name else name}:{port}{path}"

    @property
    def is_local(self) -> bool:
        return _is_loopback(_split(self.url)[1])

    def models(self, job: Job) -> list[dict[str, Any]]:
        """Raw entries, since the client package drops `remote_host`, the mark of a cloud model."""
        return list(self.call("/api/tags", None, job).get("models") or [])

    def chat_models(self, job: Job) -> Iterator[str]:
        """The names of those that write and run on the server itself, the newest first."""
        for entry in self.models(job):
            if is_cloud(entry):
                continue
            try:
                shown = entry if entry.get("capabilities") else self.show(entry["name"], job)
            except ModelError:  # one damaged model does not hide the others
                continue
            if can_chat(entry["name"], shown) and not is_cloud(shown):
                yield entry["name"].removesuffix(":latest")

    def show(self, name: str, job: Job) -> dict[str, Any]:
        return self.call("/api/show", {"model": name}, job)

    def local_model(self, name: str, job: Job) -> dict[str, Any]:
        """The entry of a model that is installed and runs on the server itself."""
        _refuse_cloud({"name": name})
        spellings = (name.lower(), f"{name.lower()}:latest")
        entry = next((entry for entry in self.models(job) if entry.get("name", "").lower() in spellings), None)
        if entry is None:
            raise NoSuchModel(f"Ollama has no model named {name}.", action=Action("pull_model", name))
        _refuse_cloud(entry)
        return entry

    def call(self, path: str, body: Mapping[str, Any] | None, job: Job) -> dict[str, Any]:
        with closing(self.stream(path, body, job)) as replies:
            for reply in replies:
                return reply
        raise ModelError("Ollama sent an empty reply.", action=Action("restart_ollama"))

    def stream(self, path: str, body: Mapping[str, Any] | None, job: Job) -> Generator[dict[str, Any]]:
        """Raw requests, for what the client package cannot send or drops."""
        import httpx

        with (
            self._client_options(job) as options,
            httpx.Client(**options) as client,
            client.stream("POST" if body else "GET", self.url + path, json=body) as response,
        ):
            for line in _lines(response.iter_bytes()):
                reply = dict(json.loads(line))
                if "error" in reply or not response.is_success:
                    raise _refusal(reply.get("error") or response.status_code)
                yield reply

    def pull(self, name: str, job: Job) -> None:
        """Have the server download a model."""
        import ollama

        _refuse_cloud({"name": name})
        with self._client_options(job) as options, ollama.Client(self.url, **options) as client:
            try:
                for update in self._advancing(client.pull(name, stream=True)):
                    job.progress(f"Downloading {name}", update.completed or 0, update.total)
            except ollama.ResponseError as error:
                raise _refusal(error.error, "Check the model's name and the connection.") from error
        self.local_model(name, job)

    def _advancing(self, updates: Iterator[Any]) -> Iterator[Any]:
        """A server repeats its last update for as long as a download is stuck."""
        reached: dict[str, int] = {}
        since = time.monotonic()
        for update in updates:
            done = min(update.completed or 0, update.total or 0)
            if done > reached.get(update.status, -1) and len(reached) < _MOST_STAGES:
                reached[update.status], since = done, time.monotonic()
            elif time.monotonic() - since > self.silence:
                cause = f"Ollama's download made no progress for {self.silence:g} seconds."
                raise ModelError(cause, "Check the connection, then try again.")
            yield update

    @contextmanager
    def _client_options(self, job: Job) -> Iterator[dict[str, Any]]:
        """Options for an httpx client, whose failures inside the block become `ModelError`."""
        import httpx

        from repotell.models.bounded_reply import BoundedReply

        def bound(response: httpx.Response) -> None:
            response.stream = BoundedReply(response, self.silence)

        url = self.url
        try:
            with _interruptible(job) as extensions:
                yield {
                    "timeout": httpx.Timeout(self.silence, connect=_CONNECT_SECONDS),
                    # A proxy setting or a redirect would take prompts off this machine.
                    "trust_env": False,
                    "follow_redirects": False,
                    "verify": url.startswith("https"),  # loading certificates is slow
                    "event_hooks": {
                        "request": [lambda request: request.extensions.update(extensions)],
                        "response": [bound],
                    },
                }
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ServerDown(f"Ollama is not running at {url}.", action=Action("start_ollama")) from error
        except httpx.TimeoutException as error:
            remedy = "Choose a smaller model, or allow a longer wait."
            setting = Action("change_setting", "model_timeout")
            raise ModelError(f"Ollama was silent for {self.silence:g} seconds.", remedy, setting) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ModelError("Ollama stopped in the middle of a reply.", action=Action("restart_ollama")) from error
        except (ValueError, TypeError) as error:
            raise ModelError(f"What answers at {url} is not Ollama.", "Check OLLAMA_HOST.") from error


def is_cloud(entry: Mapping[str, Any]) -> bool:
    return bool(entry.get("remote_host")) or str(entry.get("name", "")).lower().endswith((":cloud", "-cloud"))


def can_chat(name: str, shown: Mapping[str, Any]) -> bool:
    """An old server lists no capabilities."""
    if capabilities := shown.get("capabilities"):
        return "completion" in capabilities
    return "embed" not in name and "bert" not in (shown.get("details") or {}).get("family", "")


def _refuse_cloud(entry: Mapping[str, Any]) -> None:
    if is_cloud(entry):
        cause = f"Ollama's {entry['name']} is a cloud model, so nothing was sent to it."
        raise ModelError(cause, "Choose a local one, such as Mistral.", Action("pull_model", "mistral"))


def _refusal(reason: object, remedy: str = "") -> ModelError:
    if _OVERFLOW.search(str(reason)):
        return Overflow()
    cause = f"Ollama failed: {' '.join(str(reason).split())[:200].rstrip('.')}."
    return ModelError(cause, remedy, None if remedy else Action("diagnose"))


def _lines(blocks: Iterator[bytes]) -> Iterator[bytearray]:
    """Split at line feeds only: httpx would also split at the other line ends that JSON strings may hold."""
    rest = bytearray()
    for block in blocks:
        rest += block
        if b"\n" in block:
            *whole, rest = rest.split(b"\n")
            yield from filter(None, whole)
    if rest:
        yield rest


def _split(address: str) -> tuple[str, str, int, str]:
    scheme, _, rest = address.rpartition("://")
    try:
        parts = urlsplit(f"//[{rest}]" if rest.count(":") > 1 and not set(rest) & {"[", "@"} else f"//{rest}")
        port = _DEFAULT_PORTS[scheme] if parts.port is None else parts.port
        return scheme or "http", parts.hostname or "", port, parts.path.rstrip("/")
    except (ValueError, KeyError) as error:
        raise ModelError(
            "Ollama's address is not valid.", "Set OLLAMA_HOST to a value like 127.0.0.1:11434."
        ) from error


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


@contextmanager
def _interruptible(job: Job) -> Iterator[dict[str, Any]]:
    """httpx extensions under which cancelling wakes the reader: by shutting the socket, or on Windows by closing it."""
    sockets: list[socket.socket] = []

    def trace(event: str, info: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            sockets.append(info["return_value"].get_extra_info("socket"))
            job.check()

    def shut() -> None:
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            if sys.platform == "win32":
                connection.close()

    with job.on_cancel(shut):
        yield {"trace": trace}
