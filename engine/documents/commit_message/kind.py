"""The commit message, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Kind


@dataclass(frozen=True)
class CommitMessageParameters:
    pass


KIND = Kind(
    label="Commit message",
    summary="Write a message for what is staged, in the project's convention.",
    details="It is plain text, which `git commit -F -` takes. Nothing is committed.",
    asked_for="a commit message for the changes that are staged",
    parameters=CommitMessageParameters,
    icon="commit",
    saved=False,
    plain=True,
)
