"""A handover, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class HandoverParameters:
    person: str = parameter(Option(Holds.PERSON, metavar="PERSON", positional=True, label="&Person", required=True))
    path: str | None = parameter(Option(Holds.PATH, "Only this folder or file.", "DIR", label="&Folder"))
    feature: str | None = parameter(
        Option(
            Holds.TEXT,
            "Only the files that have to do with these words.",
            "TEXT",
            label="F&eature",
            blank="All of their work",
        )
    )


KIND = Kind(
    label="Handover",
    summary="Write what the team needs to know when someone leaves.",
    details="PERSON is a name, part of one, a @handle or an address. "
    "Several addresses with commas between them are taken as one person.",
    asked_for="a document about one person's work, for whoever takes it over",
    parameters=HandoverParameters,
    icon="person",
)
