"""What a squash's list of commits says that its title does not."""

import re
from dataclasses import dataclass, replace

from repotell.engine.forges.messages import squashed_messages
from repotell.engine.history.declarations import breaking_notes, declaration
from repotell.engine.history.pull_requests import Work
from repotell.engine.history.subjects import Subject, declared_subject
from repotell.engine.history.vocabulary import empty_words, says

_MOST_MESSAGES = 200
_NEWS = ("breaking", "security", "added", "removed", "deprecated", "fixed", "performance")
"""The kinds that users must hear of, the weightiest first."""
_PREFIXED = re.compile(r"^(?:[*-] | {4})(?:.{0,80}:|\W)|^Changelog", re.MULTILINE)
_STEM = 4
_OF_THE_REVIEW = re.compile(
    r"(?i)\b(?:review\w*|feedback|comments?|suggestions?|nits?|tests?|lint\w*|types?|ci|build|format\w*|conflicts?|"
    r"rebase|docs?|changelog|changeset|imports?|snapshots?|pr)\b"
)


@dataclass(frozen=True, slots=True)
class Part:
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
    listed = listed_parts(work) if _PREFIXED.search(work.body) and not work.merge else []
    news = [part for part in listed if part.subject.declared in _NEWS and not _is_a_step(part.subject)]
    if not news:
        return [Part(title, work.body)]
    own = [part for part in news if _words(part.subject) & _words(title)]
    others = [part for part in news if part not in own]
    if not title.declared and not own:
        # A title such as "Sprint 12" only bundles them. Over one change, it is that change's name.
        if len(others) > 1:
            return [_numbered(part, title) for part in others]
        own, others = others, []
        details = [part.subject.text for part in own]
    else:
        details = []
    kind = min((part.subject.declared for part in own), key=_weight, default=None)
    if kind == "breaking" or (kind and not title.declared):
        title = replace(title, declared=kind)
    apart = [part for part in others if _stands_apart(part.subject, title)]
    details += [part.subject.text for part in others if part not in apart]
    body = work.body
    for part in apart:
        body = body.replace(part.body, "") if breaking_notes(part.body) else body
    return [Part(title, body, tuple(dict.fromkeys(details))), *(_numbered(part, title) for part in apart)]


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
