import hashlib
import itertools
import os
import random
import time
from types import SimpleNamespace

import pytest

from repotell import Cancelled, Job, RepotellError
from repotell.models.hub import cached_folder, download_files
from support.servers import serving

WEIGHTS = random.Random(1).randbytes(25_000_000)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Serves `content`, or what `body` makes of it. `starts` holds the offset of each download."""
    state = SimpleNamespace(content=WEIGHTS, starts=[], body=lambda rest: [rest], ranges=True)
    state.folder = tmp_path / "no-models/models--some--model"

    def answer(request):
        digest = hashlib.sha256(state.content).hexdigest()
        if request.command == "HEAD":
            return 200, {"ETag": digest, "X-Repo-Commit": digest[:40], "Content-Length": len(state.content)}, []
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if state.ranges else 0
        state.starts.append(start)
        return 206 if start else 200, {}, state.body(state.content[start:])

    with serving(answer) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.delenv("HF_HUB_ETAG_TIMEOUT", raising=False)
        yield state


def download(job=None):
    return (download_files("some/model", ["model.gguf"], job or Job()) / "model.gguf").read_bytes()


def large_files(hub):
    return [file for file in hub.folder.rglob("*") if file.stat().st_size > 100_000]


def cancel_halfway(hub):
    def half(rest):
        yield rest[:12_000_000]
        deadline = time.monotonic() + 30
        while not large_files(hub) and time.monotonic() < deadline:
            time.sleep(0.02)
        job.cancel()

    job, whole, hub.body = Job(), hub.body, half
    with pytest.raises(Cancelled):
        download(job)
    hub.body = whole
    assert cached_folder("some/model", ["model.gguf"]) is None and len(large_files(hub)) == 1


def test_a_cancelled_download_goes_on_from_where_it_was(hub):
    cancel_halfway(hub)
    had = large_files(hub)[0].stat().st_size
    assert download() == WEIGHTS
    assert hub.starts == [0, had] and len(large_files(hub)) == 1


@pytest.mark.parametrize("change", [{"content": WEIGHTS[::-1]}, {"ranges": False}], ids=["new file", "no ranges"])
def test_what_cannot_be_continued_is_replaced(hub, change):
    cancel_halfway(hub)
    vars(hub).update(change)
    assert download() == hub.content and len(large_files(hub)) == 1


def test_a_damaged_download_is_not_kept(hub):
    hub.body = lambda rest: [rest[::-1]]
    with pytest.raises(RepotellError, match="damaged"):
        download()
    assert not large_files(hub)


def test_an_endless_download_is_cut_off(hub):
    hub.body = itertools.repeat
    with pytest.raises(RepotellError, match="more than the file holds"):
        download()


def test_abandoned_files_go_and_one_being_written_stays(hub):
    (blobs := hub.folder / "blobs").mkdir(parents=True)
    for name in ("old", "live"):
        (blobs / f"{name}.0a1b2c3d.incomplete").touch()
    os.utime(blobs / "old.0a1b2c3d.incomplete", (0, 0))
    download()
    assert [file.name for file in blobs.iterdir()] == ["live.0a1b2c3d.incomplete"]
