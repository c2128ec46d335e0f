"""What a squash's list of commits says that its title does not."""

import re

from msgspec import Struct
from msgspec.structs import replace

from repotell.engine.forges.messages import squashed_messages
from repotell.engine.history.declarations import breaking_notes, declaration
from repotell.engine.history.pull_requests import Work
from repotell.engine.history.subjects import Subject, declared_subject
from repotell.engine.history.vocabulary import empty_words, says
from repotell.engine.text.paths import Role, classify

_MOST_MESSAGES = 200
_NEWS = ("breaking", "security", "added", "removed", "deprecated", "fixed", "performance")
"""The kinds that users must hear of, the weightiest first."""
_PREFIXED = re.compile(r"^(?:[*-] | {4})(?:.{0,80}:|\W)|^Changelog", re.MULTILINE)
_STEM = 4
_OF_THE_REVIEW = re.compile(
    r"(?i)\b(?:review\w*|feedback|comments?|suggestions?|nits?|tests?|lint\w*|types?|ci|build|format\w*|conflicts?|"
    r"rebase|docs?|changelog|changeset|imports?|snapshots?|pr)\b"
)


class Part(Struct, frozen=True):
    """One change of a squash. `details` are lesser ones, to be listed beneath it."""

    subject: Subject
    body: str
    details: tuple[str, ...] = ()


def listed_parts(work: Work) -> list[Part]:
    """Each listed commit that says something, and that its author did not mark to be skipped."""
    parts = []
    for message in squashed_messages(work.body)[:_MOST_MESSAGES]:
        title, _, body = message.partition("\n")
        subject = declared_subject(title, body)
        if subject.informative and not subject.text.startswith("Merge ") and not declaration(title, body).skipped:
            parts.append(Part(subject, body))
    return parts


def parts_of(work: Work, title: Subject) -> list[Part]:
    """For a title that says something. Most listed commits are steps towards it, and those add nothing."""
    if not (news := _news_in(work)):
        return [Part(title, work.body)]
    own = [part for part in news if _words(part.subject) & _words(title)]
    others = [part for part in news if part not in own]
    # A title such as "Sprint 12" only bundles several changes. Over one, it is that change's name.
    if not title.declared and not own and len(others) > 1:
        return [_numbered(part, title) for part in others]
    kind = min((part.subject.declared for part in own or others), key=_weight)
    if not title.declared or (own and kind == "breaking"):
        title = replace(title, declared=kind)
    apart = [part for part in others if _stands_apart(part.subject, title)]
    details = dict.fromkeys(part.subject.text for part in others if part not in apart)
    body = work.body
    for part in apart:
        if breaking_notes(part.body):
            body = body.replace(part.body, "")
    if title.declared == "breaking" or breaking_notes(body):  # its own lines tell how to upgrade
        details = {}
    return [Part(title, body, tuple(details)), *(_numbered(part, title) for part in apart)]


def _news_in(work: Work) -> list[Part]:
    """The listed commits that declare something for users."""
    if work.merge or not _PREFIXED.search(work.body):
        return []
    listed = listed_parts(work)
    prefixed = [part for part in listed if part.subject.declared]
    # A stray prefix among plain subjects is no convention, and tooling alone brings users nothing.
    if len(prefixed) * 2 <= len(listed) or not _changes_code(work):
        return [part for part in prefixed if part.subject.declared == "breaking"]
    return [part for part in prefixed if part.subject.declared in _NEWS and not _is_a_step(part.subject)]


def _changes_code(work: Work) -> bool:
    return any(classify(change.path) is Role.SOURCE for commit in work.commits for change in commit.changes)


def _is_a_step(subject: Subject) -> bool:
    """A fix that answers a review or a failed check mends the pull request, not the product."""
    if subject.declared not in ("fixed", "added"):
        return False
    return bool(_OF_THE_REVIEW.search(f"{subject.component} {subject.text}")) or says("proofreading", subject.text)


def _stands_apart(part: Subject, title: Subject) -> bool:
    """Weightier than the title, or said to be of another component."""
    if part.component and title.component and part.component.lower() != title.component.lower():
        return True
    return _weight(part.declared) < _weight(title.declared)


def _weight(kind: str | None) -> int:
    return _NEWS.index(kind) if kind in _NEWS else len(_NEWS)


def _words(subject: Subject) -> set[str]:
    words = re.findall(r"[^\W_]{4,}", subject.text.lower())
    return {word[:_STEM] for word in words if word not in empty_words()} - {"with", "when", "from", "that", "supp"}


def _numbered(part: Part, title: Subject) -> Part:
    return replace(part, subject=replace(part.subject, pull_request=title.pull_request))
