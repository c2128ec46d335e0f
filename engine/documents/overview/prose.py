"""The model's part: a sentence for components that lack one, a summary, and the flow in words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from repotell.engine.documents.overview.facts import Component, OverviewFacts
from repotell.engine.documents.overview.flow import FlowStep
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.purpose import purpose, purpose_facts
from repotell.engine.prose.writer import Writer

_MOST_DESCRIBED = 5
_MOST_FILES = 4
_MOST_FACTS, _FEWEST_FACTS = 4, 3


@dataclass(frozen=True)
class Wording:
    summary: str = ""
    flow: str = ""
    components: dict[str, str] = field(default_factory=dict)


def describe(facts: OverviewFacts, writer: Writer, show: Callable[[Wording], None]) -> Wording:
    wording = Wording()
    if len(parts := _parts(facts.components)) >= _FEWEST_FACTS:
        summary = writer.word("overview-summary", parts, show=lambda text: show(Wording(summary=text)))
        wording = Wording(summary=summary.markdown)
    for component, comments in islice(_undescribed(facts), _MOST_DESCRIBED):
        if said := purpose(writer, component.name, comments, component.summary):
            wording = replace(wording, components=wording.components | {component.name: said})
            show(wording)
    if len(steps := _deepest_chain(facts.flow)) >= _FEWEST_FACTS:
        flow = writer.word("overview-flow", steps, show=lambda text: show(replace(wording, flow=text)))
        wording = replace(wording, flow=flow.markdown)
    return wording


def _undescribed(facts: OverviewFacts) -> Iterator[tuple[Component, list[Evidence]]]:
    outlines = facts.graph.outlines
    for component in facts.components:
        files = {path: outlines[path] for path in component.files[:_MOST_FILES] if path in outlines}
        if comments := purpose_facts(files, component.summary):
            yield component, comments


def _parts(components: Sequence[Component]) -> list[Evidence]:
    """A summary that opens with a name is of one class, and not of the whole component."""
    described = [part for part in components if part.summary and part.summary[0] != "`" and part.summary[-1] != "…"]
    return [Evidence(f"`{part.name}`: {part.summary}") for part in described[:_MOST_FACTS]]


def _deepest_chain(flow: Sequence[FlowStep]) -> list[Evidence]:
    """Of the chains from the first step down, the described steps of the one that has most."""
    chain: list[FlowStep] = []
    best: list[FlowStep] = []
    for step in flow:
        chain[step.depth :] = [step]
        best = max(best, [link for link in chain if link.summary and link.summary[-1] != "…"], key=len)
    return [Evidence(f"`{step.symbol}`: {step.summary}") for step in best[:_MOST_FACTS]]
