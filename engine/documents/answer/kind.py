"""An answer, as it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class AnswerParameters:
    """Of a conversation: its `earlier` requests, the first commit last `cited`, and its text for the model."""

    question: str = parameter(Option(Holds.TEXT, metavar="QUESTION", positional=True, required=True))
    earlier: Sequence[str] = parameter(Option(Holds.TEXT), default=())
    cited: str | None = parameter(Option(Holds.TEXT))
    context: str = parameter(Option(Holds.TEXT), default="")


KIND = Kind(
    label="Question",
    summary="Answer a question about the code or its history, with citations.",
    asked_for="a question about this repository's code or history",
    parameters=AnswerParameters,
    saved=False,
)
