"""What an area is for, in the repository's own words where it has any."""

import re
from collections import Counter
from dataclasses import dataclass

from repotell.engine.code.purpose import Description, folder_purpose
from repotell.engine.documents.handover.areas import Area
from repotell.engine.documents.handover.study import Study
from repotell.engine.documents.handover.symbols import outlines_at_head, written_in
from repotell.engine.ownership.areas import TOP
from repotell.engine.text.descriptions import first_sentence, opening
from repotell.engine.text.paths import Role
from repotell.engine.text.sentences import excerpt

_LONGEST = 170
_LONGEST_NOTE = 110
_COMPARED = 6
_FEWEST_WORDS = 3  # a shorter comment, such as "external dependencies", is about the lines below it
_NO_PURPOSE = re.compile(r":$|\b(?:[Bb]y|[Aa]uthors?): ")  # it leads into a list, or runs on into credits


@dataclass(frozen=True)
class EntryFile:
    """`note` is what the file says of itself; `symbols` are the definitions that are largely theirs."""

    path: str
    note: str = ""
    symbols: tuple[str, ...] = ()


@dataclass(frozen=True)
class Purpose:
    """`source` is the file that `text` is quoted from. Where nothing states a purpose, there is none."""

    text: str
    source: str | None
    entries: tuple[EntryFile, ...]


def purpose_of(study: Study, area: Area) -> Purpose:
    outlines = outlines_at_head(study, [*area.entry_files, *study.main_files[:_COMPARED]])
    uses = Counter(opening(outline.doc) for outline in outlines.values())
    openings = {
        path: opening(outline.doc)
        for path, outline in outlines.items()
        if uses[opening(outline.doc)] == 1  # and not a banner that every file has
        if len(first_sentence(outline.doc).split()) >= _FEWEST_WORDS and not _NO_PURPOSE.search(opening(outline.doc))
    }
    said, source = Description() if area.path == TOP else folder_purpose(study.sources, area.path)
    entries = tuple(
        EntryFile(
            path,
            excerpt(openings.get(path, ""), _LONGEST_NOTE, 1) if path != source else "",
            tuple(definition.qualified for definition in written_in(outlines.get(path), study.stakes(path))[:2]),
        )
        if study.files[path].role is Role.SOURCE
        else EntryFile(path)
        for path in area.entry_files
    )
    text = excerpt(said, _LONGEST, 1) if source else ""
    return Purpose(text, source, entries)
