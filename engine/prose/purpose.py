"""What a file does, worded from what its authors say of its parts."""

from collections import Counter
from collections.abc import Sequence

from repotell.engine.code.outline import CALLABLE, TYPES, Definition, Outline
from repotell.engine.prose.clauses import terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.review import says_more
from repotell.engine.prose.writer import Writer
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.markdown import Markdown

_MOST_FACTS = 4
_FEWEST_COMMENTS = 2
_LONGEST_COMMENT = 140
_FEWEST_TERMS = 2
_TERMS_OF_A_FULL_DESCRIPTION = 3


def purpose(writer: Writer, name: str, facts: Sequence[Evidence], described: str = "") -> Markdown:
    """One sentence, or nothing unless it says more than its authors have `described`."""
    counts = Counter(term for fact in facts for term in terms_of(fact.text))

    def is_of_the_whole(said: str) -> bool:
        """Of several parts, what only one of them does is a detail."""
        terms = terms_of(said)
        return len(facts) <= _FEWEST_COMMENTS or 2 * sum(counts[term] > 1 for term in terms) > len(terms)

    def accept(said: str) -> bool:
        return says_more(said, described) and is_of_the_whole(said)

    return writer.word("purpose", facts, f"What does `{name}` do?", on_page=(), accept=accept).markdown


def purpose_facts(outline: Outline, described: str = "") -> list[Evidence]:
    """The largest definitions, with their comments. None if the model could add nothing, or would have to guess.

    They hold no line numbers, so that a stored reply lasts until the comments change.
    """
    if len(terms_of(described)) >= _TERMS_OF_A_FULL_DESCRIPTION:
        return []
    comments = {found.name: _comment(found) for found in _largest(outline)[:_MOST_FACTS]}
    # Of parts that have nothing in common, a model makes one detail stand for the whole.
    shared = Counter(term for comment in comments.values() for term in terms_of(comment))
    if max(shared.values(), default=0) < max(_FEWEST_COMMENTS, sum(map(bool, comments.values()))):
        return []
    return [Evidence(f"`{name}`: {comment}" if comment else f"`{name}`") for name, comment in comments.items()]


def _largest(outline: Outline) -> list[Definition]:
    outer = [found for found in outline.definitions if found.kind in CALLABLE | TYPES and found.parent < 0]
    return sorted(outer, key=lambda found: (not found.public, found.line - found.end_line))


def _comment(definition: Definition) -> str:
    text = first_sentence(definition.doc, _LONGEST_COMMENT)
    return text if len(terms_of(text)) >= _FEWEST_TERMS and not text.endswith("…") else ""
