"""The child process that downloads model files into the Hugging Face cache.

`hf_hub_download` starts afresh each time, and leaves what it had behind if it is killed. So each file is fetched into
one partial file, which the next download continues.
"""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get
from tqdm import tqdm

from repotell.child import Record, serve

_LOCK_SECONDS = 3
_SHA256_DIGITS = 64

Send = Callable[[Record], None]


def _download(request: Record, send: Send) -> None:
    folder, revision = Path(request["folder"]), "main"
    (partials := folder / "partial").mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "partial.lock").acquire(timeout=_LOCK_SECONDS)
    except Timeout:
        raise OSError("another repotell is downloading it") from None
    with lock:
        for name in request["files"]:
            facts = get_hf_file_metadata(hf_hub_url(request["repo"], name, revision=revision))
            revision, etag = facts.commit_hash or "", facts.etag or ""
            if not (revision.isalnum() and etag.isalnum() and facts.size is not None):
                raise ValueError("the server does not describe the file as Hugging Face does")
            if (target := folder / "snapshots" / revision / name).is_file():
                continue
            partial = partials / f"{target.name}.{etag}"
            for outdated in set(partials.glob(f"{target.name}.*")) - {partial}:
                outdated.unlink()
            _continue(partial, hf_hub_url(request["repo"], name, revision=revision), facts.size, send)
            _verify(partial, etag)
            target.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(target)
        (folder / "refs").mkdir(exist_ok=True)
        (folder / "refs/main").write_text(revision)
        shutil.rmtree(partials)


def _continue(partial: Path, url: str, size: int, send: Send) -> None:
    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=size, initial=options.get("initial", 0))

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            send({"done": min(int(self.n), size), "total": size})

        def update(self, n: Any = 1) -> None:
            super().update(n)
            if self.n > size:
                raise ValueError("the server sent more than the file holds")

    with partial.open("ab") as file:
        if (lacking := size - file.tell()) > shutil.disk_usage(partial).free:
            raise OSError(f"it needs another {lacking / 1e9:.1f} GB on the disk of {partial.parent}")
        http_get(url, file, resume_size=file.tell(), expected_size=size, tqdm_class=Reporter)


def _verify(partial: Path, etag: str) -> None:
    """A large file's tag is its SHA-256. A small one's is its hash in git."""
    header = b"blob %d\0" % partial.stat().st_size
    start = hashlib.sha256() if len(etag) == _SHA256_DIGITS else hashlib.sha1(header)
    with partial.open("rb") as file:
        intact = hashlib.file_digest(file, lambda: start).hexdigest() == etag
    if not intact:
        partial.unlink()
        raise ValueError("it arrived damaged, and was deleted")


if __name__ == "__main__":
    serve(_download)
