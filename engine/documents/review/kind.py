"""The review, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class ReviewParameters:
    base: str | None = parameter(
        Option(Holds.BRANCH, metavar="BASE", positional=True, label="Against", blank="The branch that this one left")
    )


KIND = Kind(
    label="Review",
    summary="Check the current branch and its uncommitted work, and suggest reviewers.",
    details="BASE is what it will be merged into: by default, the long-lived branch that it left.",
    asked_for="a check of the user's own branch or uncommitted changes, or who should review them",
    parameters=ReviewParameters,
    icon="checklist",
)
