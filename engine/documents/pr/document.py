"""The description of the current branch, as a pull request."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from repotell.engine.changes.reviewers import Reviewer
from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.dependencies import DependencyChange
from repotell.engine.documents.pr.facts import Facts, collect
from repotell.engine.documents.pr.kind import PullRequestParameters
from repotell.engine.documents.pr.layout import body_of
from repotell.engine.documents.pr.templates import chosen_template
from repotell.engine.forges.citations import Links
from repotell.engine.git.objects import read_blobs, source_text, tree_files
from repotell.engine.repository import Repository
from repotell.engine.text import markdown
from repotell.engine.text.document import NOT_IN_JSON, Document
from repotell.engine.text.redaction import redact
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.documents.pr.filling import Template

_LONGEST_TEMPLATE = 65_536  # GitHub's limit for a description


@dataclass(frozen=True)
class File:
    path: str
    status: str


@dataclass(frozen=True, kw_only=True)
class PullRequest(Document):
    """`title` is plain text, and `body` is the Markdown below it. `template` is the path of the one that was filled."""

    base: str
    body: str
    commits: tuple[str, ...]
    files: tuple[File, ...]
    reviewers: tuple[Reviewer, ...]
    tickets: tuple[str, ...]
    api_changes: tuple[ApiChange, ...]
    dependencies: tuple[DependencyChange, ...]
    template: str | None
    branch: str | None = field(default=None, metadata=NOT_IN_JSON)


def gather(repository: Repository, job: Job, asked: PullRequestParameters) -> PullRequest:
    facts = collect(repository, job, asked.base)
    path, template = _template(repository, job, facts, asked.template)
    body = body_of(facts, Links.of(repository.git), template)
    title = markdown.printable(redact(facts.title))
    return PullRequest(
        title=title,
        markdown=f"# {markdown.text(title)}\n\n{body}".strip() + "\n",
        base=facts.base,
        body=body,
        commits=tuple(commit.sha for commit in facts.branch.commits),
        files=tuple(File(file.path, file.status) for file in facts.change.files),
        reviewers=tuple(facts.reviewers),
        tickets=(*facts.tickets.closed, *facts.tickets.related),
        api_changes=tuple(facts.api),
        dependencies=tuple(facts.dependencies),
        template=path,
        branch=facts.branch.head.branch,
    )


def _template(
    repository: Repository, job: Job, facts: Facts, asked: str | None
) -> "tuple[str, Template] | tuple[None, None]":
    """A forge offers the base's template, not one that the branch brings."""
    assert facts.branch.base
    blobs = {file.path: file.blob for file in tree_files(repository.git, facts.branch.base.commit, job)}
    path, choices = chosen_template(blobs, facts.base, facts.sort, asked)
    if choices:
        job.warn(f"No template was filled, since the project has no usual one. Choose one of: {', '.join(choices)}.")
    if not path:
        return None, None
    text = next((source_text(content) for _, content in read_blobs(repository.git, [blobs[path]], job)), None)
    if text is None or len(text) > _LONGEST_TEMPLATE:
        job.warn(f"{path} is too long for a description, or is not in this clone, so it was not filled.")
        return None, None
    from repotell.engine.documents.pr.filling import Template

    return path, Template(text)
