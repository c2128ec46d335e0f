"""The commits at which a name came into the code and left it, wherever it moved meanwhile."""

import re
from collections.abc import Callable
from posixpath import basename

from repotell.engine.code.minimums import minimums_at
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.documents.answer.queries.spellings import definitions, last_part, spelled, turning_point
from repotell.engine.git.objects import read_file
from repotell.engine.git.refs import Tag
from repotell.engine.retrieval.terms import parts
from repotell.indexes.history import Commit

_MOST_PROBES = 16
_OPENING_LINES = 12
_PLATFORM = re.compile(r"([A-Za-z]+)(?:\.js)? v?(\d+(?:\.\d+)?)")


def is_distinctive(name: str) -> bool:
    """Whether it is unlikely to be spelled for another thing."""
    return name.startswith("--") or len(parts(last_part(name))) > 1


def origins(scope: Scope, name: str) -> list[Commit]:
    """The commit that first spelled it, if it is distinctive, and the one that first defined it. The likelier is first.

    Empty if it never stood in the code, or already does where a shallow clone is cut.
    """
    scope.job.progress(f"Looking for {name[:80]} in the history")
    if not (seen := _last_seen(scope, name)):
        return []
    defines = _defining(scope, name, seen)
    signs = [_spelling(scope, name)] if is_distinctive(name) or not defines else []
    shas = [turning_point(scope, sign, seen) for sign in (*signs, defines) if sign and sign(seen)]
    return [] if not scope.history.shallow.isdisjoint(shas) else scope.load(shas)


def deprecation(scope: Scope, name: str) -> Commit | None:
    """The commit from which the start of its definition speaks of that."""

    def is_marked(sha: str) -> bool:
        for path, found in definitions(scope, sha, name):
            lines = (read_file(scope.git, sha, path) or "").split("\n")
            if (
                "deprecat"
                in " ".join(lines[found.start_line - 1 : min(found.line + _OPENING_LINES, found.end_line)]).lower()
            ):
                return True
        return False

    seen = _last_seen(scope, name)
    return scope.load([turning_point(scope, is_marked, seen)])[0] if seen and is_marked(seen) else None


def platform_dropped(scope: Scope, topic: str) -> Commit | None:
    """For a topic such as "Python 3.8": the commit from which a manifest at the top asks for a later version."""
    if not (asked := _PLATFORM.fullmatch(topic)):
        return None

    def verdicts(sha: str) -> list[bool]:
        found = minimums_at(scope.git, sha, scope.job)
        return [one.excludes(asked[2]) for one in found if one.platform.lower().startswith(asked[1].lower())]

    if not any(verdicts(scope.head)):
        return None
    (commit,) = scope.load([turning_point(scope, lambda sha: any(verdicts(sha)), scope.head)])
    return commit if commit.parents and verdicts(commit.parents[0]) else None


def removal(scope: Scope, name: str, release: Tag | None = None) -> Commit | None:
    """By the `release` that is said to have removed it, if there is one."""
    scope.job.progress(f"Looking for {name[:80]} in the history")
    previous = scope.releases.previous(release) if release else None
    seen = previous.commit if previous else _last_seen(scope, name)
    tip = release.commit if release else scope.head
    if not seen:
        return None
    is_present = _defining(scope, name, seen) or _spelling(scope, name)
    if is_present(tip) or not is_present(seen):
        return None
    (commit,) = scope.load([turning_point(scope, lambda sha: not is_present(sha), tip, seen)])
    # A branch that began before the name came lacks it too, without having removed it.
    return commit if commit.parents and is_present(commit.parents[0]) else None


def _last_seen(scope: Scope, name: str) -> str | None:
    """A commit that has it: HEAD, or one of a few spread over the main line, which lie closer together near its end."""
    line = scope.history.first_parents([scope.head], scope.job)
    places = {int((len(line) - 1) * (step / _MOST_PROBES) ** 2) for step in range(_MOST_PROBES + 1)}
    is_spelled = _spelling(scope, name if is_distinctive(name) else last_part(name))
    return next((line[at] for at in sorted(places) if is_spelled(line[at])), None)


def _spelling(scope: Scope, name: str) -> Callable[[str], bool]:
    """Whether a commit spells it. A table of options may list them without their dashes, so the docs count too."""
    word = last_part(name) if is_distinctive(name) else name
    anywhere = name.startswith("--") or last_part(word) != word
    return lambda sha: bool(spelled(scope, sha, word, anywhere=anywhere))


def _defining(scope: Scope, name: str, seen: str) -> Callable[[str], bool] | None:
    """Whether a commit defines what `seen` does under this name. None if that is nothing, or only a value."""
    found = definitions(scope, seen, name)
    if not found or (is_distinctive(name) and found[0][1].kind not in CALLABLE | TYPES):
        return None
    path, meant = found[0]
    # A class may have been renamed and a file moved, so they count only where they tell namesakes apart.
    by_owner = last_part(name) != name and len({other.owner for _, other in found}) > 1
    by_file = not is_distinctive(name) and len({there for there, other in found if other.owner == meant.owner}) > 1

    def defines(sha: str) -> bool:
        return any(
            (not by_owner or other.owner == meant.owner) and (not by_file or basename(there) == basename(path))
            for there, other in definitions(scope, sha, name)
        )

    return defines
