"""What a project, a folder or a file says that it is for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repotell.engine.code.languages import front_files
from repotell.engine.code.sources import Sources, folder_of, join
from repotell.engine.text.descriptions import first_sentence, opening, paragraphs
from repotell.engine.text.redaction import redact

_README_SUFFIXES = (".md", ".rst", ".markdown", ".adoc", ".txt", "")
_INSTRUCTION = re.compile(r"(?i)(?:please|see|note|to|if|run)\b")
_EARLY_PARAGRAPHS = 4
_LONGEST_INTRODUCTION = 700


class Description(NamedTuple):
    """A paragraph, and the file that it is quoted from."""

    text: str = ""
    path: str | None = None


def readme(sources: Sources, folder: str) -> str | None:
    paths = (join(folder, stem + end) for end in _README_SUFFIXES for stem in ("README", "Readme", "readme"))
    return next((path for path in paths if path in sources.files), None)


def introduction(sources: Sources, folder: str, name: str) -> Description:
    """Of the project `name`: the opening of its README, or else its manifest's description."""
    # The README at the top of a workspace is often a link to that of its main package.
    path = readme(sources, folder) or readme(sources, join(folder, name))
    found = list(paragraphs(sources.snapshot.read(path) or ""))[:_EARLY_PARAGRAPHS] if path else []
    defining = re.compile(rf"(?i)^(?:the )?`?{re.escape(name)}\b.{{0,120}}\b(is|are|makes|provides|lets|helps)\b")
    if found:
        text = next(filter(defining.search, found), found[0])
        if len(text) >= _LONGEST_INTRODUCTION:
            text = first_sentence(text, _LONGEST_INTRODUCTION)
        return Description(text, path)
    for manifest in sources.manifests():
        if manifest.folder == folder and manifest.description:
            return Description(redact(manifest.description), manifest.path)
    return Description(first_sentence(folder_purpose(sources, folder).text))


def folder_purpose(sources: Sources, folder: str) -> Description:
    """From its manifest, the comment of its front file, or its README. Empty if none of them says."""
    for text, path in _descriptions(sources, folder):
        if (sentence := first_sentence(text)) and not _INSTRUCTION.match(sentence):
            return Description(opening(text), path)
    return Description()


def _descriptions(sources: Sources, folder: str) -> Iterator[Description]:
    name = folder.rpartition("/")[2]
    homes = (folder, folder_of(folder)) if name == "src" else (folder,)
    for manifest in sources.manifests():
        if manifest.folder and manifest.folder in homes:
            yield Description(manifest.description, manifest.path)
    for front in front_files():
        path = join(folder, front.format(folder=name))
        yield Description(sources.outline(path).doc, path)
    if folder and (page := readme(sources, folder)):
        before_sections = (sources.snapshot.read(page) or "").split("\n## ")[0]
        yield Description(next(paragraphs(before_sections), ""), page)
