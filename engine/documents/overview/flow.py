"""A flow: one path of calls from where users come in to where the work is done."""

from dataclasses import dataclass

from repotell.engine.text.sequence_diagram import SequenceDiagram


@dataclass(frozen=True)
class FlowStep:
    """`called_at` is the line of the call, in the nearest step above that is one level less deep."""

    depth: int
    symbol: str
    path: str
    line: int
    summary: str
    called_at: int | None = None
    through: str = ""
    """The interface's method or the variable by which the call is made, unless it names this step itself."""
    way: str = "direct"
    """Or `interface`, `value` (of a variable or field) or `callback` (handed to `through`)."""


@dataclass(frozen=True)
class Flow:
    name: str
    steps: tuple[FlowStep, ...]
    diagram: SequenceDiagram
