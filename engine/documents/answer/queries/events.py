"""When, by whom and in which release something was added, removed, deprecated, fixed or changed."""

from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.answer.queries import traces
from repotell.engine.documents.answer.queries.query import Event
from repotell.engine.documents.answer.queries.records import LogLine, Records
from repotell.engine.documents.answer.queries.result import Result, bold, bullets
from repotell.engine.documents.answer.queries.scope import Scope, is_stable, sources_of
from repotell.engine.documents.answer.queries.spellings import definitions, last_part, spelled
from repotell.engine.documents.answer.queries.targets import Target, changes_to, find_target
from repotell.engine.documents.answer.queries.telling import Occasion, told
from repotell.engine.documents.answer.queries.topics import of_topic
from repotell.engine.forges.citations import Source
from repotell.engine.git.refs import Tag
from repotell.engine.text.markdown import code, text
from repotell.engine.text.templates import day

_BEFORE = 4


def answer(scope: Scope) -> Result | None:
    query, subject = scope.query, scope.query.subject
    event = query.event or Event.ADDED
    if not subject:
        return _first_or_last(scope)
    if event is Event.CHANGED and (target := find_target(scope, search=False)):
        return _last_change(scope, target)
    if subject.path and (subject.lines or not subject.topic):
        return _of_path(scope, event)
    if event is Event.REMOVED and (dropped := traces.platform_dropped(scope, subject.topic)):
        return told(scope, Occasion(f"Support for {text(subject.topic)}", event, dropped))
    name = subject.name or subject.topic
    defined = definitions(scope, scope.head, name, subject.path)
    is_defined = any(found.kind in CALLABLE | TYPES for _, found in defined)
    # A plain word is a topic before it is a name, unless the question calls it a function or gives it a capital.
    is_name = bool(subject.name) or (is_defined and (name.istitle() or query.says("symbol")))
    scope = scope.at_home(defined[0][0]) if defined and is_name else scope
    records = Records(scope, subject.topic)
    if is_name and (result := _of_name(scope, records, event, name)):
        return result
    by_words = of_topic(scope, records, event)
    if not by_words.found and is_defined and not is_name:
        return _of_name(scope, records, event, name) or by_words
    return by_words


def _first_or_last(scope: Scope) -> Result:
    query = scope.query
    is_first = query.event is Event.ADDED or (query.event is None and not query.filter.people)
    if query.event not in (None, Event.ADDED, Event.CHANGED) or (query.says("releases") and is_first):
        lead = "The question does not say what it is about. Name a file, a definition, a commit or a topic."
        return Result(lead, "when something changed", found=False)
    which = f"the {'first' if is_first else 'latest'} commit{scope.by}{scope.span}"
    if not (entries := scope.entries()):
        return Result(f"There is no commit{scope.by}{scope.span}.", which)
    roots = [entry for entry in entries if not entry.parents] or entries
    (commit,) = scope.load([min(reversed(roots), key=lambda entry: entry.time).sha if is_first else entries[0].sha])
    if is_first and scope.history.shallow:
        return Result("This clone is shallow, so it does not hold the first commit.", which, found=False)
    made = f"on {bold(day(commit.authored))}"
    if not query.filter.people:
        made = f"by {bold(scope.person(commit.author).name)} {made}"
    return Result(f"T{which[1:]} was made {made}: {scope.cited(commit)}.", which, sources=sources_of([commit]))


def _last_change(scope: Scope, target: Target) -> Result:
    if not (commits := changes_to(scope, target, _BEFORE)):
        lead = f"This clone has no commit{scope.by} that changed {target.label}{scope.span}."
        return Result(lead, f"the last change to {target.label}", found=False)
    result = told(scope, Occasion(target.label, Event.CHANGED, commits[0], is_last=True))
    before = ["Before that:", bullets(map(scope.line, commits[1:]))] if commits[1:] else []
    return replace(result, blocks=[*result.blocks, *before], sources=[*sources_of(commits), *target.sources(scope)])


def _of_path(scope: Scope, event: Event) -> Result | None:
    if not (target := find_target(scope)):
        return None
    if target.lines or event in (Event.FIXED, Event.DEPRECATED, Event.STABILISED):
        return _last_change(scope, target)
    entries = scope.unfiltered().entries(target.paths)
    if not entries or (event is Event.ADDED and scope.history.shallow):
        return Result(f"This clone has no commit that added {target.label}.", "the history of a path", found=False)
    if event is Event.REMOVED and scope.names.paths_like(target.paths[0]):
        return _last_change(scope, target)
    (commit,) = scope.load([entries[-1 if event is Event.ADDED else 0].sha])
    return told(scope, Occasion(target.label, event, commit))


def _of_name(scope: Scope, records: Records, event: Event, name: str) -> Result | None:
    """The code shows when a name came and went. The changelog is believed where it knows better."""
    mentions = records.naming(last_part(name) if traces.is_distinctive(name) else name)
    logged = [record.logged for record in mentions if record.event is event and record.logged]
    if event is Event.ADDED:
        return _added(scope, name, logged, is_first_mention=bool(logged) and logged[0] is mentions[0].logged)
    if event is Event.REMOVED:
        return _removed(scope, name, logged)
    if event is Event.DEPRECATED and logged:
        return told(scope, Occasion(code(name), event, logged=logged[0]))
    commit = traces.deprecation(scope, name) if event is Event.DEPRECATED else None
    return told(scope, Occasion(code(name), event, commit)) if commit else None


def _added(scope: Scope, name: str, logged: Sequence[LogLine], *, is_first_mention: bool) -> Result | None:
    commits = traces.origins(scope, name)
    tags = [scope.releases.first_containing(commit.sha) for commit in commits]
    for item in logged:
        for commit, tag in zip(commits, tags, strict=True):
            if _is_in(scope, item, tag):
                return told(scope, Occasion(code(name), Event.ADDED, commit, item))
    if is_first_mention and (not commits or _knows_better(scope, name, logged[0], tags[0])):
        return told(scope, Occasion(code(name), Event.ADDED, logged=logged[0]))
    return told(scope, Occasion(code(name), Event.ADDED, commits[0])) if commits else None


def _is_in(scope: Scope, item: LogLine, tag: Tag | None) -> bool:
    """A changelog may list it under a pre-release."""
    if not item.tag:
        return not tag and not item.version
    return item.tag == tag or (not is_stable(item.tag) and scope.releases.first_containing(item.tag.commit) == tag)


def _knows_better(scope: Scope, name: str, item: LogLine, traced: Tag | None) -> bool:
    """Whether it has the name before the code seems to, and that release bears it out.

    An option may also have been spelled before it was ours, as another program's.
    """
    if not traces.is_distinctive(name) or not item.version:
        return False
    if not item.tag:
        return True
    is_earlier = not traced or item.tag.time < traced.time
    if not is_earlier:
        return name.startswith("--")
    return bool(spelled(scope, item.tag.commit, last_part(name).lstrip("-"), anywhere=True))


def _removed(scope: Scope, name: str, logged: Sequence[LogLine]) -> Result | None:
    label = code(name)
    standing = [pair for pair in definitions(scope, scope.head, name) if pair[1].kind != "field"]
    if standing and name == scope.query.subject.topic and last_part(name) == name and traces.is_distinctive(name):
        path, found = standing[0]
        lead = f"{label} has not been removed: it is defined in {scope.links.file(path, found.line)}."
        said = bullets(f"{bold(item.version or 'Unreleased')}: {text(item.words)}" for item in logged[-2:])
        return Result(lead, f"when {label} was removed", [said], [Source(path, found.line, found.line)])
    last = logged[-1] if logged and not standing else None
    commit = traces.removal(scope, name, last.tag if last else None)
    return told(scope, Occasion(label, Event.REMOVED, commit, last)) if commit or last else None
