"""The overview, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class OverviewParameters:
    path: str | None = parameter(Option(Holds.PATH, "Describe only this folder or file.", "DIR"))


KIND = Kind(
    label="Architecture overview",
    summary="Describe the architecture, with a diagram.",
    asked_for="an introduction to the project as a whole, or its architecture",
    parameters=OverviewParameters,
    icon="components",
)
