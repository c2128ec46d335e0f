"""What a project, a folder or a file says that it is for."""

import os
import re
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from repotell.engine.code.languages import front_files
from repotell.engine.code.snapshot import Skip, Snapshot
from repotell.engine.code.sources import Sources, folder_of, join
from repotell.engine.text.descriptions import first_sentence, opening, paragraphs
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import excerpt, split_sentences

_README_SUFFIXES = (".md", ".rst", ".markdown", ".adoc", ".txt", "")
_INSTRUCTION = re.compile(r"(?i)(?:please|see|note|to|if|run|do not|don't|this file should)\b")
_ABOUT_OTHERS = re.compile(
    r"(?ims)<table\b.*?(?:</table>|\Z)"
    r"|^(?:#+ |<h\d)[^\n]{0,99}\b(?:sponsor|backer|supporter|donat)[^\n]*\n.*?(?=^#+ |^<h\d|\Z)"
)
_NOTICE = re.compile(
    r"(?i)\b(?:sponsor\w*|donat\w+|we(?:'re| are) hiring|this branch|no longer"
    r"|special thanks|you probably want|you are (?:viewing|looking at))\b"
    r"|^(?:please|see|note|warning|if|follow|join|check out|read|visit|thanks?)\b"
)
_NO_DESCRIPTION = re.compile(
    r"(?i)^(?:to|for|run|install|add|refer|requires|documentation|the docs|we|i|you)\b"
    r"|^[^.]*(?:\.\d[^.]*)*\b(?:been released|is (?:now )?(?:out|available)|has moved|will|archived)\b"
)
"""Instructions and news."""

_OF_ITSELF = re.compile(r"This (?:library|package|crate|gem|module|project|tool) (?:is an?|adds|provides|implements) ")
_HEADING = re.compile(r"(?m)^(?P<level>#{1,3}) +(?P<marked>.+)|^(?P<underlined>\w.*)\n[=~-]{3,}$")
_INTRODUCING = re.compile(r"(?i)about|introduction|overview|what is|what's this|description|contents|summary|synopsis")
_INSTRUCTING = re.compile(r"(?i)install|usage|getting started|quick ?start")
_EARLY_PARAGRAPHS = 8
_LONGEST_INTRODUCTION, _LONGEST_PATH = 400, 300


class Description(NamedTuple):
    """A paragraph, and the file that it is quoted from."""

    text: str = ""
    path: str | None = None


def readme(sources: Sources, folder: str) -> str | None:
    """The file that holds its text, which is another if the README is a link."""
    folders = (folder,) if folder else ("", ".github", "docs")
    names = [stem + end for end in _README_SUFFIXES for stem in ("README", "Readme", "readme")]
    paths = (_followed(sources.snapshot, join(place, name)) for place in folders for name in names)
    return next(filter(None, paths), None)


def _followed(snapshot: Snapshot, path: str) -> str | None:
    if snapshot.skipped.get(path) is Skip.LINK:
        root = snapshot.git.folder.resolve()
        target = Path(os.path.realpath(root / path))
        inside = target.relative_to(root).as_posix() if target.is_relative_to(root) else ""
        return inside if inside in snapshot.files else None
    if path not in snapshot.files:
        return None
    # Where links cannot be made, git checks one out as a file that holds its target.
    named = join(folder_of(path), (snapshot.read(path) or "").strip()[:_LONGEST_PATH])
    return named if named in snapshot.files else path


def shown_names(sources: Sources) -> list[str]:
    """The words of the code in the project's README, in order. Imports come last, as theirs tells nothing."""
    text = sources.snapshot.read(readme(sources, "") or "") or ""
    lines = "\n".join(re.findall(r"(?s)```.*?```|`[^`\n]+`", text)).split("\n")
    lines.sort(key=lambda line: line.startswith(("use ", "using ", "import ")))
    return list(dict.fromkeys(re.findall(r"\w+", " ".join(lines))))


def introduction(sources: Sources, folder: str, name: str) -> Description:
    """Of the project `name`: where its README says what it is, or else its manifest's description."""
    # The README at the top of a workspace is often a link to that of its main package.
    path = readme(sources, folder) or readme(sources, join(folder, name))
    text = _ABOUT_OTHERS.sub("", sources.snapshot.read(path) or "") if path else ""
    declared = [
        m for m in sources.manifests() if m.description and (m.folder == folder or (not folder and m.name == name))
    ]
    declared.sort(key=lambda manifest: manifest.name != name)  # before a workspace's own
    defining = re.compile(rf"(?i)^(?:the )?`?{re.escape(name)}\b.{{0,120}}\b(is|are|makes|provides|lets|helps)\b")
    early = [
        found
        for found in islice(paragraphs(_before_instructions(text)), _EARLY_PARAGRAPHS)
        if not _NOTICE.search(found)
    ]
    # A manifest's words that the README repeats are its motto.
    mottos = [manifest for manifest in declared if manifest.description in text]
    first = [found for found in early[:1] if not _NO_DESCRIPTION.search(found)]
    first = [found for found in first if not (declared and _is_beside_the_point(found, declared[0].description))]
    others = [found for found in first if not mottos or mottos[0].description.rstrip(".") in found]
    others += filter(_OF_ITSELF.match, early)
    if found := next(filter(defining.search, early), None) or next(iter(others), None):
        return Description(_whole_sentences(found), path)
    if declared:
        return Description(redact(declared[0].description), declared[0].path)
    return Description(first_sentence(folder_purpose(sources, folder).text))


def _is_beside_the_point(paragraph: str, description: str) -> bool:
    """Whether it has no word in common with a full description that a manifest gives."""
    own, declared = ({word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())} for text in (paragraph, description))
    return len(declared) > 2 and own.isdisjoint(declared - {"this", "that", "with", "your"})


def _before_instructions(readme: str) -> str:
    """Up to the first section that is not about what the project is."""
    text = re.sub(r"(?s)```.*?```", "", readme)
    for place, heading in enumerate(_HEADING.finditer(text)):
        title = heading["marked"] or heading["underlined"]
        is_first_title = not place and not _INSTRUCTING.search(title)
        if (
            not is_first_title
            and not _INTRODUCING.search(title)
            and (heading["level"] != "#" or _INSTRUCTING.search(title))
        ):
            return text[: heading.start()]
    return text


def _whole_sentences(paragraph: str) -> str:
    """Without a last one that only leads into a list or an example, or those that point elsewhere."""
    sentences = list(split_sentences(paragraph))
    if paragraph.endswith(":"):
        sentences = sentences[:-1] or [f"{paragraph[:-1]}."]
    sentences[1:] = takewhile(lambda sentence: not _NOTICE.search(sentence), sentences[1:])
    return excerpt(" ".join(sentences), _LONGEST_INTRODUCTION)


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
        before_sections = re.split(r"(?<=\S)\s*\n#{2,} ", sources.snapshot.read(page) or "")[0]
        first = next(paragraphs(before_sections), "")
        subject = re.match(r"(.*?) (?:is|are) ", first_sentence(first))
        own = {"this", "these", *re.findall(r"[a-z0-9]+", name.lower())}
        # "The oldest browser that works is…" is about something else.
        if not subject or len(words := re.findall(r"[a-z0-9]+", subject[1].lower())) < 3 or own.intersection(words):
            yield Description(first, page)
