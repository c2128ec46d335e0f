"""The description of the current branch, as a pull request."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from repotell.engine.changes.reviewers import Reviewer
from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.dependencies import DependencyChange
from repotell.engine.documents.pr.facts import Facts, collect
from repotell.engine.documents.pr.items import PURPOSES
from repotell.engine.documents.pr.kind import PullRequestParameters
from repotell.engine.documents.pr.layout import body_of
from repotell.engine.documents.pr.templates import chosen_template
from repotell.engine.forges.citations import Links
from repotell.engine.git.objects import read_blobs, source_text, tree_files
from repotell.engine.repository import Repository
from repotell.engine.text import markdown
from repotell.engine.text.document import Document
from repotell.engine.text.markdown import Markdown
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.prose.writer import Writer

_FEWEST_TO_SUM_UP = 4
"""A shorter list is read as quickly as a summary of it."""
_MOST_FACTS = 4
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


@dataclass(frozen=True)
class Description:
    facts: Facts
    links: Links
    template_path: str | None
    template_text: str
    opening: Markdown = Markdown()  # noqa: RUF009

    def worded(self, writer: "Writer", show: Callable[[Self], None]) -> Self:
        """The model only opens a long list with what matters most in it."""
        from repotell.engine.prose.evidence import Evidence

        told = [(item.piece.weight, item) for item in self.facts.items if item.piece]
        if len(told) < _FEWEST_TO_SUM_UP:
            return self
        chosen = [item for _, item in sorted(told, key=lambda pair: -pair[0])[:_MOST_FACTS]]
        verbs = {purpose: f"{PURPOSES[purpose]}: " for purpose in ("added", "fixed", "deprecated", "removed")}
        facts = [Evidence(verbs.get(item.purpose, "") + item.text) for item in chosen]
        prose = writer.word("pr-summary", facts, show=lambda text: show(replace(self, opening=text)))
        return replace(self, opening=prose.markdown)

    def document(self) -> PullRequest:
        facts, template = self.facts, None
        if self.template_text.strip():
            from repotell.engine.documents.pr.filling import Template

            template = Template(self.template_text)
        body = body_of(facts, self.links, template, self.opening)
        title = markdown.printable(facts.title)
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
            template=self.template_path,
        )


def gather(repository: Repository, job: Job, asked: PullRequestParameters) -> Description:
    facts = collect(repository, job, asked.base)
    assert facts.branch.base
    # A forge offers the base's template, not one that the branch brings.
    blobs = {file.path: file.blob for file in tree_files(repository.git, facts.branch.base.commit, job)}
    path, choices = chosen_template(blobs, facts.base, facts.sort, asked.template)
    if choices:
        job.warn(f"No template was filled, since the project has no usual one. Choose one of: {', '.join(choices)}.")
    contents = read_blobs(repository.git, [blobs[path]] if path else [], job)
    text = next((source_text(content) for _, content in contents), "")
    if len(text) > _LONGEST_TEMPLATE:
        job.warn(f"{path} is longer than a description may be, so it was not filled.")
        path, text = None, ""
    return Description(facts, Links.of(repository.git), path, text)
