"""Who calls whom in what order, as data, and as the Mermaid that stands for it in Markdown."""

import re
from dataclasses import dataclass

from repotell.engine.text.diagram import LONGEST_LINE, escaped, statements, unescaped

_MAX_PARTICIPANTS, _MAX_MESSAGES = 30, 100
_PARTICIPANT = r"(?:participant|actor)\s+(\w+)(?:\s+as\s+(.+))?"
_MESSAGE = r"(\w+)\s*(--?)>>?\s*(\w+)\s*:(.*)"


@dataclass(frozen=True)
class Participant:
    id: str
    label: str
    path: str = ""


@dataclass(frozen=True)
class Message:
    """`source` and `target` are participants' ids, and may be the same. `path` and `line` are of what is called."""

    source: str
    target: str
    label: str
    path: str = ""
    line: int | None = None
    indirect: bool = False
    """Drawn dashed: a call through an interface or a callback."""


@dataclass(frozen=True)
class SequenceDiagram:
    participants: tuple[Participant, ...] = ()
    messages: tuple[Message, ...] = ()

    @property
    def mermaid(self) -> str:
        participants = (f"  participant {one.id} as {escaped(one.label)}" for one in self.participants)
        messages = (
            f"  {one.source}{'-->>' if one.indirect else '->>'}{one.target}: {escaped(one.label)}"
            for one in self.messages
        )
        return "\n".join(["sequenceDiagram", *participants, *messages])


def read_sequence_mermaid(source: str) -> SequenceDiagram | None:
    """For a saved or edited document, which is only Markdown. None unless it is plain participants and messages."""
    lines = statements(source)
    if lines[:1] != ["sequenceDiagram"] or any(len(line) > LONGEST_LINE for line in lines):
        return None
    labels: dict[str, str] = {}
    messages = []
    for line in lines[1:]:
        if match := re.fullmatch(_PARTICIPANT, line):
            labels[match[1]] = unescaped(match[2] or match[1])
        elif match := re.fullmatch(_MESSAGE, line):
            sender, dashes, receiver, label = match.groups()
            labels.setdefault(sender, sender)
            labels.setdefault(receiver, receiver)
            messages.append(Message(sender, receiver, unescaped(label.strip()), indirect=dashes == "--"))
        else:
            return None
    if not 0 < len(messages) <= _MAX_MESSAGES or len(labels) > _MAX_PARTICIPANTS:
        return None
    return SequenceDiagram(tuple(Participant(name, label) for name, label in labels.items()), tuple(messages))
