"""The ownership document, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class OwnersParameters:
    path: str | None = parameter(Option(Holds.PATH, metavar="PATH", positional=True))


KIND = Kind(
    label="Code ownership",
    summary="Show who holds which code, and the bus factor.",
    details="PATH narrows it to a folder or a file.",
    asked_for="who holds which code, or the bus factor",
    parameters=OwnersParameters,
    icon="chart",
    intent="question",
)
