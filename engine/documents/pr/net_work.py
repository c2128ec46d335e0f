"""Which of a branch's commits tell of its net change, and how much of that change each one made."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from repotell.engine.changes.branch import Step
from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.code.grouping import grouped
from repotell.engine.documents.commit_message.summary import MOST_FILES_READ
from repotell.engine.git.diffs import headed_patches
from repotell.engine.history.reasons import paragraphs
from repotell.engine.history.subjects import parse_subject
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.indexes.history import Commit

_MOST_PATCHES = 100
_WORDS_KEPT = 0.6
_LINES_KEPT = 0.3
_FEW_LINES = 5
_BESIDE_CODE = 0.2
_WORDS_TOLD = 0.4
_OF_THE_LOG = re.compile(r"(?i)change ?log|\bchanges\b|\bnews\b|release.?note|changeset")
_IN_PASSING = re.compile(
    r"(?i)^(?:(?:fixup|squash|amend)! |wip\b|(?:address|apply|respond|incorporat|implement)\w* .{0,30}"
    r"\b(?:review|feedback|suggestions?|comments)\b|(?:code )?review (?:comments|feedback|fixes)"
    r"|(?:update|create|delete) [\w./-]+\.\w+$|\[pre-commit\.ci\]|(?:fix|resolve)\w* (?:merge )?conflicts?$"
    r"|(?:run |fix )?(?:(?:cargo |go ?|rust)?fmt|format(?:ting)?|lint(?:ing|er)?|black|ruff|prettier|ci|tests?)\.?$)"
)


@dataclass(frozen=True)
class Piece:
    """A commit with its fix-ups' words folded in, and the files that it speaks for.

    `weight` is about how many of the net change's lines are its own.
    """

    commit: Commit
    paths: frozenset[str]
    weight: float


@dataclass
class _Lines:
    """By path, so that one file's line is not taken for another's."""

    added: set[tuple[str, str]] = field(default_factory=set)
    removed: set[tuple[str, str]] = field(default_factory=set)


class NetWork(NamedTuple):
    pieces: list[Piece]
    """Without work in progress, work that was taken back, and commits that only mend the branch's own lines."""
    undone: set[str]
    """The commits of which little or nothing is left."""


def net_work(change: ChangeSet, steps: Sequence[Step]) -> NetWork:
    paths = _final_paths(change, steps)
    is_small = 1 < len(steps) <= _MOST_PATCHES and len(change.files) <= MOST_FILES_READ
    net = _net_lines(change) if is_small else _Lines()
    patches = _patches(change, steps, paths) if is_small else {}
    pieces: list[Piece] = []
    told: set[tuple[str, str]] = set()
    undone = set()
    for step in steps:
        commit, members = _folded(step), (step.commit, *step.fixups)
        touched = frozenset(paths[x.path] for member in members for x in member.changes if x.path in paths)
        # Lines are followed by path, which a rename changes.
        own = None if any(x.old_path for x in commit.changes) else patches.get(commit.sha)
        if (commit.changes and not touched) or (own and not _stands(own, net)):
            undone.add(commit.sha)
        elif not touched or not parse_subject(commit.subject).informative or _is_in_passing(commit):
            continue
        elif own is None:
            told.update(line for line in net.added if line[0] in touched)
            pieces.append(Piece(commit, touched, len(touched)))
        else:
            if len(own.removed & told) <= len(own.removed) / 2 or not _only_mends(commit, own, net, pieces):
                pieces.append(Piece(commit, touched, _weight((own.added & net.added) | (own.removed & net.removed))))
            told |= own.added
    proper = list(filter(_is_proper, pieces))
    untold = _untold_paths(change, net.added, told)
    return NetWork([replace(piece, paths=piece.paths - untold) for piece in proper or pieces], undone)


def _is_proper(piece: Piece) -> bool:
    """The changelog and the lock file go with the work, and are none of their own."""
    roles = set(map(classify, piece.paths))
    keeps_the_log = Role.CHANGELOG in roles and Role.SOURCE not in roles and _OF_THE_LOG.search(piece.commit.subject)
    return not (keeps_the_log or roles <= {Role.CHANGELOG, Role.LOCK})


def _untold_paths(change: ChangeSet, added: set[tuple[str, str]], told: set[tuple[str, str]]) -> set[str]:
    """The files most of whose new words come from commits that are not spoken of."""
    every, theirs = (grouped((line[0], line) for line in lines) for lines in (added, told))
    untold = set()
    for file in change.files:
        if file.path in every:
            new = _words(every[file.path]).difference(re.findall(r"\w+", change.old_text(file) or ""))
            if len(new & _words(theirs.get(file.path, ()))) < _WORDS_TOLD * len(new):
                untold.add(file.path)
    return untold


def _is_in_passing(commit: Commit) -> bool:
    """`WIP: round the tax` still says what it does."""
    return bool(_IN_PASSING.match(commit.subject)) and not re.match(r"(?i)wip: +\S+ \S+ \S", commit.subject)


def _folded(step: Step) -> Commit:
    """As a rebase would leave it: `amend!` gives a new message, and `squash!` adds to it."""
    commit = step.commit
    for fixup in step.fixups:
        if fixup.subject.startswith("amend!") and fixup.body:
            subject, _, body = fixup.body.partition("\n")
            commit = replace(commit, subject=subject, body=body.strip())
        elif fixup.subject.startswith("squash!"):
            commit = replace(commit, body=f"{commit.body}\n\n{fixup.body}".strip())
    return commit


def _final_paths(change: ChangeSet, steps: Sequence[Step]) -> dict[str, str]:
    """Each name that a file of the net change had on the way, with the one that it has now."""
    paths = {name: file.path for file in change.files for name in (file.old_path, file.path) if name}
    for step in reversed(steps):
        for moved in step.commit.changes:
            if moved.old_path and moved.path in paths:
                paths.setdefault(moved.old_path, paths[moved.path])
    return paths


def _net_lines(change: ChangeSet) -> _Lines:
    lines = _Lines()
    for file in change.files:
        for hunk in () if file.role in NOT_AUTHORED else change.hunks(file):
            lines.added.update(_telling(file.path, hunk.added))
            lines.removed.update(_telling(file.path, hunk.removed))
    return lines


def _patches(change: ChangeSet, steps: Sequence[Step], paths: dict[str, str]) -> dict[str, _Lines]:
    """The lines that each commit changed in the files of the net change, if it changed any."""
    written = {file.path for file in change.files if file.role not in NOT_AUTHORED and change.hunks(file)}
    names = [name for name, path in paths.items() if path in written]
    shas = [step.commit.sha for step in steps]
    found = {}
    for sha, patch in headed_patches(change.repository.git, shas, names, "^$", change.job).items() if names else ():
        lines = _Lines()
        for part in re.split(r"(?m)^diff --git ", patch):
            header, _, hunks = part.partition("\n@@")
            named = re.findall(r"(?m)^(?:--- a|\+\+\+ b)/([^\t\n]+)", header)
            if named and (path := paths.get(named[-1])):
                lines.added.update(_telling(path, re.findall(r"(?m)^\+(.*)", hunks)))
                lines.removed.update(_telling(path, re.findall(r"(?m)^-(.*)", hunks)))
        if lines.added != lines.removed:
            found[sha] = _Lines(lines.added - lines.removed, lines.removed - lines.added)
    return found


def _telling(path: str, lines: Iterable[str]) -> Iterable[tuple[str, str]]:
    return ((path, line.strip()) for line in lines if re.search(r"\w", line))


def _weight(lines: Iterable[tuple[str, str]]) -> float:
    return sum(1 if classify(path) is Role.SOURCE else _BESIDE_CODE for path, _ in lines)


def _words(lines: Iterable[tuple[str, str]]) -> set[str]:
    return {word for _, line in lines for word in re.findall(r"\w+", line)}


def _stands(own: _Lines, net: _Lines) -> bool:
    """Whether enough of it is left: of its lines or, if those were edited later, of its new words.

    Where it changed source, that decides. Its tests may outlive what it was for.
    """
    in_source = _Lines(
        *({line for line in side if classify(line[0]) is Role.SOURCE} for side in (own.added, own.removed))
    )
    own = in_source if in_source.added or in_source.removed else own
    kept = len(own.added & net.added) + len(own.removed & net.removed)
    new = _words(own.added) - _words(own.removed)
    if kept >= _LINES_KEPT * (len(own.added) + len(own.removed)):
        return True
    return bool(new) and len(new & _words(net.added)) >= _WORDS_KEPT * len(new)


def _only_mends(commit: Commit, own: _Lines, net: _Lines, earlier: Sequence[Piece]) -> bool:
    """Whether it reworks a few lines that the base never had, gives no reason, and outdates no earlier subject."""
    reworks = own.removed and own.removed.isdisjoint(net.removed) and len(own.added) <= 2 * len(own.removed)
    is_much = _weight(own.added & net.added) > max(_FEW_LINES, _LINES_KEPT * _weight(net.added))
    if not reworks or is_much or paragraphs(commit.body):
        return False
    taken_away = _words(own.removed) - _words(net.added)
    return not any(taken_away.intersection(re.findall(r"\w+", piece.commit.subject)) for piece in earlier)
