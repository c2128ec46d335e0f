"""The tickets that a branch closes or refers to."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from repotell.engine.documents.notes.news import Note
from repotell.engine.forges.messages import split_numbers
from repotell.engine.forges.tickets import tickets_in, tickets_in_branch
from repotell.engine.history.subjects import parse_subject
from repotell.engine.history.trailers import closed_issues, is_trailer, without_credits
from repotell.indexes.history import Commit

_CLOSING_SUBJECT = re.compile(r"(?i)(?:^|[(,.;] ?)(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? (#\d{1,9})\b")
# A forge heeds these words anywhere, but "does not fix #12" and "partly fixes #12" make no such claim.
_CLOSING_SENTENCE = re.compile(
    r"(?i)(?:[.;(] ?|\d, |\b(?:this(?: \w+(?<!ly))?|it|which|and|also)\s)"
    r"(?:fixe[sd]|close[sd]|resolve[sd]):?\s(#\d{1,9})\b"
)
_ADDRESS = re.compile(r"(?i)\s*(?:(fix(?:e[sd])?|close[sd]?|resolve[sd]?)|[\w -]{2,12}):? (https?://\S+)\s*")


@dataclass(frozen=True)
class Tickets:
    """A forge closes what a description says that it closes, so `closed` has only what a standing commit says so of."""

    closed: tuple[str, ...]
    related: tuple[str, ...]


def tickets_of(
    commits: Sequence[Commit], undone: Container[str], branch: str | None, keys: Container[str], notes: Sequence[Note]
) -> Tickets:
    closed, related = list[str](), tickets_in_branch(branch or "", keys)
    for commit in commits:
        claimed = related if commit.sha in undone else closed
        claimed += [*_CLOSING_SUBJECT.findall(commit.subject), *closed_issues(commit.body)]
        claimed += _CLOSING_SENTENCE.findall(commit.body)
        related += [*parse_subject(commit.subject).issues, *tickets_in(split_numbers(commit.subject)[0])]
        for line in filter(is_trailer, without_credits(commit.body).split("\n")):
            if address := _ADDRESS.fullmatch(line):
                (claimed if address[1] else related).append(address[2])
            else:
                related += tickets_in(line)
    related += [issue for note in notes for issue in note.issues]
    return Tickets(tuple(dict.fromkeys(closed)), tuple(t for t in dict.fromkeys(related) if t not in closed))
