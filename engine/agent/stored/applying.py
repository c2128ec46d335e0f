"""Puts a run's changes into the repository, and takes them back.

Everything is checked before anything is written. Each file is replaced in one step, after a journal has named it, so
a killed apply or undo is finished or taken back by the next one. If a file cannot be written, the rest are put back.
"""

import os
import stat
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from repotell.engine.agent.copy.files import Content, in_git_folder, is_taken, obstacle, read_content, same
from repotell.engine.agent.stored.store import Journal, RunFolder, StoredChange, exclusive
from repotell.engine.git.runner import Checkout, native
from repotell.engine.home.storage import discard
from repotell.errors import RepotellError, RequestError
from repotell.job import Job

_UNBLOCK = "Close any program that has it open, or mend its permissions"


class _Blocked(RepotellError):
    """A file is in the way."""


@dataclass(frozen=True)
class _Move:
    path: str
    source: Content | None
    target: Content | None


def apply(folder: RunFolder, checkout: Checkout, job: Job, paths: Sequence[str] | None) -> list[str]:
    with exclusive():
        journal, root = folder.journal(), checkout.root
        changes = chosen(folder, paths)
        moves = [_Move(c.path, folder.content(c.before), folder.content(c.after)) for c in changes]
        if not moves:
            raise RequestError(f"The run {folder.id} changed no file, so there is nothing to apply.")
        _clear_drafts(root, folder.id, journal)
        needed = _needed(checkout, moves, "the run started", "Run the task again, or apply only the other files.")
        if not needed and not journal.busy:
            raise RequestError(f"The changes of run {folder.id} are already in the repository.")
        job.check()
        if uncarried := folder.record().outcome.uncarried:
            job.warn(f"The run's changes to {_listed([item.path for item in uncarried])} could not be carried.")
        made = sorted({*journal.made_folders, *_missing_folders(root, needed)})
        named = tuple(sorted({*journal.paths, *(move.path for move in needed)}))
        during = Journal(named, tuple(made), busy=True)
        _carry_out(folder, root, during, needed, [move.path for move in moves if not move.target], None)
        folder.save(_settled(folder, root, journal, named, made))
        return [move.path for move in moves if move in needed or (journal.busy and move.path in named)]


def undo(folder: RunFolder, checkout: Checkout, job: Job, paths: Sequence[str] | None) -> list[str]:
    with exclusive():
        journal, root = folder.journal(), checkout.root
        changes = [change for change in chosen(folder, paths) if change.path in journal.paths]
        moves = [_Move(c.path, folder.content(c.after), folder.content(c.before)) for c in changes]
        if not moves:
            raise RequestError(f"Those changes of run {folder.id} are not applied, so there is nothing to undo.")
        _clear_drafts(root, folder.id, journal)
        needed = _needed(checkout, moves, "the run was applied", "Revert your edits, or undo only the other files.")
        job.check()
        during = Journal(journal.paths, journal.made_folders, busy=True)
        _carry_out(folder, root, during, needed, [move.path for move in moves if not move.target], journal.made_folders)
        undone = {move.path for move in moves}
        left = [path for path in journal.paths if path not in undone]
        folder.save(_settled(folder, root, journal, left, journal.made_folders))
        return [move.path for move in moves]


def chosen(folder: RunFolder, paths: Sequence[str] | None) -> list[StoredChange]:
    """The changes to these files or folders, or all."""
    changes = folder.record().changes
    if paths is None:
        return list(changes)
    picked = set[str]()
    for path in paths:
        prefix = f"{PurePosixPath(path.strip().replace(os.sep, '/'))}/".removeprefix("./")
        if not (found := [change.path for change in changes if f"{change.path}/".startswith(prefix)]):
            names = _listed([change.path for change in changes])
            raise RequestError(f"The run {folder.id} did not change {path}.", f"It changed {names or 'nothing'}.")
        picked.update(found)
    return [change for change in changes if change.path in picked]


def _needed(checkout: Checkout, moves: list[_Move], since: str, remedy: str) -> list[_Move]:
    """The moves that are still to be made. Raises if any cannot be."""
    root, needed, changed = checkout.root, list[_Move](), list[str]()
    leaving = {move.path for move in moves if not move.target}
    for move in moves:
        place = root / native(move.path)
        inside = ".." not in place.relative_to(root).parts if place.is_relative_to(root) else False
        if not inside or in_git_folder(move.path) or place.is_relative_to(checkout.git_dir):
            raise RequestError(f"{move.path} is not in the working tree, so nothing was written.")
        blocker = obstacle(root, move.path)
        if same(current := _current(root, move.path), move.target):
            continue
        if blocker and blocker not in leaving:
            raise RequestError(f"{move.path} is behind the link or file {blocker}, so nothing was written.", remedy)
        occupied = not current and is_taken(root, move.path, leaving)
        if occupied or not same(current, move.source):
            changed.append(move.path)
        elif not os.access(next(parent for parent in place.parents if parent.is_dir()), os.W_OK):
            raise RequestError(f"You may not write to the folder of {move.path}.", "Mend its permissions.")
        needed.append(move)
    if changed:
        raise RequestError(f"{_listed(changed)} changed since {since}, so nothing was written.", remedy)
    return needed


def _current(root: Path, path: str) -> Content | None:
    with _naming(path, "read"):
        return None if obstacle(root, path) else read_content(root / native(path))


def _missing_folders(root: Path, moves: list[_Move]) -> set[str]:
    parents = {str(parent) for move in moves if move.target for parent in PurePosixPath(move.path).parents}
    return {name for name in parents if not _is_folder(root, name)}


def _is_folder(root: Path, path: str) -> bool:
    return not obstacle(root, f"{path}/x") and (root / native(path)).is_dir()


def _carry_out(
    folder: RunFolder,
    root: Path,
    during: Journal,
    moves: list[_Move],
    removed: list[str],
    removable: Collection[str] | None,
) -> None:
    """All of the moves or none. No check can tell beforehand that Windows will refuse a file that is open elsewhere."""
    earlier, found = folder.journal(), {move.path: _current(root, move.path) for move in moves}
    absent = _missing_folders(root, moves)
    folder.save(during)
    try:
        _make(root, folder.id, moves, removed, removable)
    except _Blocked as blocked:
        try:
            made = [move for move in moves if same(_current(root, move.path), move.target)]
            back = [_Move(move.path, move.target, found[move.path]) for move in made]
            _make(root, folder.id, back, [move.path for move in moves if not found[move.path]], absent)
        except _Blocked:
            remedy = f"{_UNBLOCK}, then apply or undo run {folder.id} again."
            raise RepotellError(f"{blocked.cause} The other files could not all be put back.", remedy) from blocked
        folder.save(earlier)
        raise RepotellError(f"{blocked.cause} Nothing was changed.", blocked.remedy) from blocked


def _make(root: Path, run_id: str, moves: list[_Move], removed: list[str], removable: Collection[str] | None) -> None:
    """Removals go first, with the `removable` folders (or any) that they empty: a file may take a folder's place."""
    for move in moves:
        if not move.target:
            with _naming(move.path, "removed"):
                (root / native(move.path)).unlink()
    parents = {str(parent) for path in removed for parent in PurePosixPath(path).parents[:-1]}
    for name in sorted(parents, reverse=True):
        if (removable is None or name in removable) and _is_folder(root, name):
            with suppress(OSError):  # it holds other files
                (root / native(name)).rmdir()
    for move in moves:
        if move.target:
            with _naming(move.path, "written"):
                place = root / native(move.path)
                _replace(place, move.target, run_id, new=not move.source, restoring=removable is not None)


@contextmanager
def _naming(path: str, done: str) -> Iterator[None]:
    """The system's own error may name a draft instead."""
    try:
        yield
    except OSError as error:
        remedy = _UNBLOCK if isinstance(error, PermissionError) else "Mend that"
        raise _Blocked(f"{path} could not be {done}: {error.strerror}.", f"{remedy}, then try again.") from error


def _replace(place: Path, content: Content, run_id: str, *, new: bool, restoring: bool) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(place, run_id)
    try:
        if content.is_link:
            draft.symlink_to(os.fsdecode(content.data))
        else:
            mode = content.mode & (0o777 if restoring else 0o775)  # a diff does not show that anyone may write
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
                stream.write(content.data)
                stream.flush()
                os.fsync(stream.fileno())
            if not new and stat.S_ISREG((facts := place.lstat()).st_mode):
                mode = _kept_permissions(facts.st_mode, content.mode)
                if hasattr(os, "chown"):
                    with suppress(PermissionError):
                        os.chown(draft, facts.st_uid, facts.st_gid)
            draft.chmod(mode)
        if place.is_dir() and not place.is_symlink():
            for empty in [*sorted(place.rglob("*"), reverse=True), place]:
                empty.rmdir()
        draft.replace(place)
    finally:
        discard(draft)


def _kept_permissions(current: int, wanted: int) -> int:
    """A file keeps its own, unless the change is to whether it can be run."""
    if not (current ^ wanted) & stat.S_IXUSR:
        return current & 0o777
    return current & 0o666 | (wanted & 0o111)


def _draft(place: Path, run_id: str) -> Path:
    return place.with_name(f".repotell-{run_id}.tmp")


def _clear_drafts(root: Path, run_id: str, journal: Journal) -> None:
    for path in journal.paths if journal.busy else ():
        if not obstacle(root, path):
            discard(_draft(root / native(path), run_id))


def _settled(folder: RunFolder, root: Path, earlier: Journal, paths: Sequence[str], made: Sequence[str]) -> Journal:
    """After an interruption, the journal may name files that were never reached."""
    if earlier.busy:
        before = {change.path: change.before for change in folder.record().changes}
        paths = [path for path in paths if not same(_current(root, path), folder.content(before[path]))]
    return Journal(tuple(paths), tuple(made) if paths else ())


def _listed(paths: list[str]) -> str:
    return ", ".join(paths[:5]) + (f" and {len(paths) - 5:,} more" if len(paths) > 5 else "")
