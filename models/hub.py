"""Model files in the Hugging Face cache, downloaded only when the user asks."""

import os
from collections.abc import Sequence
from pathlib import Path

from repotell.errors import RepotellError
from repotell.job import Job
from repotell.models.child import Child, ChildFailed

_SILENCE_SECONDS = 300
_QUIET = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}


def _cache() -> Path:
    """Where huggingface_hub keeps files; importing it to ask would slow every search."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    return Path(os.path.expandvars(os.environ.get("HF_HUB_CACHE") or Path(home, "hub"))).expanduser()


def cached_folder(repo_id: str, filenames: Sequence[str]) -> Path | None:
    """The folder that holds all these files, if they have been downloaded. Uses no network."""
    snapshots = _cache().glob(f"models--{repo_id.replace('/', '--')}/snapshots/*")
    whole = [folder for folder in snapshots if all((folder / name).is_file() for name in filenames)]
    return max(whole, key=lambda folder: folder.stat().st_mtime, default=None)


def download_files(repo_id: str, filenames: Sequence[str], job: Job) -> Path:
    child = Child("repotell.models.hub_worker", _QUIET)
    label = f"Downloading {repo_id}"
    job.progress(label)
    try:
        for record in child.ask({"repo": repo_id, "files": filenames, "cache": str(_cache())}, job, _SILENCE_SECONDS):
            job.progress(label, record["done"], record["total"])
    except ChildFailed as error:
        remedy = "Check the connection to huggingface.co and the free disk space, then try again."
        raise RepotellError(f"{repo_id} could not be downloaded: {error}.", remedy) from error
    finally:
        child.stop()
    if folder := cached_folder(repo_id, filenames):
        return folder
    raise RepotellError(f"{repo_id} changed while it was being downloaded.", "Try again.")
