"""A message for what is staged."""

from dataclasses import dataclass

from repotell.engine.changes.base import find_base
from repotell.engine.changes.reading import staged_change
from repotell.engine.documents.commit_message.gist import gist_of
from repotell.engine.documents.commit_message.kind import CommitMessageParameters
from repotell.engine.documents.commit_message.message import compose
from repotell.engine.documents.commit_message.mixing import unrelated_parts
from repotell.engine.documents.commit_message.orders import from_branch
from repotell.engine.documents.commit_message.statement import listed
from repotell.engine.documents.commit_message.summary import summarise
from repotell.engine.git.head import Head, read_head
from repotell.engine.history.convention import read_convention
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.errors import RequestError
from repotell.job import Job


@dataclass(frozen=True, kw_only=True)
class CommitMessage(Document):
    """`markdown` is the whole message, as plain text. `parts` has the paths of each change, if it mixes several."""

    subject: str
    body: str
    parts: tuple[tuple[str, ...], ...] = ()


def gather(repository: Repository, job: Job, _: CommitMessageParameters) -> CommitMessage:
    head = read_head(repository.checkout)
    if head.operation and head.operation != "rebase":
        remedy = f"Finish it with `git {head.operation} --continue`."
        raise RequestError(f"A {head.operation} is in progress, and git has a message ready for it.", remedy)
    change = staged_change(repository, job)
    if not change.files:
        raise RequestError("Nothing is staged.", "Stage what you want to commit with `git add`.")
    summary = summarise(change)
    gist = gist_of(change, summary, _unstarted_branch(repository, head))
    message = compose(summary, gist, read_convention(repository.history, head.commit, job), head.branch)
    parts = unrelated_parts(change, summary)
    if parts:
        apart = "; ".join(listed(part, 3) for part in parts)
        job.warn(f"This may be {len(parts)} changes, since nothing links these: {apart}. Consider a commit for each.")
    if message.guess:
        job.warn(f"The subject's `{message.guess}` is a guess: a diff does not show why code changed.")
    if message.lacks_ticket:
        job.warn("This project's subjects name a ticket, and the branch's name gives none. Add it.")
    text = f"{message.subject}\n\n{message.body}".strip() + "\n"
    return CommitMessage(
        title=message.subject,
        markdown=text,
        subject=message.subject,
        body=message.body,
        parts=tuple(map(tuple, parts)),
    )


def _unstarted_branch(repository: Repository, head: Head) -> str | None:
    """Its name, if that is a sentence and this will be its first commit."""
    base = find_base(repository, head) if head.branch and from_branch(head.branch) else None
    return head.branch if base and base.fork == head.commit else None
