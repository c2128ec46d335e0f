"""An event that only words can date: those of the changelog, and of commit messages."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.documents.answer.queries.query import Event
from repotell.engine.documents.answer.queries.records import Record, Records
from repotell.engine.documents.answer.queries.result import Result, bold, bullets
from repotell.engine.documents.answer.queries.scope import Scope, sources_of
from repotell.engine.documents.answer.queries.targets import changes_to, find_target, named_after
from repotell.engine.documents.answer.queries.telling import Occasion, told
from repotell.engine.history.change_kinds import is_cosmetic
from repotell.engine.history.copies import Copies
from repotell.engine.ownership.team import YEAR
from repotell.engine.prose.checker import is_english
from repotell.engine.text.markdown import code, text
from repotell.engine.text.paths import Role, classify
from repotell.engine.text.templates import listing
from repotell.indexes.history import Commit

_SURE = 0.7
_EVERY_WORD = 0.99
_WORTH_SHOWING = 0.4
_AS_GOOD = 0.12
_NEAREST = 4
_ASIDE = re.compile(r"(?i)\b(?:tests?|docs?|documentation|examples?|readme|changelog|comments?|notes?|ci)\b")


def of_topic(scope: Scope, records: Records, event: Event) -> Result:
    topic = scope.query.subject.topic
    label = f"“{text(topic)}”"
    logged, committed = records.logged(), records.committed()
    items = _fitting(logged, event)
    commits = _fitting([one for one in committed if one.commit and _could_do(one.commit, event, topic)], event)
    best = max((record.fit for record in (*items, *commits)), default=0)
    if best >= _SURE:
        items, commits = (
            [one for one in found if one.fit >= max(best - _AS_GOOD, _SURE)] for found in (items, commits)
        )
        occasion = _chosen(scope, label, event, items, commits)
        result = _with_doubts(told(scope, occasion), records, occasion)
        return _unless_older(scope, result, occasion, committed) if event is Event.ADDED else result
    if event is Event.ADDED and (target := named_after(scope, topic)) and not scope.history.shallow:
        for commit in scope.load(entry.sha for entry in scope.unfiltered().entries(target.paths)[-1:]):
            return told(scope, Occasion(target.label, event, commit))
    return _nearest(scope, label, event, logged, committed)


def _fitting(records: Sequence[Record], event: Event) -> list[Record]:
    """Many a fix, and many a feature, is not called one."""
    if event is Event.CHANGED:
        return list(records)
    plain = (event,) if event in (Event.REMOVED, Event.DEPRECATED, Event.STABILISED) else (event, None)
    found = [record for record in records if record.event in plain and record.fit >= _SURE]
    if event is Event.ADDED:
        return [record for record in found if record.event or record.logged] or found
    return [record for record in found if record.event] or found


def _could_do(commit: Commit, event: Event, topic: str) -> bool:
    """What befalls a feature changes more than its docs and its tests."""
    if event is Event.CHANGED or _ASIDE.search(topic):
        return not commit.is_merge
    if event is not Event.ADDED:
        roles = {classify(change.path) for change in commit.changes}
        is_beside = bool(roles) and not commit.is_merge and roles <= {Role.DOCS, Role.TEST}
        says_so = Role.SOURCE not in roles and _ASIDE.search(commit.subject)
        return not (is_beside or says_so) or bool(re.search(r"\b\d", topic))
    is_aside = is_cosmetic(commit) or _ASIDE.match(re.sub(r"(?i)^add\w* (?:an? |more )?", "", commit.subject))
    return not is_aside and any(classify(change.path) is Role.SOURCE for change in commit.changes)


def _chosen(scope: Scope, label: str, event: Event, items: list[Record], records: list[Record]) -> Occasion:
    """What is added or deprecated is so from its first mention. Otherwise the best fit counts, and then the newest."""
    is_first = event in (Event.ADDED, Event.DEPRECATED, Event.STABILISED)
    if not is_first:
        items, records = (sorted(found, key=lambda record: record.fit)[::-1] for found in (items, records))
    commits = [record.commit for record in records[:_NEAREST] if record.commit]
    tags = {commit.sha: scope.releases.first_containing(commit.sha) for commit in commits}

    def shipped(commit: Commit) -> float:
        return tag.time if (tag := tags[commit.sha]) else math.inf

    # A fix that was copied to other branches shipped with the first of its copies.
    same = {commits[0].sha, *Copies(commits).of(commits[0])} if commits else set()
    commit = min((one for one in commits if is_first or one.sha in same), key=shipped, default=None)
    item = items[0].logged if items else None
    if item and commit and is_first and item.tag and shipped(commit) < item.tag.time and not items[0].event:
        item = None
    if item:
        commit = next((one for one in commits if tags[one.sha] == item.tag and (item.tag or not item.version)), None)
    return Occasion(label, event, commit, item, by_words=True)


def _with_doubts(result: Result, records: Records, occasion: Occasion) -> Result:
    said = f"{occasion.logged.text if occasion.logged else ''} {occasion.commit.message if occasion.commit else ''}"
    if not (lacking := records.lacking(said)):
        return result
    doubt = f"That does not mention {listing(list(map(code, lacking)))}, so it may not be the one."
    return replace(result, blocks=[*result.blocks, doubt], found=all(map(is_english, lacking)))


def _unless_older(scope: Scope, result: Result, occasion: Occasion, committed: Sequence[Record]) -> Result:
    """A commit such as "Add SSL to the control app" did not add the app, if one long before it speaks of that."""
    tag = occasion.logged.tag if occasion.logged else None
    if not (time := occasion.commit.authored if occasion.commit else tag and tag.time):
        return result
    topic = scope.query.subject.topic
    speaking = (record.commit for record in committed if record.fit >= _EVERY_WORD and record.commit)
    for commit in (one for one in speaking if one.authored < time - YEAR and _could_do(one, Event.ADDED, topic)):
        lead = (
            f"It is not clear when {occasion.label} was added. The first commit to speak of it is {scope.line(commit)}."
        )
        blocks = [f"A later one reads like its addition: {result.lead}"]
        return Result(lead, result.read_as, blocks, [*sources_of([commit]), *result.sources], found=False)
    return result


def _nearest(scope: Scope, label: str, event: Event, logged: Sequence[Record], committed: Sequence[Record]) -> Result:
    lead = f"Neither the changelog nor any commit's message clearly says when {label} was {event}."
    read_as = f"when {label} was {event}"
    near = [record for record in (*logged, *committed) if record.fit >= _WORTH_SHOWING]
    near = sorted(near, key=lambda record: (-round(record.fit, 1), record.event is not event))[:_NEAREST]
    commits = [record.commit for record in near if record.commit]
    if (not near or scope.query.subject.name) and (target := find_target(scope, search=False)):
        near = []
        commits = changes_to(scope, target, _NEAREST)
        lead += f" These last changed {target.label}:" if commits else ""
    elif near:
        lead += " These come closest:"
    lines = [f"{bold(r.logged.version or 'Unreleased')}: {text(r.logged.words)}" for r in near if r.logged]
    for commit in commits:
        tag = scope.releases.first_containing(commit.sha)
        lines.append(f"{scope.line(commit)} · {bold(tag.name) if tag else 'in no release yet'}")
    return Result(lead, read_as, [bullets(lines)], sources_of(commits), found=False)
