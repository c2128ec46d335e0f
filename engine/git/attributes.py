"""What a file is for, where its git attributes say."""

import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from repotell.engine.git.objects import read_blobs
from repotell.engine.git.runner import Git, decode_path, encode_path, native
from repotell.engine.text.paths import Role, classify, classify_except
from repotell.errors import GitError
from repotell.job import Job

_ATTRIBUTES = {"linguist-vendored": Role.VENDORED, "linguist-generated": Role.GENERATED, "binary": Role.BINARY}


def roles(git: Git, paths: Iterable[str], commit: str | None = None, job: Job | None = None) -> dict[str, Role]:
    """Each path's role, heeding the attributes of `commit`, or else those of the working tree."""
    found = {path: classify(path) for path in paths}
    fields = _attributes(git, found, commit, job).split(b"\0") if found else []
    for raw, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        if (role := _ATTRIBUTES.get(attribute.decode(errors="replace"))) and (path := decode_path(raw)) in found:
            if value in (b"unset", b"false"):
                found[path] = classify_except(path, frozenset({role})) if found[path] is role else found[path]
            elif found[path] is not Role.SECRET:
                found[path] = role
    return found


def _attributes(git: Git, paths: Iterable[str], commit: str | None, job: Job | None) -> bytes:
    command, listed = ("check-attr", "--all", "-z", "--stdin"), encode_path("\0".join(paths) + "\0")
    try:
        if commit is None:
            return git.run(*command, stdin=listed, job=job)
        # Git skips a byte order mark only in files on disk, so the commit's attributes are written out.
        folders = {folder for path in paths for folder in PurePosixPath(path).parents}
        files = {f"{commit}:{folder / '.gitattributes'}": folder for folder in folders if "\n" not in str(folder)}
        with tempfile.TemporaryDirectory() as top:
            for name, content in read_blobs(git, files, job):
                folder = Path(top, native(str(files[name])))
                if folder.is_relative_to(top) and ".." not in folder.parts:
                    folder.mkdir(parents=True, exist_ok=True)
                    (folder / ".gitattributes").write_bytes(content)
            env = {"GIT_INDEX_FILE": str(Path(top, ".git", "no-index")), "GIT_WORK_TREE": top}
            return git.run(*command, stdin=listed, env=env, job=job)
    except GitError:  # a partial clone may lack its .gitattributes
        return b""
