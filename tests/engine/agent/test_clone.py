import base64
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from repotell import Cancelled, Job, RequestError
from repotell.engine.git.clone import clone, is_git_url, public_url
from support.commands import Commands


class Guarded(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] == "Basic " + base64.b64encode(b"ada:qu@kka").decode():
            return super().do_GET()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        return self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def host(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    repo.commit("Start", {"a.txt": "a\n"})
    repo.clone("shop.git", "--bare").git("update-server-info")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Guarded, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("text", "public"),
    [
        (" HTTPS://ada:p@ss@Example.com/a/b.git/ ", "https://example.com/a/b.git"),
        ("https://ada:p/ss@example.com/a?token=x#readme", "https://example.com/a"),
        ("https://example.com:8443/@team/b", "https://example.com:8443/@team/b"),
        ("ssh://git:pw@example.com:22/a", "ssh://git@example.com:22/a"),
        ("git@example.com:a/b.git", "git@example.com:a/b.git"),
        ("file:///srv/my repo", "file:///srv/my repo"),
    ],
)
def test_urls_lose_their_credentials(text, public):
    assert is_git_url(text) and public_url(text) == public


@pytest.mark.parametrize(
    "text", ["C:\\code\\a", "C:/a", "./a:b", "ext::sh -c x", "-u@h:x", "ssh://-oX/a", "a.py:12", ""]
)
def test_other_text_is_no_url(text):
    assert not is_git_url(text)


def test_a_url_is_cloned_once(repo, home):
    repo.commit("Start", {"a.txt": "a\n"})
    assert Commands(repo.path.as_uri()).json("eval", "read_file('a.txt')")["value"] == "a\n"
    repo.path.rename(repo.path.with_name("gone"))
    folder = clone(repo.path.as_uri() + "/", Job())
    assert folder.is_relative_to(home) and folder.name == "project" and (folder / "a.txt").exists()


def test_credentials_are_used_but_neither_stored_nor_shown(host, home, tmp_path, monkeypatch):
    (tmp_path / "gitconfig").write_text(f"[credential]\nhelper = store --file {home.as_posix()}/keychain\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    with pytest.raises(RequestError, match="could not be cloned") as refusal:
        clone(f"http://ada:wrongkka@{host}/shop.git", Job())
    events = []
    assert (clone(f"http://ada:qu%40kka@{host}/shop.git", Job(events.append)) / "a.txt").exists()
    assert "kka" not in f"{refusal.value}{events}"
    assert not [file for file in home.rglob("*") if file.is_file() and b"kka" in file.read_bytes()]


def test_a_clone_from_a_silent_server_can_be_stopped(home, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    job, held = Job(), []
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=lambda: (held.append(server.accept()[0]), job.cancel()), daemon=True).start()
        with pytest.raises(Cancelled):
            clone(f"http://127.0.0.1:{server.getsockname()[1]}/a.git", job)
    held[0].close()
    assert not list(home.glob("clones/*/*/HEAD")) and not list(home.glob("clones/*/.partial"))
