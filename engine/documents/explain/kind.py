"""An explanation, as it is asked for."""

from dataclasses import dataclass

from repotell.engine.documents.kind import Holds, Kind, Option, parameter


@dataclass(frozen=True)
class ExplainParameters:
    thing: str = parameter(
        Option(
            Holds.THING,
            metavar="THING",
            positional=True,
            label="&What",
            blank="A commit, #12, a file, a folder, a name or path:line",
            required=True,
        )
    )


KIND = Kind(
    label="Explanation",
    summary="Explain a commit, a pull request or a piece of code.",
    details="THING is a commit, #number, a file, a folder, a symbol, path::symbol, path:line or path:first-last.",
    asked_for="an account of one named commit, pull request, file, folder or definition as a whole",
    parameters=ExplainParameters,
    icon="code",
    intent="question",
    saved=False,
)
