"""The files of a commit that people wrote, with their lengths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from repotell.engine.git.attributes import roles
from repotell.engine.git.objects import MAX_FILE_BYTES, TreeFile, read_blobs, tree_files
from repotell.engine.ownership.notebooks import source_lines
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, ROLE_RULES, Role, classify, sniff, within
from repotell.errors import GitError, RequestError
from repotell.indexes.fingerprint import fingerprint
from repotell.job import Job


@dataclass(frozen=True, slots=True)
class AuthoredFile:
    """Of a notebook's whole `length`, only the lines in `written` count."""

    path: str
    blob: str
    role: Role
    length: int
    written: tuple[int, ...] | None = None

    @property
    def lines(self) -> int:
        return self.length if self.written is None else len(self.written)


def inventory(repository: Repository, head: str, folder: str | None, job: Job) -> dict[str, AuthoredFile]:
    """Binary, vendored, generated, lock and empty files are left out."""
    job.progress("Listing files")
    try:
        tree = tree_files(repository.git, head, job)
    except GitError:
        if not repository.history.partial:
            raise
        return {}
    files = [file for file in tree if within(file.path, folder)]
    if folder and not files:
        raise _no_such_path(folder, [file.path for file in tree])
    role_of = roles(repository.git, [file.path for file in files], head, job)
    files = [file for file in files if role_of[file.path] not in NOT_AUTHORED]
    measures = _measures(repository, files, job)
    if (unread := [file.path for file in files if file.path not in measures]) and not repository.history.partial:
        others = f" and {len(unread) - 1:,} more" if len(unread) > 1 else ""
        job.warn(f"Files over {MAX_FILE_BYTES // 10**6} MB are taken for data and not counted: {unread[0]}{others}.")
    found = {}
    for file in files:
        lines, sniffed = measures.get(file.path, (0, None))
        if lines and sniffed not in NOT_AUTHORED:
            found[file.path] = AuthoredFile(file.path, file.blob, sniffed or role_of[file.path], lines)
    notebooks = [file for path, file in found.items() if path.lower().endswith(".ipynb")]
    for path, content in contents(repository, notebooks, job):
        found[path] = replace(found[path], written=tuple(source_lines(content)))
    return {path: file for path, file in found.items() if file.lines}


def contents(repository: Repository, files: Iterable[AuthoredFile | TreeFile], job: Job) -> Iterator[tuple[str, bytes]]:
    """Each readable file's path and content, one at a time."""
    paths = defaultdict(list)
    for file in files:
        paths[file.blob].append(file.path)
    for blob, content in read_blobs(repository.git, paths, job):
        for path in paths[blob]:
            yield path, content


def _measures(repository: Repository, files: list[TreeFile], job: Job) -> Mapping[str, tuple[int, Role | None]]:
    cache = repository.cache("file-measures", tuple[int, Role | None], fingerprint(__name__, *ROLE_RULES))
    keys = {file.path: f"{file.blob} {file.path}" for file in files}
    known = cache.get_many(keys.values())
    fresh = {
        keys[path]: (content.count(b"\n") + (content[-1:] not in b"\n"), _role_by_content(content, path))
        for path, content in contents(repository, (file for file in files if keys[file.path] not in known), job)
    }
    cache.put_many(fresh)
    known |= fresh
    return {path: known[key] for path, key in keys.items() if key in known}


def _role_by_content(content: bytes, path: str) -> Role | None:
    """A script with no suffix, such as `install`, is known by its first line."""
    role = sniff(content, path)
    if not role and content.startswith(b"#!") and classify(path.rpartition("/")[2]) in (Role.OTHER, Role.DOCS):
        return classify(f"{path}.sh")
    return role


def _no_such_path(written: str, paths: list[str]) -> RequestError:
    folders = {path[:at] for path in paths for at, letter in enumerate(path) if letter == "/"}
    known, lower = [*sorted(folders), *paths], written.casefold()
    near = [path for path in known if f"/{path.casefold()}".endswith(f"/{lower}")][:3]
    near = near or get_close_matches(written, known[:20_000], 3, 0.75)
    remedy = f"Did you mean {' or '.join(near)}?" if near else "Give a path from the repository's root."
    return RequestError(f"No committed file is at or under {written}.", remedy)
