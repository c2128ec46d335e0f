"""What an editor may call: each kind of document, and search. None writes, runs, or reads beyond the repository."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from repotell.engine.documents.kind import Holds, Kind, Option
from repotell.engine.documents.registry import FOLDERS, kind_named
from repotell.engine.documents.writing import document_types
from repotell.engine.retrieval.search import Hit
from repotell.engine.workspace import Workspace
from repotell.errors import RequestError
from repotell.job import Job

_MOST_HITS = 50
_SPELLINGS = {
    Holds.RANGE: "A tag, A..B, or `unreleased`.",
    Holds.PERSON: "A name, part of one, a handle or an address.",
    Holds.PATH: "A path from the repository's root.",
    Holds.FIRST_DAY: "A day, as 2026-03-01.",
    Holds.LAST_DAY: "A day, as 2026-03-01.",
}


@dataclass(frozen=True)
class Tool:
    """`arguments` is a msgspec struct. `results` are the dataclasses that `run` may return, each with `markdown`."""

    title: str
    description: str
    arguments: type[msgspec.Struct]
    results: tuple[type, ...]
    run: Callable[[Workspace, Job, dict[str, Any]], Any]

    def call(self, workspace: Workspace, job: Job, given: Mapping[str, Any]) -> Any:
        """Models write null or "" for an argument that they mean to leave out."""
        meant = {name: value for name, value in given.items() if value not in (None, "")}
        try:
            arguments = msgspec.convert(meant, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            taken = ", ".join(self.arguments.__struct_fields__) or "no arguments"
            raise RequestError(f"{error}.", f"{self.title} takes: {taken}.") from None
        return self.run(workspace, job, msgspec.to_builtins(arguments))


def tools() -> dict[str, Tool]:
    """By the names of `Workspace`'s methods."""
    return {folder: _document_tool(name) for name, folder in FOLDERS.items()} | {"search": _SEARCH}


def _document_tool(name: str) -> Tool:
    kind = kind_named(name)
    return Tool(
        title=kind.label,
        description=f"{kind.summary} {kind.details}".strip(),
        arguments=_arguments(kind),
        results=document_types(name),
        run=lambda workspace, job, values: workspace.write(name, job=job, **values),
    )


def _arguments(kind: Kind) -> type[msgspec.Struct]:
    fields: list[Any] = []
    for name, option in kind.options.items():
        if option.is_offered and not option.reaches_outside:
            described = Annotated[_type_of(option), msgspec.Meta(description=_description(option))]  # type: ignore[valid-type]
            fields.append((name, described) if option.required else (name, described, msgspec.UNSET))
    return msgspec.defstruct("Arguments", fields, kw_only=True, forbid_unknown_fields=True)


def _type_of(option: Option) -> Any:
    match option.holds:
        case Holds.FLAG:
            return bool
        case Holds.NUMBER:
            return Annotated[int, msgspec.Meta(ge=1)]
        case Holds.CHOICE:
            return Literal[option.choices]
    return str


def _description(option: Option) -> str | None:
    return f"{option.help} {_SPELLINGS.get(option.holds, '')}".strip() or option.blank or None


class _SearchArguments(msgspec.Struct, forbid_unknown_fields=True):
    query: Annotated[str, msgspec.Meta(description="Words, a name or a question.")]
    limit: Annotated[int, msgspec.Meta(ge=1, le=_MOST_HITS)] = 10
    within: Literal["code", "commits"] = "code"


@dataclass(frozen=True)
class SearchResult:
    markdown: str
    warnings: tuple[str, ...]
    results: list[Hit]


def _search(workspace: Workspace, job: Job, values: dict[str, Any]) -> SearchResult:
    hits = workspace.search(**values, job=job)
    return SearchResult("\n".join(hit.listed for hit in hits) or "Nothing was found.", tuple(job.warnings), hits)


_SEARCH = Tool(
    title="Search",
    description="Search the working tree, or the commits, by words and by meaning. The best hits come first.",
    arguments=_SearchArguments,
    results=(SearchResult,),
    run=_search,
)
