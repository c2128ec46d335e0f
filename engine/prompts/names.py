"""A repository's real tags, people and paths, each read only when a prompt needs it."""

import os
import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from repotell.engine import team
from repotell.engine.git.config import remotes
from repotell.engine.git.objects import tree_files
from repotell.engine.git.refs import Tag, read_refs
from repotell.engine.history.people import People
from repotell.engine.history.person_lookup import Directory, directory
from repotell.engine.history.releases import Releases
from repotell.engine.home.people_choices import choices_file
from repotell.engine.repository import Repository
from repotell.engine.retrieval.terms import stem
from repotell.engine.text.paths import Role, classify
from repotell.job import Job

_NO_PACKAGES = frozenset(("", "release", "releases", "version", "tag", "stable", "rc", "beta", "alpha"))


def project_name(repository: Repository) -> str:
    """What people call it, in lower case: the end of its origin's address, since a clone's folder may have any name."""
    address = remotes(repository.git).get("origin", "").rstrip("/\\.").removesuffix(".git").rstrip("/\\")
    return (re.split(r"[/\\:]", address)[-1] or repository.name).casefold()


class Names:
    """As of one state of the refs."""

    def __init__(self, repository: Repository, stamp: object) -> None:
        self.repository = repository
        self.stamp = stamp
        self.project = repository.part(project_name)
        self.head = repository.history.head()
        self._people: People | None = None

    @cached_property
    def releases(self) -> Releases:
        return Releases(self.repository.history)

    @cached_property
    def tag_names(self) -> frozenset[str]:
        return frozenset(tag.name.casefold() for tag in self.releases.every)

    @cached_property
    def packages(self) -> frozenset[str]:
        """The names before the version in tags. Where there are bare tags too, those are the project's own."""
        words = frozenset(members[0][0].package for members in self.releases.series.values())
        return words - _NO_PACKAGES - ({self.project} if "" in words else set())

    @cached_property
    def latest(self) -> Tag | None:
        return self.releases.latest(self.head)

    @cached_property
    def branches(self) -> dict[str, str]:
        """Each with its commit."""
        refs = read_refs(self.repository.git, "refs/heads", "refs/remotes")
        return {name.split("/", 2)[2]: commit for name, commit in refs.items()}

    def people(self, job: Job) -> People:
        self._people = self._people or self.repository.history.people(job)
        return self._people

    def directory(self, job: Job) -> Directory:
        return directory(self.people(job))

    @cached_property
    def files(self) -> list[str]:
        return [file.path for file in tree_files(self.repository.git, self.head)]

    @cached_property
    def folders(self) -> list[str]:
        found: set[str] = set()
        for path in self.files:
            while (path := posixpath.dirname(path)) and path not in found:
                found.add(path)
        return sorted(found)

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self.folders, *self.files):
            paths[path.rpartition("/")[2].casefold()].append(path)
        return dict(paths)

    @cached_property
    def path_words(self) -> frozenset[str]:
        """The stems of the words in names of files and folders."""
        parts = {path.rpartition("/")[2] for path in (*self.folders, *self.files)}
        return frozenset(stem(word.lower()) for word in set(re.findall(r"[A-Z]?[a-z]{3,}", " ".join(parts))))

    def paths_like(self, written: str) -> list[str]:
        """The files and folders that the text names, whole or by their last parts, the shallowest first."""
        wanted = posixpath.normpath(written.replace("\\", "/")).strip("/")
        ending = f"/{wanted.casefold()}"
        found = [
            p for p in self._by_last_part.get(ending.rpartition("/")[2], ()) if f"/{p.casefold()}".endswith(ending)
        ]
        if whole := [path for path in found if path == wanted] or [p for p in found if len(p) == len(wanted)]:
            return whole
        inside = ".." not in wanted.split("/") and ("/" in wanted or "." in wanted[1:])
        if not found and inside and os.path.lexists(self.repository.root / wanted):
            return [wanted]  # not yet committed
        return sorted(found, key=lambda path: (path.count("/"), path))

    def likeliest_path(self, written: str) -> str | None:
        """Of namesakes, the source comes before a test or an example."""
        return min(self.paths_like(written), key=lambda path: classify(path) is not Role.SOURCE, default=None)


def names_of(repository: Repository) -> Names:
    """The same object until a ref or the mailmap changes, which is seen without running git."""
    latest, stamp = repository.part(_Latest), _stamp(repository)
    if latest.names is None or latest.names.stamp != stamp:
        latest.names = Names(repository, stamp)
    return latest.names


class _Latest:
    def __init__(self, _: Repository) -> None:
        self.names: Names | None = None


def _stamp(repository: Repository) -> list[tuple[str, int, int, int]]:
    own, common = repository.checkout.git_dir, repository.checkout.common_dir
    watched: list[str | Path] = [own / "HEAD", own / "reftable", repository.root / ".mailmap"]
    watched += [choices_file(repository.root), repository.root / team.FILE]
    watched += [common / name for name in ("packed-refs", "reftable", "shallow", "config")]
    for folder, _, files in os.walk(common / "refs"):
        watched += [f"{folder}{os.sep}{name}" for name in files]
    stamp = []
    for file in watched:
        with suppress(OSError):
            status = os.lstat(file)
            stamp.append((str(file), status.st_mtime_ns, status.st_ino, status.st_size))
    return stamp
