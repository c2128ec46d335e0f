"""Research, as it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class ResearchParameters:
    question: str = parameter(Option(Holds.TEXT, metavar="QUESTION", positional=True, required=True))
    others: Sequence[str] = parameter(Option(Holds.REPOSITORIES, "Another repository to search.", "PATH"), default=())
    everywhere: bool = parameter(
        Option(Holds.FLAG, "Search every repository that has been opened.", everywhere=True), default=False
    )


KIND = Kind(
    label="Research",
    summary="Write a cited report from several rounds of search.",
    asked_for="an explicit request for a deep investigation of this repository",
    parameters=ResearchParameters,
)
