"""The model's part: a summary, a sentence for each component, and the flow in words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from repotell.engine.code.manifests import is_manifest
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.overview.facts import Component, OverviewFacts
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer, instruction
from repotell.engine.text.descriptions import first_sentence, paragraphs
from repotell.engine.text.markdown import Markdown

_SUMMARY_TOKENS, _COMPONENT_TOKENS, _FLOW_TOKENS = 160, 70, 160
_SUMMARY_BUDGET, _COMPONENT_BUDGET, _FLOW_BUDGET = 900, 550, 800


@dataclass
class Wording:
    """It fills as the model writes."""

    summary: str = ""
    flow: str = ""
    components: dict[str, str] = field(default_factory=dict)


def describe(facts: OverviewFacts, writer: Writer, on_growth: Callable[[Wording], None]) -> Wording:
    wording = Wording()

    def write(task: str, evidence: Iterator[Evidence], tokens: int, budget: int, keep: Callable[[str], None]) -> None:
        def grow(text: Markdown) -> None:
            keep(text)
            on_growth(wording)

        if writer.available:
            keep(writer.prose(task, writer.fit(task, evidence, tokens, budget), tokens, on_growth=grow).markdown)

    if facts.components or facts.introduction:
        task = instruction("overview_summary")
        write(task, _project(facts), _SUMMARY_TOKENS, _SUMMARY_BUDGET, partial(setattr, wording, "summary"))
    for component in facts.components:
        keep = partial(wording.components.__setitem__, component.name)
        write(
            instruction("overview_component"), _component(facts, component), _COMPONENT_TOKENS, _COMPONENT_BUDGET, keep
        )
    if len(facts.flow) > 2:
        write(instruction("overview_flow"), _flow(facts), _FLOW_TOKENS, _FLOW_BUDGET, partial(setattr, wording, "flow"))
    return wording


def _project(facts: OverviewFacts) -> Iterator[Evidence]:
    yield Evidence(f"The project is {facts.name}. {facts.introduction}")
    if facts.languages:
        yield Evidence(f"It is written in {', '.join(title for title, _, _ in facts.languages[:3])}.")
    for component in sorted(facts.components, key=lambda component: component.path):
        yield Evidence(f"Component {component.path or facts.name}. {component.summary}")
    if facts.introduction_path and not is_manifest(facts.introduction_path):
        more = paragraphs(facts.graph.snapshot.read(facts.introduction_path) or "")
        yield from (Evidence(text) for text in list(more)[:4] if text != facts.introduction)


def _component(facts: OverviewFacts, component: Component) -> Iterator[Evidence]:
    """Only what its own files hold, without lines or ranks, so that a stored reply lasts until they change."""
    outlines = facts.graph.outlines
    yield Evidence(f"The component {component.path or facts.name} of {facts.name}. {component.summary}")
    files = sorted(component.files, key=lambda path: (-outlines[path].lines if path in outlines else 0, path))[:12]
    each = max(2, 14 // len(files))
    for path in files:
        definitions = outlines[path].definitions if path in outlines else ()
        largest = sorted(
            (found for found in definitions if found.kind in CALLABLE | TYPES),
            key=lambda found: (not found.public, found.line - found.end_line),
        )
        rows = [f"{found.qualified}: {first_sentence(found.doc, 100)}".rstrip(": ") for found in largest[:each]]
        doc = first_sentence(outlines[path].doc) if path in outlines else ""
        yield Evidence("\n".join([f"{path} {doc}".rstrip(), *rows]))


def _flow(facts: OverviewFacts) -> Iterator[Evidence]:
    callers: list[str] = []
    for step in facts.flow:
        callers[step.depth :] = [step.symbol]
        start = f"{callers[-2]} calls {step.symbol}" if step.depth else f"The flow starts in {step.symbol}"
        yield Evidence(f"{start} ({step.path}). {step.summary}")
