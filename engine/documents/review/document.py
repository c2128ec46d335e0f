"""The review: what is wrong with the work in hand, and apart from that, what and who may help."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from repotell.engine.changes.branch import current_branch
from repotell.engine.changes.change_set import Status
from repotell.engine.changes.line_history import line_history
from repotell.engine.changes.past import recent_past
from repotell.engine.changes.reading import working_change
from repotell.engine.changes.reviewers import Reviewer, find_reviewers
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import family_of
from repotell.engine.documents.review.cautions import Caution, cautions
from repotell.engine.documents.review.checks import find_faults
from repotell.engine.documents.review.findings import Fault, Finding, faults_named
from repotell.engine.documents.review.kind import ReviewParameters
from repotell.engine.forges.citations import Links
from repotell.engine.repository import Repository
from repotell.engine.text.document import NOT_IN_JSON, Document
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import render
from repotell.errors import RequestError
from repotell.job import Job


@dataclass(frozen=True)
class ReviewedFile:
    path: str
    status: Status
    old_path: str | None
    """Set if it was renamed."""
    uncommitted: bool


@dataclass(frozen=True, kw_only=True)
class Review(Document):
    """`findings` come most serious first. `base` is None where there is no branch to compare with."""

    base: str | None
    branch: str | None
    commits: tuple[str, ...]
    files: tuple[ReviewedFile, ...]
    findings: tuple[Finding, ...]
    cautions: tuple[Caution, ...]
    reviewers: tuple[Reviewer, ...]
    lacks_commits: bool = field(metadata=NOT_IN_JSON)

    def failing(self, *kinds: str) -> tuple[Finding, ...]:
        """The findings of those kinds, for a check that must not pass only because it saw nothing."""
        chosen = faults_named(kinds)
        if self.lacks_commits:
            raise RequestError(
                "The commits were not reviewed, since this checkout has no branch to compare them with.",
                "Fetch the whole history and the target branch, and name that branch.",
            )
        return tuple(found for found in self.findings if found.kind in chosen)


def gather(repository: Repository, job: Job, asked: ReviewParameters) -> Review:
    branch = current_branch(repository, job, asked.base)
    if lacks_commits := bool(branch.head.commit and not branch.base):
        job.warn("No long-lived branch shares this one's history, so its commits are not reviewed. Name a base.")
    repository.history.warn_if_incomplete(job)
    with ThreadPoolExecutor(1) as pool:  # git compares the working tree while the people are read
        reading = pool.submit(working_change, repository, job, branch)
        if branch.steps:
            repository.history.people(job)
    change = reading.result()
    past = recent_past(change)
    findings = find_faults(change, [*branch.commits, *branch.cancelled], past)
    job.progress("Finding reviewers")
    edits = line_history(change, past)
    reviewers = tuple(find_reviewers(change, branch.commits, past, edits))
    files = tuple(
        ReviewedFile(file.path, file.status, file.old_path if file.status is Status.RENAMED else None, file.uncommitted)
        for file in change.files
    )
    title = f"Review of {branch.head.branch or 'a detached head'}"
    troubled = cautions(edits)
    markdown = render(
        "review",
        title=title,
        branch=branch,
        links=Links.of(repository.git),
        notices=job.warnings,
        files=files,
        unparsed=[file.path for file in change.files if file.role is Role.SOURCE and not family_of(file.path)],
        findings=findings,
        by_kind=_by_kind_and_cause(findings),
        cautions=troubled,
        reviewers=reviewers,
    )
    return Review(
        title=title,
        markdown=markdown,
        base=branch.base.name if branch.base else None,
        branch=branch.head.branch,
        commits=tuple(commit.sha for commit in branch.commits),
        files=files,
        findings=findings,
        cautions=troubled,
        reviewers=reviewers,
        lacks_commits=lacks_commits,
    )


def _by_kind_and_cause(findings: tuple[Finding, ...]) -> dict[Fault, list[tuple[str, list[Finding]]]]:
    """Twenty calls that lack one argument are said once, with their places."""
    causes = grouped(((finding.kind, finding.text), finding) for finding in findings)
    return grouped((kind, (text, places)) for (kind, text), places in causes.items())
