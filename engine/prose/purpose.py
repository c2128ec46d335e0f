"""What some code does, worded from what its authors say of its parts."""

from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest

from repotell.engine.code.outline import CALLABLE, TYPES, Outline
from repotell.engine.prose.clauses import terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.review import says_more
from repotell.engine.prose.writer import Writer
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.markdown import Markdown

_MOST_FACTS, _FEWEST_FACTS = 4, 2
_LONGEST_FACT = 140
_FEWEST_TERMS = 2
_TERMS_OF_A_FULL_DESCRIPTION = 3


def purpose(writer: Writer, name: str, facts: Sequence[Evidence], described: str = "") -> Markdown:
    """One sentence, or nothing unless it says more than its authors have `described`."""
    question = f"What does `{name}` do?"
    return writer.word("purpose", facts, question, on_page=(), accept=lambda said: says_more(said, described)).markdown


def purpose_facts(outlines: Mapping[str, Outline], described: str = "") -> list[Evidence]:
    """The comments of each file in turn. None if the model could add nothing: from bare names it would only guess.

    They hold no line numbers, so that a stored reply lasts until the comments change.
    """
    if len(terms_of(described)) >= _TERMS_OF_A_FULL_DESCRIPTION:
        return []
    in_turn = chain.from_iterable(zip_longest(*(_comments(path, outline) for path, outline in outlines.items())))
    facts = [Evidence(line) for line in dict.fromkeys(filter(None, in_turn))]
    return facts[:_MOST_FACTS] if len(facts) >= _FEWEST_FACTS else []


def _comments(path: str, outline: Outline) -> list[str]:
    """The file's own, and then those of its largest definitions."""
    definitions = [found for found in outline.definitions if found.kind in CALLABLE | TYPES]
    definitions.sort(key=lambda found: (found.parent >= 0, not found.public, found.line - found.end_line))
    docs = [(path.rpartition("/")[2], outline.doc), *((found.qualified, found.doc) for found in definitions)]
    said = ((name, first_sentence(doc, _LONGEST_FACT)) for name, doc in docs)
    return [f"`{name}`: {text}" for name, text in said if len(terms_of(text)) >= _FEWEST_TERMS and text[-1] != "…"]
