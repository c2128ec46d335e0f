"""A request to draw something is answered as "how does it work?" is, with the calls as a sequence diagram."""

import re

from repotell.engine.documents.answer.leads import Lead, Logic
from repotell.engine.text.sequence_diagram import Message, Participant, SequenceDiagram

_FORM = r"(?:(?:an?|the) )?(?:(?:quick|simple|sequence|flow|call|uml|mermaid|activity) )*(?:diagram|flow ?chart)"
_OPENING = re.compile(
    r"(?i)^\W*(?:(?:please|pls|can you|could you|I need|I want) )*"
    rf"(?:(?:(?:draw|make|create|generate|show|give|sketch)(?: me)? )?{_FORM} (?:of|for|showing|(?=how ))"
    r"|(?:draw|diagram|sketch|visuali[sz]e) (?=how |what happens |the ))"
)
_ENDING = re.compile(rf"(?i),? (?:as|in|with) (?=an? ){_FORM}\W*$")


def thing_to_draw(text: str) -> str | None:
    """None if no drawing is asked for."""
    rest = _ENDING.sub("", _OPENING.sub("", text[:500])).strip()
    return rest if rest and rest != text[:500].strip() else None


def diagram_of(lead: Lead | None) -> SequenceDiagram | None:
    """One step deep, with a participant for each file."""
    if not (isinstance(lead, Logic) and lead.calls):
        return None
    paths = dict.fromkeys(named.source.path or "" for named in (lead.definition, *lead.calls))
    files = {path: Participant(f"p{number}", path, path) for number, path in enumerate(paths, 1)}
    caller, own = Participant("p0", "Caller"), files[lead.definition.source.path or ""]
    messages = []
    for source, named in ((caller, lead.definition), *((own, call) for call in lead.calls)):
        target = files[named.source.path or ""]
        messages.append(Message(source.id, target.id, named.name, target.path, named.source.start_line))
    return SequenceDiagram((caller, *files.values()), tuple(messages))
