"""A flow's steps as a sequence diagram."""

from collections import Counter
from collections.abc import Sequence

from repotell.engine.code.dispatch.callees import Way
from repotell.engine.documents.overview.flow import FlowStep
from repotell.engine.text.sequence_diagram import Message, Participant, SequenceDiagram

_USER = Participant("p0", "Caller")


def draw(steps: Sequence[FlowStep], types: Sequence[str]) -> SequenceDiagram:
    """A participant for each of the steps' `types`, and for each file of the steps that have none."""
    files = Counter(path.rpartition("/")[2] for path in {step.path for step in steps})
    participants: dict[str, Participant] = {}
    callers, messages = [_USER], []
    for step, kind in zip(steps, types, strict=True):
        file = step.path.rpartition("/")[2]
        label = kind or (file if files[file] == 1 else step.path)
        called = participants.setdefault(label, Participant(f"p{len(participants) + 1}", label, step.path))
        del callers[step.depth + 1 :]
        name = step.symbol.rpartition(".")[2]
        messages.append(Message(callers[-1].id, called.id, name, step.path, step.line, step.way != Way.DIRECT))
        callers.append(called)
    return SequenceDiagram((_USER, *participants.values()), tuple(messages))
