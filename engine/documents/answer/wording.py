"""The model's part in an answer: what the definitions of its lead do, said plainly in place of a quotation.

It is not shown the question. Given one, a small model joins it to whatever it reads, and so claims what no fact says.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from repotell.engine.documents.answer.leads import Lead, Logic, Named
from repotell.engine.prose.clauses import terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.text import markdown

_SHARE_KEPT = 0.9


def worded_lead(writer: Writer, lead: Lead, show: Callable[[Lead], None]) -> Lead:
    """A value and a reason stay as they are, since the code's and the author's own words are the answer."""
    if not isinstance(lead, Logic):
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
    documented = terms_of(named.doc) - terms_of(name)
    if not opening or len(documented & terms_of(said)) < _SHARE_KEPT * len(documented):
        return named
    return replace(named, does=markdown.text(said[opening.end() :]))
