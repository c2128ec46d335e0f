"""The working tree as it is now: tracked and unignored files, read without `git status`, which runs filters."""

import os
import stat
import threading
import time
from pathlib import Path

from repotell.engine.code.scripts import is_shell_script, with_scripts_placed
from repotell.engine.code.snapshot import (
    SKIPPED_ROLES,
    Skip,
    Snapshot,
    SourceFile,
    blob_hash,
    commit_snapshot,
    read_plain_file,
    size_limit,
)
from repotell.engine.code.watch import Stamp, Watch
from repotell.engine.git.attributes import roles
from repotell.engine.git.config import is_partial
from repotell.engine.git.objects import empty_blob
from repotell.engine.git.refs import resolve
from repotell.engine.git.runner import decode_path, encode_path
from repotell.engine.git.working_files import unignored_files, untracked_folders
from repotell.engine.repository import Repository
from repotell.engine.text.paths import ROLE_RULES, Role, sniff
from repotell.indexes.fingerprint import fingerprint
from repotell.job import Job

_SCRIPTS = "repotell.engine.code.scripts"

Seen = tuple[Stamp, str, Skip | None, bool]
"""A file's stamp when it was read, its blob, why its content is skipped, and whether it is a script with no suffix."""


def snapshot(repository: Repository, job: Job) -> Snapshot:
    """While nothing changes, this is the same object and costs one `stat` a file. A bare repository gives `HEAD`."""
    return repository.part(_Worktree).snapshot(job)


class _Worktree:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._root = os.fsencode(repository.checkout.root.resolve())
        self._stored = repository.cache("worktree", dict[str, Seen], fingerprint(__name__, _SCRIPTS, *ROLE_RULES))
        self._lock = threading.Lock()
        self._seen: dict[str, Seen] | None = None
        self._roles: tuple[object, dict[str, Role]] = (None, {})
        self._latest: Snapshot | None = None
        self._watch: Watch | None = None
        self._commit = ""

    def snapshot(self, job: Job) -> Snapshot:
        while not self._lock.acquire(timeout=0.05):
            job.check()
        try:
            if self._latest and self._watch and self._watch.unchanged():
                return self._latest
            self._watch = None
            latest, found = self._latest, self._scan(job)
            if not latest or latest != found:
                self._latest = latest = found
            return latest
        finally:
            self._lock.release()

    def _scan(self, job: Job) -> Snapshot:
        git, checkout = self._repository.git, self._repository.checkout
        if checkout.bare:
            return self._head(job)
        watch = Watch(self._root)
        settings = watch.add_settings(checkout)
        listed = unignored_files(git, job)
        if not listed and not (checkout.git_dir / "index").exists():  # cloned without a checkout
            return self._head(job)
        present, skipped = self._stat(sorted(set(listed)), watch, job)
        rules = [watch.stamps[b"/" + encode_path(path)] for path in present if path.endswith(".gitattributes")]
        if self._roles[0] != (key := (list(present), rules, settings[1:])) or watch.unsettled(*rules):
            self._roles = key, roles(git, present, job=job)
        files = self._read(present, skipped, watch, job)
        # A file can appear in a folder that git lists nothing from, such as an empty one.
        watch.add_trees(b"/" + name for name in untracked_folders(git, job))
        self._watch = watch
        return Snapshot(files, dict(sorted(skipped.items())), git, on_disk=True)

    def _stat(self, listed: list[bytes], watch: Watch, job: Job) -> tuple[dict[str, bytes], dict[str, Skip]]:
        """The plain files among those listed, and the links and oddities."""
        present, skipped = {}, {}
        for count, name in enumerate(listed):
            if not count % 2000:
                job.check()
            name = b"/" + name.rstrip(b"/")
            if not watch.add_folder(name.rpartition(b"/")[0]):
                continue  # deleted, outside a sparse checkout, or behind a link that is listed itself
            mode = watch.add(name)
            if mode is None:
                skipped[decode_path(name[1:])] = Skip.UNREADABLE
            elif stat.S_ISREG(mode):
                present[decode_path(name[1:])] = name
            elif stat.S_ISLNK(mode):
                target = Path(os.fsdecode(os.path.realpath(self._root + name)))
                inside = target.is_relative_to(os.fsdecode(self._root))
                skipped[decode_path(name[1:])] = Skip.LINK if inside else Skip.OUTSIDE_LINK
            elif mode and not stat.S_ISDIR(mode):
                skipped[decode_path(name[1:])] = Skip.UNREADABLE
        return present, skipped

    def _read(
        self, present: dict[str, bytes], skipped: dict[str, Skip], watch: Watch, job: Job
    ) -> dict[str, SourceFile]:
        if self._seen is None:
            self._seen = self._stored.get("files") or {}
        known, found_roles, seen, files = self._seen, self._roles[1], dict[str, Seen](), {}
        like = next((blob for _, blob, *_ in known.values() if blob), "") or empty_blob(self._repository.git)
        scripts, next_report = list[str](), time.monotonic() + 0.1
        for count, (path, name) in enumerate(present.items()):
            stamp, role = watch.stamps[name], found_roles[path]
            if reason := SKIPPED_ROLES.get(role) or (Skip.OVERSIZED if stamp[0] > size_limit(path) else None):
                skipped[path] = reason
                continue
            if (entry := known.get(path)) and entry[0] == stamp:
                seen[path] = entry
            else:
                if time.monotonic() > next_report:
                    job.progress("Reading files", count, len(present))
                    next_report = time.monotonic() + 0.1
                if (content := read_plain_file(self._root + name)) is None:
                    skipped[path] = Skip.UNREADABLE
                    continue
                entry = stamp, blob_hash(content, like), _content_skip(content, path), is_shell_script(path, content)
                if not watch.unsettled(stamp):
                    seen[path] = entry
            if entry[2]:
                skipped[path] = entry[2]
            else:
                files[path] = SourceFile(path, entry[1], role)
                if entry[3]:
                    scripts.append(path)
        if seen != known:
            self._stored.put("files", seen)
            self._seen = seen
        return with_scripts_placed(files, scripts)

    def _head(self, job: Job) -> Snapshot:
        git = self._repository.git
        commit = resolve(git, "HEAD", "tree")
        if not commit:
            return Snapshot({}, {}, git, on_disk=False)
        if self._latest and commit == self._commit:
            return self._latest
        listed = commit_snapshot(self._repository, commit, job)
        verdicts = self._repository.cache("tree-skips", dict[str, Skip], fingerprint(__name__, *ROLE_RULES))
        if (skipped := verdicts.get(commit)) is None:
            read = {path: _content_skip(content, path) for path, content in listed.contents(listed.files, job)}
            unread = Skip.ABSENT if is_partial(git) else Skip.OVERSIZED
            skipped = {path: reason for path in listed.files if (reason := read.get(path, unread))}
            if Skip.ABSENT not in skipped.values():
                verdicts.put(commit, skipped)
        self._commit = commit
        files = {path: file for path, file in listed.files.items() if path not in skipped}
        return Snapshot(files, dict(sorted((listed.skipped | skipped).items())), git, on_disk=False)


def _content_skip(content: bytes, path: str) -> Skip | None:
    return SKIPPED_ROLES[role] if (role := sniff(content, path)) else None
