"""Which of the facts go on the page, so that each thing is said once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.code.commands import Command, usual_commands
from repotell.engine.code.languages import front_files, is_header
from repotell.engine.code.outline import TYPES
from repotell.engine.code.repo_map import leading_definitions
from repotell.engine.documents.overview.central_types import summary_of
from repotell.engine.documents.overview.components import Component
from repotell.engine.documents.overview.entry_points import EntryPoint, leading_entries
from repotell.engine.documents.overview.facts import OverviewFacts
from repotell.engine.documents.overview.links import FileLinks
from repotell.engine.documents.overview.modules import fills
from repotell.engine.documents.overview.partition import Part
from repotell.engine.documents.overview.product import Language
from repotell.engine.documents.overview.type_map import ERROR_NAME
from repotell.engine.retrieval.terms import fold
from repotell.engine.text.markdown import Markdown, code, join, text

_NOTABLE_LANGUAGE = 0.05
_MAIN_FILES, _NAMES, _HELPERS, _SMALLER_PARTS = 3, 3, 3, 5
_TRIFLE = 30


@dataclass(frozen=True)
class Layout:
    languages: list[Language]
    entries: list[EntryPoint]
    components: list[tuple[Component, Markdown, Markdown]]
    """Each with what it holds, for when nothing describes it, and the helpers that belong to it."""
    layered: bool
    smaller_parts: Markdown
    commands: list[Command]
    described: set[tuple[str, int]]
    """The types that have had their sentence."""


def lay_out(facts: OverviewFacts, links: FileLinks) -> Layout:
    total = sum(language.lines for language in facts.languages)
    entries = leading_entries(facts.graph, facts.entry_points, facts.name)
    main = [component for component in facts.components if not component.minor]
    kinds = {entry.kind for entry in entries}
    # An installed command has been named already, and a library has nothing to run.
    says_run = facts.unparsed_share or (kinds != {"library"} and "command" not in kinds)
    return Layout(
        [language for language in facts.languages if language.lines >= _NOTABLE_LANGUAGE * total],
        entries,
        [(component, _contents(facts, component, links), _helpers(component, links)) for component in main],
        any(component.layer for component in main),
        _smaller_parts(facts, links),
        [command for command in usual_commands(facts.graph, facts.commands) if command.purpose != "Run" or says_run],
        {(kind.path, kind.line) for kind in facts.types},
    )


def _contents(facts: OverviewFacts, component: Component, links: FileLinks) -> Markdown:
    if component.path in component.files:
        return _definitions(facts, component)
    inner = [
        file.removeprefix(f"{component.path}/").partition("/")
        for file in component.files
        if file.startswith(f"{component.path}/")
    ]
    folders = dict.fromkeys(name for name, slash, _ in inner if slash)
    if len(folders) > _MAIN_FILES and 2 * sum(bool(slash) for _, slash, _ in inner) > len(inner):
        shown = [links.file(f"{component.path}/{name}", label=f"{name}/") for name in list(folders)[:_MAIN_FILES]]
        return _and_more(shown, len(folders))
    files = sorted(component.files, key=lambda file: file.rpartition("/")[2] in front_files())
    return _and_more(
        [links.file(file, label=_short(file, component)) for file in files[:_MAIN_FILES]], len(component.files)
    )


def _and_more(shown: Sequence[Markdown], count: int) -> Markdown:
    return Markdown(join(shown) + (f" and {count - len(shown):,} more" if count > len(shown) else ""))


def _definitions(facts: OverviewFacts, component: Component) -> Markdown:
    """A module's leading type with its sentence, unless that stands elsewhere on the page; or else a few names."""
    graph, path = facts.graph, component.path
    if path not in graph.outlines or facts.unparsed_share:
        return Markdown("")
    stem = fold(path.rpartition("/")[2].partition(".")[0])
    mixins = [
        found for found in graph.outlines[path].definitions if found.kind == "module" and fold(found.name) == stem
    ]
    leading = [*mixins, *(found for _, found in leading_definitions(graph, path))]
    whole = [found for found in leading if found.kind != "method"] or leading
    whole.sort(key=lambda found: (fold(found.name) != stem, not found.public, bool(ERROR_NAME.search(found.name))))
    if mixins or any(found.kind == "class" for found in whole):
        whole = [found for found in whole if found.kind != "function" or not found.owner]
    told = {(kind.path, kind.line) for kind in facts.types} | {(one.path, one.line) for one in facts.extension_points}
    for lead in whole[:1]:
        is_new = lead.kind in TYPES and (path, lead.line) not in told
        if is_new and fills(graph, path, lead) and (said := summary_of(lead)):
            return Markdown(f"{code(lead.name)}: {text(said)}")
    names = list(dict.fromkeys(found.name for found in whole))[:_NAMES]
    return Markdown(f"Defines {join(map(code, names))}." if names else "")


def _short(file: str, component: Component) -> str:
    name = file.rpartition("/")[2]
    is_alone = sum(other.endswith(f"/{name}") for other in component.files) <= 1
    return name if is_alone else "/".join(file.split("/")[-2:])


def _helpers(component: Component, links: FileLinks) -> Markdown:
    if component.path not in component.files:
        return Markdown("")
    others = [file for file in component.files if file != component.path and not is_header(file)]
    return links.files(others, _HELPERS, inside=component.path.rpartition("/")[0])


def _smaller_parts(facts: OverviewFacts, links: FileLinks) -> Markdown:
    parts = list(_worth_naming(facts))
    taken, shown = {component.name for component in facts.components}, []
    for part in parts[:_SMALLER_PARTS]:
        ending = "" if part.is_module else "/"
        label = part.path.rpartition("/")[2] + ending
        shown.append(links.file(part.path, label=f"./{part.path}{ending}" if label in taken else label))
    return _and_more(shown, len(parts))


def _worth_naming(facts: OverviewFacts) -> Iterator[Part]:
    outlines = facts.graph.outlines
    for part in facts.smaller_parts:
        is_front = part.is_module and part.path.rpartition("/")[2] in front_files()
        size = sum(outlines[file].lines for file in part.files if file in outlines)
        if not part.direct and not is_front and (size > _TRIFLE or facts.unparsed_share):
            yield part
