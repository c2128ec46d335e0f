"""The model's part: which main part does what, and a sentence for components that lack one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from repotell.engine.documents.overview.components import Component
from repotell.engine.documents.overview.facts import OverviewFacts
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.purpose import purpose, purpose_facts
from repotell.engine.prose.writer import Writer

_MOST_DESCRIBED = 5
_LEADING, _MOST_FACTS, _FEWEST_FACTS = 5, 3, 3


@dataclass(frozen=True)
class Wording:
    summary: str = ""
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
    return wording


def _undescribed(facts: OverviewFacts) -> Iterator[tuple[Component, list[Evidence]]]:
    """Only single files, since a few comments cannot speak for a folder."""
    for component in facts.components:
        outline = facts.graph.outlines.get(component.path)
        if outline and not component.minor and (comments := purpose_facts(outline, component.summary)):
            yield component, comments


def _parts(components: Sequence[Component]) -> list[Evidence]:
    """Of the leading ones only. A summary that opens with a name is of one class, and not of the whole component."""
    described = [part for part in components[:_LEADING] if part.summary[:1].isalpha() and part.summary[-1] != "…"]
    return [Evidence(f"`{part.name}`: {part.summary}") for part in described[:_MOST_FACTS]]
