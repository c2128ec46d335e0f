"""What a project has written about its own design."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.sources import join
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.paths import Role, suffix

SIGNATURE = "The structure is computed from the code"
"""It ends each overview, so that one saved in the repository is not taken for the maintainers' own notes."""

_SUBJECT = (
    r"(?:\w+[ _-])?architecture(?:[ _-](?:overview|notes|guide))?|internals|design(?:[ _-](?:doc\w*|notes|overview))?"
    r"|(?:code|codebase|source|repo|repository)[ _-](?:structure|layout|organi[sz]ation|overview|map|tour)|hacking"
)
_PAGE = re.compile(rf"(?i)(?:.*/)?(?:{_SUBJECT})(?:/(?:readme|index))?\.\w+")
_HEADING = re.compile(rf"(?i)(?:the )?(?:{_SUBJECT}|(?:project|directory|folder) (?:structure|layout))")
_GUIDE = re.compile(r"(?i)(?:docs?/|\.github/)?(?:readme|contributing|develop(?:ment|ing|ers?)|agents)\.md")
_PAGE_SUFFIXES = (".md", ".rst", ".adoc", ".txt")
_DESCRIBED = re.compile(
    r"(?m)^(?:[-*+|]|#{2,5}|\d+\.) +[*\[]*`?(?P<path>[\w./-]+)`?(?:\]\([^)]*\))?\**"
    r"(?: *(?::\**|\||[-–—]+) +| *\n+(?=[A-Z]))(?P<text>[^|\n]+(?:\n *[a-z`(][^|\n]*)*)"
)
_MOST_NOTES, _DEEPEST_PAGE, _SHORTEST_NOTE = 3, 3, 200


@dataclass(frozen=True)
class Note:
    """A page, or with a `heading` one section of it."""

    path: str
    heading: str = ""

    @property
    def anchor(self) -> str:
        return re.sub(r"[^\w -]", "", self.heading.lower()).replace(" ", "-")


def own_notes(graph: CodeGraph, places: Collection[str]) -> tuple[list[Note], dict[str, str]]:
    """The notes, and the sentence that they give to each of `places` that they describe."""
    found = list(_notes(graph))[:_MOST_NOTES]
    described: dict[str, str] = {}
    for _, text in found:
        for match in _DESCRIBED.finditer(text):
            written = join("", match["path"].strip("/"))
            meant = [written] if written in places else [p for p in places if p.endswith(f"/{written}")]
            is_path = "`" in match[0][: match.start("text") - match.start()] or re.search(r"[/.]", match["path"])
            if len(meant) == 1 and written and is_path and (sentence := first_sentence(match["text"])):
                described.setdefault(meant[0], sentence)
    return [note for note, _ in found], described


def _notes(graph: CodeGraph) -> Iterator[tuple[Note, str]]:
    files = graph.snapshot.files
    prose = (p for p in files if files[p].role is Role.DOCS and suffix(p) in _PAGE_SUFFIXES)
    pages = sorted((p for p in prose if p.count("/") <= _DEEPEST_PAGE), key=lambda p: (p.count("/"), p))
    seen = set()
    for path in filter(_PAGE.fullmatch, pages):
        name, text = path.rpartition("/")[2].lower(), graph.snapshot.read(path) or ""
        if SIGNATURE not in text and name not in seen:  # the others of its name are translations
            seen.add(name)
            yield Note(path), text
    for path in filter(_GUIDE.fullmatch, pages):
        text = re.sub(
            r"(?ms)^```.*?^```", lambda block: block[0].replace("\n#", "\n #"), graph.snapshot.read(path) or ""
        )
        for heading in re.finditer(r"(?m)^(#{1,4}) +(.+)", text):
            if _HEADING.fullmatch(title := heading[2].strip()):
                section = re.split(rf"\n#{{1,{len(heading[1])}}} ", text[heading.end() :], maxsplit=1)[0]
                if len(section) >= _SHORTEST_NOTE:
                    yield Note(path, title), section
                    break
