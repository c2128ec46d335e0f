"""Makes an edit to a saved document's text, with what is known of how that text was written."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.retrieval.terms import terms
from repotell.engine.saved.notes_entries import HEADINGS, Listed, kept_in, recounted
from repotell.engine.saved.revising.edits import Edit, edited, parts_of
from repotell.engine.saved.revising.outline import Outline, Part, outline_of, plain
from repotell.engine.saved.revising.pairing import without_citation
from repotell.engine.saved.revising.shortening import shortened
from repotell.engine.saved.revising.splicing import more
from repotell.errors import RequestError

_NOTES_ORDER = (*(heading for name, heading in HEADINGS.items() if name != "internal"), "Contributors", "Internal")
_MENTIONED = 0.6
_MACHINE_MADE = ("This release has", "This range has", "*Not listed above", "*And others.*")


@dataclass(frozen=True)
class Text:
    """A document as it stands, as it was last `generated`, and its `extra`."""

    markdown: str
    generated: str
    extra: bytes = b""

    def revised(self, edit: Edit) -> tuple[str, str]:
        """The new text, and a sentence that says what was done."""
        outline = outline_of(self.markdown)
        if edit.action == "shorten":
            markdown, said = self._shortened(outline, parts_of(outline, edit))
        else:
            markdown, said = edited(outline, edit, self._order())
        if markdown == self.markdown:
            cause = "It cannot be cut further by itself." if edit.action == "shorten" else "It is already so."
            raise RequestError(
                cause, "Name a section to drop, or an entry to hide." if edit.action == "shorten" else ""
            )
        if edit.action == "drop" and _opening_mentions(outline, parts_of(outline, edit)):
            said += " The opening still speaks of it."
        return recounted(markdown, self.extra), said

    def _order(self) -> Sequence[str]:
        written = [part.words for part in outline_of(self.generated).directly_in(None) if part.kind == "section"]
        return _NOTES_ORDER if self.extra and set(written) <= set(_NOTES_ORDER) else written

    def _shortened(self, outline: Outline, within: Sequence[Part]) -> tuple[str, str]:
        written = {part.words for part in outline_of(self.generated).parts}
        changed = [part for part in outline.parts if part.kind != "section" and part.words not in written]
        own = [part for part in changed if not (more(part) or part.words.startswith(_MACHINE_MADE))]
        if kept := kept_in(self.extra):
            return shortened(outline, within, own, Listed(kept.facts, outline).worth())
        return shortened(outline, within, own)


def _opening_mentions(outline: Outline, dropped: Sequence[Part]) -> bool:
    """A model's summary is worded from the entries, and outlives one that is hidden."""
    opening = [part.text for part in outline.directly_in(None) if part.kind == "paragraph" and part not in dropped]
    said = set(terms(" ".join(opening[:2])).split())
    entries = [entry for part in dropped for entry in (part, *outline.inside(part)) if entry.is_entry]
    wordings = [set(terms(plain(without_citation(entry.words)[0])).split()) for entry in entries]
    return any(len(words) > 1 and len(words & said) >= _MENTIONED * len(words) for words in wordings)
