"""An answer, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class AnswerParameters:
    """`context` is the conversation so far, for the model."""

    question: str = parameter(Option(Holds.TEXT, metavar="QUESTION", positional=True, required=True))
    context: str = parameter(Option(Holds.TEXT), default="")


KIND = Kind(
    label="Question",
    summary="Answer a question about the code or its history, with citations.",
    asked_for="a question about this repository's code or history",
    parameters=AnswerParameters,
    saved=False,
)
