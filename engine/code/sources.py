"""A snapshot's outlines and manifests, read when first asked for."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from repotell.engine.code.catalogs import read_catalog_file, resolved
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import languages
from repotell.engine.code.manifests import GRADLE_CATALOG_FILE, Manifest, is_manifest, read_manifest
from repotell.engine.code.outline import Outline
from repotell.engine.code.outlines import outlines
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.git.objects import source_text
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role
from repotell.job import Job

_EMPTY = Outline("")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(f"{folder}/{path}" if folder else path or ".")
    return "" if joined == "." else joined


def folders_above(path: str) -> Iterator[str]:
    """From the file's own folder up to the root, which is the empty string."""
    while path:
        yield (path := folder_of(path))


class Sources:
    def __init__(self, repository: Repository, snapshot: Snapshot, job: Job) -> None:
        self.snapshot = snapshot
        self.files = snapshot.files
        self.loaded: dict[str, Outline] = {}
        self.unread: set[str] = set()
        """Files that were needed and could not be had, as in a partial clone."""
        self.job = job
        self._repository = repository

    def load(self, paths: Iterable[str]) -> None:
        """Read many outlines at once, which is faster than one by one."""
        wanted = [p for p in paths if p not in self.loaded and p not in self.unread and self._family_of(p)]
        if wanted:
            self.loaded |= outlines(self._repository, self.snapshot, self.job, wanted)
            self.unread.update(path for path in wanted if path not in self.loaded)

    def outline(self, path: str) -> Outline:
        if path not in self.loaded:
            self.load([path])
        return self.loaded.get(path, _EMPTY)

    def _family_of(self, path: str) -> str | None:
        language = self.files[path].language if path in self.files else None
        return languages()[language].family if language else None

    def of_family(self, family: str) -> list[str]:
        return self._families.get(family, [])

    @cached_property
    def _families(self) -> dict[str | None, list[str]]:
        return grouped((self._family_of(path), path) for path in self.files)

    def manifests(self, ecosystem: str | None = None) -> list[Manifest]:
        """Those nearest to the root first."""
        return [manifest for manifest in self._manifests if ecosystem in (None, manifest.ecosystem)]

    @cached_property
    def _manifests(self) -> list[Manifest]:
        paths = [path for path in self.files if is_manifest(path) or path.endswith(GRADLE_CATALOG_FILE)]
        paths = [path for path in paths if self.files[path].role is not Role.VENDORED]
        texts = {path: source_text(content) for path, content in self.snapshot.contents(paths)}
        self.unread.update(path for path in paths if path not in texts)
        read = ((read_manifest if is_manifest(path) else read_catalog_file)(path, text) for path, text in texts.items())
        found = grouped((manifest.ecosystem == "maven", manifest) for manifest in read if manifest)
        # Without their catalog, Gradle's files name no dependency at all.
        return sorted(
            [*found.get(False, ()), *resolved(found.get(True, ()))],
            key=lambda manifest: (manifest.path.count("/"), manifest.path),
        )

    def nearest(self, path: str, candidates: Iterable[str]) -> str | None:
        """The candidate that `path` most likely means: close to it, and else the project's own source."""
        parts = path.split("/")[:-1]

        def distance(other: str) -> tuple[int, bool, int, str]:
            steps = other.split("/")[:-1]
            shared = next((n for n, pair in enumerate(zip(parts, steps, strict=False)) if pair[0] != pair[1]), None)
            common = min(len(parts), len(steps)) if shared is None else shared
            return -common, self.files[other].role is not Role.SOURCE, len(steps), other

        return min(candidates, key=distance, default=None)
