"""Clones a git URL into the data folder, once. Credentials in the URL are used, but never stored or shown."""

import hashlib
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from repotell.engine.git.runner import Git
from repotell.engine.home.storage import data_folder, remove_tree, storage_errors
from repotell.errors import GitError, RequestError
from repotell.job import Job

_URL = re.compile(
    r"(?P<scheme>https?|ssh|git|file)://(?:(?P<user>[^/:]*?)(?::(?!\d+/)(?P<password>[^\n]*?))?@(?=[^/@]*(?:/|$)))?"
    r"(?P<host>(?!-)[\w.\[\]:-]*)(?P<path>/[^?#\n]*)(?:[?#]\S*)?",
    re.IGNORECASE,
)
_SCP = re.compile(r"(?:\w[\w.-]*@\w[\w.-]*|\w[\w-]*(?:\.[\w-]+)+):(?![:\\-]|//|\d+$)\S+")
# Gives git the credentials from the environment, so that they reach no command line, file or keychain.
_HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$REPOTELL_GIT_USER" "$REPOTELL_GIT_PASSWORD"; }; f"""


def is_git_url(text: str) -> bool:
    """`https://`, `http://`, `ssh://`, `git://`, `file://`, or `git@host:path`."""
    return bool(_URL.fullmatch(text.strip()) or _SCP.fullmatch(text.strip()))


def public_url(url: str) -> str:
    """Without credentials. An SSH user's name is no secret, and is needed."""
    if not (parts := _URL.fullmatch(url.strip())):
        return url.strip()
    scheme = parts["scheme"].lower()
    user = f"{parts['user']}@" if scheme == "ssh" and parts["user"] else ""
    return f"{scheme}://{user}{parts['host'].lower()}{parts['path'].rstrip('/')}"


def clone(url: str, job: Job) -> Path:
    """The clone's folder. Only the first call for a URL uses the network."""
    import filelock

    if not is_git_url(url):
        raise RequestError("That is not a git URL.", "Give one such as https://host/team/project.git.")
    public = public_url(url)
    identity = public.rstrip("/").removesuffix(".git").rstrip("/")
    name = re.sub(r"[^\w.-]", "-", unquote(re.split("[/:]", identity)[-1])).strip(".-")[:80] or "repository"
    home = data_folder("clones", hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16])
    target, draft, lock = home / name, home / ".partial", filelock.FileLock(home / ".lock")
    with storage_errors():
        while not lock.is_locked:
            with suppress(filelock.Timeout):
                lock.acquire(timeout=0.1)
            job.check()
        try:
            if not target.exists():
                remove_tree(draft)
                job.progress(f"Cloning {public}")
                _fetch(url.strip(), public, draft, job)
                draft.rename(target)
        finally:
            with suppress(OSError):
                remove_tree(draft)
            lock.release()
    return target


def _fetch(url: str, public: str, draft: Path, job: Job) -> None:
    env = {"GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file", "GIT_LFS_SKIP_SMUDGE": "1"}
    options = ["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120"]
    parts = _URL.fullmatch(url)
    if parts and public.startswith("http") and (parts["user"] or parts["password"]):
        user, password = unquote(parts["user"] or ""), unquote(parts["password"] or "")
        if not (user + password).isprintable():
            raise RequestError("The credentials in that URL hold a control character.", "Copy the URL again.")
        env |= {"REPOTELL_GIT_USER": user, "REPOTELL_GIT_PASSWORD": password}
        # For this host alone, so that a redirect cannot collect them. A bare name may still be for the user's helper.
        own = f"credential.{parts['scheme'].lower()}://{parts['host']}.helper={_HELPER}"
        is_name = not password and len(user) < 20
        options += ["-c", f"credential.username={user}"] if is_name else ["-c", "credential.helper="]
        options += ["-c", own]
    try:
        with job.on_cancel(partial(_stop_transports, draft)):
            Git(draft.parent).run(*options, "clone", "--quiet", "--", public, str(draft), env=env, job=job)
    except GitError as error:
        reason = error.cause.removeprefix("git failed: ")
        raise RequestError(f"{public} could not be cloned: {reason}", "Check the URL and your access to it.") from None


def _stop_transports(draft: Path) -> None:
    """git's own children would outlive it, and wait for a silent server."""
    import psutil

    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if str(draft) in child.cmdline():
                for transport in child.children(recursive=True):
                    transport.kill()
