"""A document's symbols. One is stale only if the code once defined it, and now has no such word."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.changes.reading import commit_change
from repotell.engine.changes.symbols import symbol_changes
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import CALLABLE, TYPES, Definition
from repotell.engine.code.repo_map import stands_alone
from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.documents.overview.check.tree import Fate, Tree
from repotell.engine.git.grep import lines_with
from repotell.engine.git.objects import source_text
from repotell.engine.text.paths import Role, classify, suffix

_NAME = re.compile(r"[.#@$]?([A-Za-z_]\w*(?:(?:\.|::|#|->|\\)[A-Za-z_]\w*)*)[!?]?(?:\([^()]*\))?")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*(?:#(?![a-z\[])|//|/\*|\* ).*")
_PROSE = (Role.DOCS, Role.CHANGELOG)
_EACH_COMMIT, _MOST_COMMITS, _DOCUMENT_COMMITS = 12, 50_000, 6
_MOST_STEPS, _LATEST_EDITS = 8, 4


class _Definition(NamedTuple):
    path: str
    qualified: str


def name_in(text: str) -> str:
    """With dots between its parts, or empty if the text is not the name of a symbol."""
    match = _NAME.fullmatch(text)
    return re.sub(r"::|#|->|\\", ".", match[1]) if match and not language_of(text) else ""


def lost_names(tree: Tree, sources: Sources, names: Collection[str], written: Sequence[str]) -> dict[str, Fate]:
    """`written` are the commits that changed the document, the latest first."""
    if not names:
        return {}
    words = _words_by_file(tree)
    present = set[str]().union(*words.values())
    missing = {name for name in names if _is_missing(name, present, words, sources)}
    found: dict[str, _Definition] = {}
    for commit in _probes(tree, written) if missing else ():
        found |= _defined_at(tree, commit, missing - found.keys())
    fates = {name: _fate(tree, sources, definition) for name, definition in found.items()}
    return {name: fate for name, fate in fates.items() if fate}


def _words_by_file(tree: Tree) -> dict[str, set[str]]:
    """Comments aside: they outlive what they speak of."""
    paths = [path for path, file in tree.snapshot.files.items() if file.role not in _PROSE or language_of(path)]
    return {
        path: set(re.findall(r"\w+", f"{path} {_COMMENT_LINE.sub('', source_text(content))}"))
        for path, content in tree.snapshot.contents([path for path in paths if suffix(path) != ".md"], tree.job)
    }


def _is_missing(name: str, present: set[str], words: dict[str, set[str]], sources: Sources) -> bool:
    *qualifiers, last = name.split(".")
    if last not in present:
        return True
    if not qualifiers or not (owner := qualifiers[-1])[0].isupper():
        return False
    # Another type may have a member of that name. This one has lost it only if it could inherit nothing.
    homes = [path for path, own in words.items() if owner in own and classify(path) is Role.SOURCE]
    sources.load(homes)
    parts = [(path, d) for path in homes for d in sources.outline(path).definitions if owner in (d.name, d.owner)]
    return not any(last in words[path] or found.bases for path, found in parts)


def _probes(tree: Tree, written: Sequence[str]) -> list[str]:
    """Where to look: at each of the last commits, ever more sparsely before them, and where the document changed."""
    history = tree.repository.history
    commits = history.rev_list([history.head()], limit=_MOST_COMMITS, job=tree.job)
    places = [*range(_EACH_COMMIT), *(_EACH_COMMIT * 2**step for step in range(len(commits).bit_length()))]
    sampled = [commits[place] for place in places if place < len(commits)]
    chosen = {*sampled, *written[:_DOCUMENT_COMMITS], *written[-1:]}
    return [commit for commit in commits if commit in chosen]


def _defined_at(tree: Tree, commit: str, names: Collection[str]) -> dict[str, _Definition]:
    lasts = {name.rpartition(".")[2] for name in names}
    rows = lines_with(tree.repository.git, commit, lasts, job=tree.job) or ()
    paths = sorted({path for path, _ in rows if language_of(path) and classify(path) is Role.SOURCE})
    if not paths:
        return {}
    then = Sources(tree.repository, commit_snapshot(tree.repository, commit, tree.job, attributes=False), tree.job)
    then.load(paths)
    found: dict[str, _Definition] = {}
    for path in paths:
        definitions = then.outline(path).definitions
        for definition in definitions:
            if definition.name in lasts and definition.kind != "impl" and stands_alone(definitions, definition):
                for name in names:
                    if _means(name, path, definition):
                        found.setdefault(name, _Definition(path, definition.qualified))
    return found


def _means(name: str, path: str, definition: Definition) -> bool:
    """What stands before the name must be its type, its module or its package: `os.remove` is not the project's."""
    *qualifiers, last = name.split(".")
    if last != definition.name:
        return False
    if not qualifiers:  # a plain word in a manual is more often a value or an option than some type's member
        is_whole = not definition.owner and definition.kind in CALLABLE | TYPES
        return is_whole or bool(re.search(r"_|[a-z][A-Z]", last))
    around = re.findall(r"\w+", f"{path} {definition.owner}".lower().replace("-", "_"))
    return qualifiers[-1].lower().lstrip("_") in {word.lstrip("_") for word in around}


def _fate(tree: Tree, sources: Sources, start: _Definition) -> Fate | None:
    """Follows it through renames and moves. None if it has only moved, and so is still there."""
    current, commit = start, None
    for _ in range(_MOST_STEPS):
        if any(found.qualified == current.qualified for found in sources.outline(current.path).definitions):
            return Fate(current.qualified, commit) if current.qualified != start.qualified else None
        sha, following = next(_departures(tree, current), (None, None))
        if current.qualified == start.qualified:
            commit = sha
        if not following:
            break
        current = following
    return Fate(None, commit)


def _departures(tree: Tree, definition: _Definition) -> Iterator[tuple[str | None, _Definition | None]]:
    """The change that took it from its file, with what it became."""
    for sha, change in _changes_to(tree, definition):
        for symbol in symbol_changes(change):
            if symbol.old and (symbol.old_path, symbol.old.qualified) == definition and symbol.change != "changed":
                yield sha, _Definition(symbol.path, symbol.new.qualified) if symbol.new else None
        for file in change.files:
            if file.old_path == definition.path != file.path:
                yield sha, _Definition(file.path, definition.qualified)


def _changes_to(tree: Tree, definition: _Definition) -> Iterator[tuple[str | None, ChangeSet]]:
    if any(definition.path in (file.path, file.old_path) for file in tree.uncommitted.files):
        yield None, tree.uncommitted
    history = tree.repository.history
    name = definition.qualified.rpartition(".")[2]
    shas = history.search(tree.job).changing_pattern(name, "HEAD", definition.path)[:_LATEST_EDITS]
    for commit in history.commits(shas, tree.job):
        yield commit.sha, commit_change(tree.repository, tree.job, commit)
