"""The description of a pull request, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class PullRequestParameters:
    base: str | None = parameter(
        Option(Holds.BRANCH, metavar="BASE", positional=True, label="Base", blank="The branch that this one left")
    )
    template: str | None = parameter(
        Option(
            Holds.TEXT,
            "Which of the project's templates to fill, or none.",
            "NAME",
            label="Template",
            blank="The project's usual one",
        )
    )


KIND = Kind(
    label="Pull request",
    summary="Describe the current branch as a pull request.",
    details="BASE is by default the long-lived branch that this one left.",
    asked_for="a description of the current branch or its pull request",
    parameters=PullRequestParameters,
    icon="branch",
)
