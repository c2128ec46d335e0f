"""Which of the facts go on the page, so that each thing is said once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.code.commands import Command, usual_commands
from repotell.engine.code.languages import front_files, is_header, traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, VALUES, Definition
from repotell.engine.code.repo_map import leading_definitions
from repotell.engine.documents.overview.components import Component
from repotell.engine.documents.overview.entry_points import EntryPoint, leading_entries
from repotell.engine.documents.overview.facts import OverviewFacts
from repotell.engine.documents.overview.flow import Flow, FlowStep
from repotell.engine.documents.overview.links import FileLinks
from repotell.engine.documents.overview.modules import fills, logic_lines
from repotell.engine.documents.overview.partition import Part
from repotell.engine.documents.overview.product import Language
from repotell.engine.documents.overview.quotes import is_said_in, summary_of
from repotell.engine.documents.overview.type_map import ERROR_NAME, ROUTINE
from repotell.engine.documents.overview.uses import is_only_opened
from repotell.engine.retrieval.terms import fold
from repotell.engine.text.markdown import Markdown, code, join, text
from repotell.engine.text.paths import Role

_NOTABLE_LANGUAGE = 0.05
_MAIN_FILES, _NAMES, _HELPERS, _SMALLER_PARTS = 3, 3, 3, 5
_TRIFLE, _MUCH_LOGIC = 30, 100
SMALL_PROJECT, SHORT_PAGE = 10_000, 100
"""In lines: the page of a project up to the one size keeps within the other."""

_FEWEST_LIFELINES = 4
_FEWEST_LAYERED, _SPARE_LAYERS = 4, 2


@dataclass(frozen=True)
class StepLine:
    step: FlowStep
    label: str
    file: str
    """Empty if the step above is in it too, or if it is named after the step's type."""
    summary: str


@dataclass(frozen=True)
class Layout:
    languages: list[Language]
    is_source: bool
    """Whether the code that is counted is the project's own source, and not, say, a folder of tests."""
    entries: list[EntryPoint]
    components: list[tuple[Component, Markdown, Markdown]]
    """Each with what it holds, and the helpers that belong to it."""
    layered: bool
    smaller_parts: Markdown
    commands: list[Command]
    described: set[tuple[str, int]]
    """The types that have had their sentence."""
    flows: list[tuple[Flow, list[StepLine]]]
    is_small: bool
    draws_flows: bool
    """A sequence diagram repeats its list, so a small project has one only if the calls cross several types."""


def lay_out(facts: OverviewFacts, links: FileLinks) -> Layout:
    total = sum(language.lines for language in facts.languages)
    entries = leading_entries(facts.graph, facts.entry_points, facts.name, sum(one.files for one in facts.languages))
    main = [component for component in facts.components if not component.minor]
    kinds = {entry.kind for entry in entries}
    # An installed command has been named already, and a library has nothing to run.
    says_run = facts.unparsed_share or (kinds != {"library"} and "command" not in kinds)
    commands = [one for one in usual_commands(facts.graph, facts.commands) if one.purpose != "Run" or says_run]
    is_small = total <= SMALL_PROJECT and len(facts.flows) < 2
    return Layout(
        [language for language in facts.languages if language.lines >= _NOTABLE_LANGUAGE * total],
        any(facts.graph.snapshot.files[component.files[0]].role is Role.SOURCE for component in main),
        entries,
        [(component, _description(facts, component, links), _helpers(component, links)) for component in main],
        _has_layers(main, is_small=is_small),
        _smaller_parts(facts, links),
        commands if any(command.purpose != "Set up" for command in commands) else [],
        {(kind.path, kind.line) for kind in facts.types},
        [(flow, list(_step_lines(flow))) for flow in facts.flows],
        is_small,
        not is_small or any(len(flow.diagram.participants) >= _FEWEST_LIFELINES for flow in facts.flows),
    )


def _has_layers(components: Sequence[Component], *, is_small: bool) -> bool:
    """The few files of a small project make no layers, and the diagram shows their order anyway."""
    folders = sum(component.path not in component.files for component in components)
    if len(components) < _FEWEST_LAYERED or (is_small and 2 * folders <= len(components)):
        return False
    return 0 < max(component.layer or 0 for component in components) <= (len(components) + _SPARE_LAYERS) / 2


def _step_lines(flow: Flow) -> Iterator[StepLine]:
    before, said = "", set[str]()
    for step in flow.steps:
        names, file = step.symbol.split(".")[-2:], step.path.rpartition("/")[2]
        is_evident = step.path == before or (len(names) > 1 and fold(names[0]) == fold(file.partition(".")[0]))
        file = FileLinks.short(step.path)
        yield StepLine(step, ".".join(names), "" if is_evident else file, "" if step.summary in said else step.summary)
        before = step.path
        said.add(step.summary)


def _description(facts: OverviewFacts, component: Component, links: FileLinks) -> Markdown:
    """Its authors' words, unless they stand elsewhere on the page."""
    said = [facts.introduction, *(kind.summary for kind in facts.types)]
    is_new = component.summary and not any(is_said_in(component.summary, other) for other in said)
    return text(component.summary) if is_new else _contents(facts, component, links)


def _contents(facts: OverviewFacts, component: Component, links: FileLinks) -> Markdown:
    if component.path in component.files:
        return _definitions(facts, component.path)
    if not component.files[1:] and (defined := _definitions(facts, component.files[0])):
        return defined
    inner = [
        file.removeprefix(f"{component.path}/").partition("/")
        for file in component.files
        if file.startswith(f"{component.path}/")
    ]
    folders = dict.fromkeys(name for name, slash, _ in inner if slash)
    if len(folders) > _MAIN_FILES and 2 * sum(bool(slash) for _, slash, _ in inner) > len(inner):
        shown = [links.file(f"{component.path}/{name}", label=f"{name}/") for name in list(folders)[:_MAIN_FILES]]
        return Markdown(f"{join(shown)} and more")
    files = sorted(component.files, key=lambda file: _is_mere_front(facts, file))
    return _and_more(
        [links.file(file, label=_short(file, component)) for file in files[:_MAIN_FILES]], len(component.files)
    )


def _is_mere_front(facts: OverviewFacts, file: str) -> bool:
    """A front file may only gather its folder's names, or be where the work is done."""
    has_logic = file in facts.graph.outlines and logic_lines(facts.graph, file) > _MUCH_LOGIC
    return file.rpartition("/")[2] in front_files() and not has_logic


def _and_more(shown: Sequence[Markdown], count: int) -> Markdown:
    return Markdown(join(shown) + (f" and {count - len(shown):,} more" if count > len(shown) else ""))


def _definitions(facts: OverviewFacts, path: str) -> Markdown:
    """A module's leading type with its sentence, unless that stands elsewhere on the page; or else a few names."""
    graph = facts.graph
    if path not in graph.outlines or facts.unparsed_share:
        return Markdown("")
    whole = _outermost(facts, path)
    told = {(kind.path, kind.line) for kind in facts.types} | {(one.path, one.line) for one in facts.extension_points}
    for lead in whole[:1]:
        if lead.kind in (*TYPES, "module") and fills(graph, path, lead):
            if (path, lead.line) not in told and (said := summary_of(lead)):
                return Markdown(f"{code(lead.name)}: {text(said)}")
            if not whole[1:] and (methods := _methods(facts, path, lead)):
                return Markdown(f"{code(lead.name)}, with {_some(methods)}.")
    return Markdown(f"Defines {_some([found.name for found in whole])}." if whole else "")


def _some(names: Sequence[str]) -> Markdown:
    distinct = list(dict.fromkeys(names))
    return Markdown(join(map(code, distinct[:_NAMES])) + (" and more" if distinct[_NAMES:] else ""))


def _outermost(facts: OverviewFacts, path: str) -> list[Definition]:
    """What a file offers, its namesake first. A namespace that it only opens is not its own."""
    definitions, stem = facts.graph.outlines[path].definitions, fold(path.rpartition("/")[2].partition(".")[0])
    leading = [found for _, found in leading_definitions(facts.graph, path)]
    # What the file also imports is only a stand-in for when that fails. An inner module, as of tests, imports its own.
    outer = (one for one in facts.graph.outlines[path].imports if not facts.graph.outlines[path].enclosing(one.line))
    imported = {name for one in outer for name in (one.alias, one.module, *dict(one.names))}
    leading = [found for found in leading if found.name not in imported]
    own = [found for found in definitions if found.kind in (*VALUES, "macro") and found.name not in imported]
    leading += [found for found in own if found.parent < 0 and found.name in facts.shown]
    leading.sort(key=lambda found: found.name not in facts.shown)
    named = [
        found for found in definitions if fold(found.name) == stem and found.kind not in ("method", "field", "impl")
    ]
    # A constant can be a type too, as Ruby's `Struct.new` makes one.
    top = next(
        (found.owner for kinds in ((*TYPES, "module"), ("constant",)) for found in named if found.kind in kinds), ""
    )
    named = [found for found in named if found.owner == top and not found.declaration]
    types = {found.qualified for found in definitions if found.kind in TYPES} - {top}
    opened = {top[:end] for end in range(len(top) + 1)}
    if traits_of(path).split_types or traits_of(path).autoloads:
        opened |= {d.qualified for d in definitions if d not in named and is_only_opened(definitions, d)}
    whole = [
        found
        for found in (*named, *leading)
        if found.kind != "method"
        and found.qualified not in opened
        and (found.owner in opened or found.owner not in types)
        if not (found.kind in CALLABLE and found.owner and named)
    ]
    used = facts.graph.used_names.get(path, {})
    values = [found for found in own if found.owner in opened]
    whole = [found for found in whole if found.public or found.qualified in used] or whole or values or leading
    return sorted(dict.fromkeys(whole), key=lambda found: (found not in named, bool(ERROR_NAME.search(found.name))))


def _methods(facts: OverviewFacts, path: str, kind: Definition) -> list[str]:
    own = (found for _, found in leading_definitions(facts.graph, path) if found.owner == kind.qualified)
    names = (found.name for found in own if found.kind in CALLABLE and found.visible and found.name[0].isalpha())
    return [
        name for name in names if name not in (kind.name, "initialize", "constructor") and not ROUTINE.fullmatch(name)
    ]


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
