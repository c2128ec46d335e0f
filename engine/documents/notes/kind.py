"""Release notes, as they are asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class NotesParameters:
    range: str | None = parameter(Option(Holds.RANGE, metavar="RANGE", positional=True, label="&Release"))
    next: str | None = parameter(
        Option(
            Holds.VERSION,
            "Name the coming release; `auto` takes the suggested bump.",
            "VERSION",
            label="&Next version",
            blank="To ship a release: 1.2.0, or auto",
            excludes=("commits", "since", "until"),
        )
    )
    date: str | None = parameter(
        Option(
            Holds.TEXT,
            "The day of the coming release; by default today.",
            "DAY",
            label="&Date",
            blank="Today, or 2026-03-01",
            needs="next",
        )
    )
    path: str | None = parameter(
        Option(
            Holds.PATH,
            "Only the changes under DIR; `.` is all, even for a package's tag.",
            "DIR",
            label="&Folder",
            tells_root=True,
        )
    )
    audience: str | None = parameter(
        Option(Holds.CHOICE, "Developers also get internal work.", label="&Audience", choices=("users", "developers"))
    )
    format: str | None = parameter(
        Option(
            Holds.CHOICE,
            "For a forge's release page, or as a short announcement.",
            label="F&ormat",
            choices=("full", "release-page", "announcement"),
        )
    )
    all: bool = parameter(
        Option(
            Holds.FLAG,
            "The whole changelog.",
            label="Every release",
            excludes=("range", "next", "date", "format", "commits", "since", "until"),
        ),
        default=False,
    )
    commits: int | None = parameter(
        Option(Holds.NUMBER, "The last N commits, a merged branch counting as one.", "N", excludes=("range",))
    )
    since: int | None = parameter(
        Option(Holds.FIRST_DAY, "What landed from DAY (2026-03-01) on, in place of a range.", excludes=("range",))
    )
    until: int | None = parameter(Option(Holds.LAST_DAY, "What landed up to and including DAY.", excludes=("range",)))
    template: str | None = parameter(Option(Holds.FILE, "A Jinja template of your own.", "FILE"))


KIND = Kind(
    label="Release notes",
    summary="Write release notes.",
    details="RANGE is a tag, A..B, A.. (up to HEAD) or `unreleased`. "
    "Without one: what is unreleased, or else the latest release.",
    asked_for="a summary of what changed in a release, between versions, or over a period",
    parameters=NotesParameters,
    icon="tag",
)
