"""One person's areas and work."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.documents.answer.queries.holdings import authored_files, holdings_of
from repotell.engine.documents.answer.queries.result import Result, bold, bullets, some, table
from repotell.engine.documents.answer.queries.scope import Scope, sources_of
from repotell.engine.documents.answer.queries.targets import find_target
from repotell.engine.history.change_kinds import is_cosmetic, is_upkeep
from repotell.engine.history.people import Person
from repotell.engine.history.pull_requests import subject_of
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.engine.text.templates import counted, day, percent
from repotell.indexes.history import Commit

_NAMED = 3
_SHOWN = 8
_MOST_BLAMED = 60
_FEW_FILES = 5
_MANY_COMMITS = 30
_BESIDE_SOURCE = 0.4


def answer(scope: Scope) -> Result:
    """Of everyone who goes by the name, since it is not ours to guess."""
    query, results = scope.query, []
    people = _meant(scope)
    for person in people[:_NAMED]:
        own = Scope(scope.names, scope.job, replace(query, filter=replace(query.filter, people=(person,))))
        results.append(_of_person(own, person))
    first, *others = results
    if not others:
        return first
    label = scope.names.directory(scope.job).label
    lead = f"The question fits {some([bold(label(person)) for person in people], _SHOWN)}."
    sources = [source for result in results for source in result.sources]
    return Result(lead, "the work of each", [result.lead for result in results], sources)


def _meant(scope: Scope) -> Sequence[Person]:
    """Of several, those who have commits to the path and in the period that are asked about."""
    people, path = scope.query.filter.people, scope.query.subject.path
    if len(people) < 2:
        return people
    authors = {scope.person(entry.author) for entry in scope.entries([path] if path else ())}
    return [person for person in people if person in authors] or people


def _of_person(scope: Scope, person: Person) -> Result:
    target, subject = find_target(scope, search=False), scope.query.subject
    is_meant = subject.path or subject.name or scope.query.says("whether")
    if target and not is_meant and not scope.entries(target.paths):  # some word only happens to name code
        target = None
    where = f" to {target.label}" if target else ""
    read_as = f"the commits{scope.by}{where}{scope.span}, merges aside"
    commits = scope.load(entry.sha for entry in scope.entries(target.paths if target else ()) if not entry.is_merge)
    if not commits:
        last = f"Their last commit anywhere was on {day(person.last)}."
        return Result(f"{bold(person.name)} has no commits{where}{scope.span} on this branch. {last}", read_as)
    touched, weights = _touched(commits)
    paths = [path for path, _ in weights.most_common()]
    first, last = (day(pick(commit.authored for commit in commits)) for pick in (min, max))
    days = f"on {last}" if first == last else f"from {first} to {last}"
    made = f"{counted(len(commits), 'commit')}{where} {days}"
    named = some([scope.place(path) for path in paths[:_NAMED]], _NAMED)
    lead = f"{bold(person.name)} made {made}."
    if paths:
        lead = f"{bold(person.name)} worked {'mostly ' if paths[_NAMED:] else ''}on {named}, in {made}."
    shown = sorted(commits, key=lambda commit: -_substance(commit, paths[:_SHOWN]))[:_SHOWN]
    blocks = [bullets((scope.line(commit, author=False) for commit in shown), len(commits) - len(shown))]
    if len(commits) > _MANY_COMMITS:
        blocks.insert(0, _areas(commits, touched))
    if scope.query.says("own") and paths:
        lead, held = _owned(scope, person, paths), lead
        blocks.insert(0, held)
        read_as = f"the lines that blame gives them in the {_MOST_BLAMED} files they changed most, and {read_as}"
    return Result(lead, read_as, blocks, sources_of(shown))


def _touched(commits: Sequence[Commit]) -> tuple[dict[str, set[str]], Counter[str]]:
    """For each file, under its latest name: its commits, and their weight. A sweep counts for little in each file."""
    touched: dict[str, set[str]] = {}
    weights: dict[str, float] = {}
    renamed: dict[str, str] = {}
    for commit in commits:
        for change in commit.changes:
            path = renamed.get(change.path, change.path)
            if change.old_path:
                renamed[change.old_path] = path
            if (role := classify(path)) not in (*NOT_AUTHORED, Role.CHANGELOG) and change.status != "D":
                worth = 1 if role is Role.SOURCE else _BESIDE_SOURCE
                touched.setdefault(path, set()).add(commit.sha)
                weights[path] = weights.get(path, 0) + worth / max(len(commit.changes) / _FEW_FILES, 1)
    return touched, Counter({path: round(weight * 1000) for path, weight in weights.items()})


def _substance(commit: Commit, main_paths: Sequence[str]) -> float:
    """Features in their main files come before fixes, and those before upkeep."""
    sources = sum(classify(change.path) is Role.SOURCE for change in commit.changes)
    is_central = any(change.path in main_paths for change in commit.changes)
    is_new = subject_of(commit).declared == "added" or commit.subject.lower().startswith(
        ("add", "implement", "support")
    )
    is_minor = is_cosmetic(commit) or is_upkeep(commit)
    return math.log(1 + min(sources, _FEW_FILES)) + is_central + is_new - 3 * is_minor


def _areas(commits: Sequence[Commit], touched: dict[str, set[str]]) -> str:
    folders: dict[str, set[str]] = {}
    for path, shas in touched.items():
        folders.setdefault(path.rpartition("/")[0], set()).update(shas)
    busiest = sorted(folders, key=lambda folder: -len(folders[folder]))[:_FEW_FILES]
    rows = [
        (code(f"{name}/") if name else "Top level", len(folders[name]), percent(len(folders[name]) / len(commits)))
        for name in busiest
    ]
    return table(("Folder", "Commits", "Of theirs"), rows)


def _owned(scope: Scope, person: Person, paths: Sequence[str]) -> str:
    # A file that someone else moved is found by its name.
    standing = (scope.names.paths_like(path) or scope.names.paths_like(path.rpartition("/")[2])[:1] for path in paths)
    today = list(dict.fromkeys(path for found in standing for path in found))[:_MOST_BLAMED]
    holdings = holdings_of(scope, authored_files(scope, today)) if today else {}
    held = sorted((path for path in holdings if holdings[path].held[person]), key=lambda p: -holdings[p].held[person])
    if not held:
        return f"No line by {bold(person.name)} is left in the files that they changed most."
    parts = [
        Markdown(f"{scope.place(path)} ({holdings[path].held[person]:,} of {counted(holdings[path].lines, 'line')})")
        for path in held[:_NAMED]
    ]
    return f"Today {bold(person.name)} holds most in {some(parts, _NAMED)}."
