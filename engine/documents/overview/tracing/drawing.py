"""A flow's steps as a sequence diagram."""

from collections.abc import Sequence

from repotell.engine.documents.overview.flow import FlowStep
from repotell.engine.text.sequence_diagram import Message, Participant, SequenceDiagram

_USER = Participant("p0", "Caller")


def draw(steps: Sequence[FlowStep]) -> SequenceDiagram:
    """A participant for each type, and one for each file's plain functions."""
    participants: dict[tuple[str, str], Participant] = {}
    callers, messages = [_USER], []
    for step in steps:
        owner, _, name = step.symbol.rpartition(".")
        label = owner or step.path.rpartition("/")[2]
        called = participants.setdefault((step.path, label), Participant(f"p{len(participants) + 1}", label, step.path))
        del callers[step.depth + 1 :]
        messages.append(Message(callers[-1].id, called.id, name, step.path, step.line, indirect=bool(step.through)))
        callers.append(called)
    return SequenceDiagram((_USER, *participants.values()), tuple(messages))
