"""One event in words: its release, its commit and its line in the changelog."""

from dataclasses import dataclass

from repotell.engine.documents.answer.queries.query import Event
from repotell.engine.documents.answer.queries.records import LogLine
from repotell.engine.documents.answer.queries.result import Result, bold
from repotell.engine.documents.answer.queries.scope import Scope, is_stable, release_words, sources_of
from repotell.engine.documents.explain.quotes import quoted
from repotell.engine.forges.citations import Source
from repotell.engine.git.refs import Tag
from repotell.engine.history.pull_requests import work_of
from repotell.engine.text.markdown import quotation, text
from repotell.engine.text.sentences import excerpt
from repotell.engine.text.templates import day
from repotell.indexes.history import Commit

_QUOTED = 400


@dataclass(frozen=True)
class Occasion:
    """It has a `commit`, a `logged` line or both. `by_words` says that only their words tie them to the subject."""

    label: str
    event: Event
    commit: Commit | None = None
    logged: LogLine | None = None
    is_last: bool = False
    by_words: bool = False


def told(scope: Scope, occasion: Occasion) -> Result:
    commit, logged, label = occasion.commit, occasion.logged, occasion.label
    verb = f"last {occasion.event}" if occasion.is_last else occasion.event
    tag = logged.tag if logged else None
    if commit and not logged:
        tag = scope.releases.first_containing(commit.sha)
    release = release_words(tag) if tag else ""
    if logged and logged.version and not tag:
        release = bold(logged.version)
    stable = scope.releases.first_containing(tag.commit) if logged and tag and not is_stable(tag) else None
    if stable and is_stable(stable):
        release = f"the pre-release {release}, and so in {release_words(stable)}"
    if not commit:
        lead = f"{label} was {verb} in {release}." if release else f"{label} has been {verb}, in no release yet."
    elif release and not (scope.query.says("who") or occasion.is_last):
        by = f"{text(scope.person(commit.author).name)} on {day(commit.authored)}"
        lead = f"{label} was {verb} in {release}, by {by}: {scope.cited(commit)}."
    else:
        shipped = f"was first released in {release}" if release else "is in no release yet"
        by = bold(scope.person(commit.author).name)
        lead = f"{by} {verb} {label} on {bold(day(commit.authored))}, in {scope.cited(commit)}. That {shipped}."
    blocks, sources = [], sources_of([commit] if commit else [])
    if logged:
        blocks += [f"{scope.links.file(logged.path, logged.line)} says:", quotation(excerpt(logged.words, _QUOTED))]
        sources.append(Source(logged.path, logged.line, logged.line))
    elif commit:
        blocks.append(quoted(work_of(commit).body, _QUOTED))
    going_by = ", going by the words of the changelog and of commit messages" if occasion.by_words else ""
    lead = f"{whether_in(scope, tag, commit, is_released=bool(release))}{lead}"
    lacks_author = scope.query.says("who") and not commit
    if lacks_author:
        lead += " No commit was found for that, so it is not known by whom."
    return Result(lead, f"when {label} was {verb}{going_by}", blocks, sources, found=not lacks_author)


def whether_in(scope: Scope, tag: Tag | None, commit: Commit | None, *, is_released: bool) -> str:
    """For "is it in 1.2?": whether that release has the change."""
    asked = scope.query.filter.end
    if not asked or not scope.query.says("whether") or (is_released and not tag):
        return ""
    holders = [one for one in (commit and commit.sha, tag and tag.commit) if one]
    if any(scope.history.is_ancestor(sha, scope.commit_of(asked)) for sha in holders):
        return f"Yes, {text(asked)} has that change. "
    return f"No, {text(asked)} does not have that change. "
