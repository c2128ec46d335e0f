"""The model's part in an answer: what the definitions of its lead do, said plainly in place of a quotation.

It is not shown the question. Given one, a small model joins it to whatever it reads, and so claims what no fact says.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher

from repotell.engine.documents.answer.leads import Lead, Logic, Named
from repotell.engine.prose.clauses import gist
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.text import markdown

_SAMENESS = 0.9


def worded_lead(writer: Writer, lead: Lead, show: Callable[[Lead], None]) -> Lead:
    """A value and a reason stay as they are, since the code's and the author's own words are the answer.

    A match that is only the closest is not worth the wait.
    """
    if not (isinstance(lead, Logic) and lead.sure):
        return lead
    lead = replace(lead, definition=_told(writer, lead.definition))
    if lead.step:
        show(lead)
        lead = replace(lead, step=_told(writer, lead.step))
    return lead


def _told(writer: Writer, named: Named) -> Named:
    if not named.doc or named.doc.endswith(("…", ":")):
        return named
    name = named.name.rpartition(".")[2]
    said = writer.word("answer", [Evidence(f"`{name}`: {named.doc}")], on_page=()).text
    opening = re.match(rf"(?:It|`?(?:\w+\.)?{re.escape(name)}(?:\(\))?`?) (?=[a-z])", said)
    does = said[opening.end() :] if opening else ""
    # The same words in another order can say something else.
    sameness = SequenceMatcher(None, gist(named.doc.removeprefix(f"{name} ")), gist(does)).ratio()
    return replace(named, does=markdown.text(does)) if does and sameness >= _SAMENESS else named
