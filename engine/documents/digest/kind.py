"""A digest, as it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter

ME = "me"
"""As an author: the person with git's `user.email`."""


@dataclass(frozen=True)
class DigestParameters:
    since: int | None = parameter(
        Option(Holds.FIRST_DAY, "From DAY on; by default a week ago.", label="&Since", blank="A week ago")
    )
    until: int | None = parameter(Option(Holds.LAST_DAY, "Up to and including DAY.", label="&Until", blank="Now"))
    author: str | None = parameter(
        Option(
            Holds.PERSON,
            "Only this person's work; `me` is you.",
            "PERSON",
            label="&Author",
            blank="Everyone",
            suggested=(ME,),
        )
    )
    path: str | None = parameter(Option(Holds.PATH, "Only the work under DIR.", "DIR", label="&Folder"))
    standup: bool = parameter(
        Option(Holds.FLAG, "Your work since your last working day.", label="Standup"),
        default=False,
    )
    catch_up: bool = parameter(
        Option(
            Holds.FLAG,
            "Others' work since your last working day, with what touched your files first.",
            label="Catch me up",
            excludes=("standup",),
        ),
        default=False,
    )
    others: Sequence[str] = parameter(Option(Holds.REPOSITORIES, "Another repository to cover.", "PATH"), default=())
    everywhere: bool = parameter(
        Option(
            Holds.FLAG, "Cover every repository that has been opened.", label="All my repositories", everywhere=True
        ),
        default=False,
    )


KIND = Kind(
    label="Digest",
    summary="Write what was done in a period, on any branch.",
    details="It tells what landed, what is in flight and what was released. Days are local.",
    asked_for="a report of recent work by the user, a person or the team, such as a standup",
    parameters=DigestParameters,
    icon="history",
)
