"""Every failure that a user can meet, each with its cause and its remedy."""

from collections.abc import Sequence


class RepotellError(Exception):
    """The work failed."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class RequestError(RepotellError):
    """The request cannot be met as written."""


class UnknownName(RequestError):
    """A tag or person that is missing, unknown or ambiguous; `problem` says which."""

    def __init__(self, problem: str, cause: str, remedy: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(cause, remedy)
        self.problem = problem
        self.candidates = tuple(candidates)


class GitError(RepotellError):
    """A git command failed."""


class ModelError(RepotellError):
    """The model is absent, refused or failing."""


class ReplyCut(ModelError):
    """The model reached its token budget before it finished."""

    def __init__(self) -> None:
        super().__init__("The model ran past its budget of words.")


class Cancelled(RepotellError):
    def __init__(self) -> None:
        super().__init__("Stopped.")
