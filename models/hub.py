"""Model files in the Hugging Face cache, downloaded only when the user asks."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from repotell.child import Child, ChildFailed
from repotell.errors import RepotellError
from repotell.job import Job

_SILENCE_SECONDS = 300
_ABANDONED_SECONDS = 600
_QUIET = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}


def _folder(repo_id: str) -> Path:
    """Where huggingface_hub keeps a model; importing it to ask would slow every search."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.path.expandvars(os.environ.get("HF_HUB_CACHE") or Path(home, "hub"))).expanduser()
    return cache / f"models--{repo_id.replace('/', '--')}"


def cached_folder(repo_id: str, filenames: Sequence[str]) -> Path | None:
    """The folder that holds all these files, if they have been downloaded. Uses no network."""
    snapshots = _folder(repo_id).glob("snapshots/*")
    whole = [folder for folder in snapshots if all((folder / name).is_file() for name in filenames)]
    return max(whole, key=lambda folder: folder.stat().st_mtime, default=None)


def download_files(repo_id: str, filenames: Sequence[str], job: Job) -> Path:
    """The folder that holds them. A download that was stopped goes on from where it was."""
    _delete_abandoned(repo_id)
    if folder := cached_folder(repo_id, filenames):
        return folder
    request = {"repo": repo_id, "files": filenames, "folder": str(_folder(repo_id))}
    child = Child("repotell.models.hub_worker", os.environ | _QUIET)
    label = f"Downloading {repo_id}"
    job.progress(label)
    try:
        for record in child.ask(request, job, _SILENCE_SECONDS):
            job.progress(label, record["done"], record["total"])
    except ChildFailed as error:
        remedy = "Check the connection to huggingface.co and the free disk space, then try again."
        raise RepotellError(f"{repo_id} could not be downloaded: {error}.", remedy) from error
    finally:
        child.stop()
    if folder := cached_folder(repo_id, filenames):
        return folder
    raise RepotellError(f"{repo_id} changed while it was being downloaded.", "Try again.")


def _delete_abandoned(repo_id: str) -> None:
    """What a killed `hf_hub_download` left of this model. Each has a name of its own, so nothing continues it."""
    for file in _folder(repo_id).glob("blobs/*.*.incomplete"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _ABANDONED_SECONDS:
                file.unlink()
