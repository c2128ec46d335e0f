"""A document's links, paths and line anchors."""

import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from repotell.engine.code.sources import Sources, folder_of, folders_above, join
from repotell.engine.documents.overview.check.mentions import Mention
from repotell.engine.documents.overview.check.names import name_in
from repotell.engine.documents.overview.check.stale import Stale
from repotell.engine.documents.overview.check.tree import Tree
from repotell.engine.forges.citations import remote_site
from repotell.engine.git.objects import read_file
from repotell.engine.text.paths import Role, classify, suffix
from repotell.engine.text.templates import counted

_PATH = re.compile(r"(?P<path>(?:\.{0,2}/)?[\w.@+-]+(?:/[\w.@+-]+)*/?)(?:(?::|#L)(?P<line>\d{1,9})[-:L\d]*|::[\w:]+)?")
_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_ON_FORGE = r"/(?:-/)?(?:blob|tree|raw|src(?:/branch)?)/(?:main|master|HEAD)(/.*)"
_AS_A_SITE = (".md", ".mdx", ".rst", "/index.md", "/README.md")
"""What a documentation site leaves off the address of a page."""

_IN_ANY_PROJECT = re.compile(r"(?:(?:src|lib|app|tests?)/)?(?:(?:index|main|app|lib|mod|conftest|__\w+__)\.\w+)?")
_LINKED_FILES = (Role.DOCS, Role.SOURCE, Role.TEST, Role.BUILD, Role.CONFIG, Role.CI, Role.CHANGELOG, Role.EXAMPLE)
_TELLING_LINE = 12


class Places:
    """`document` is its path in the repository, or empty. `written` is the last commit that changed it."""

    def __init__(
        self, tree: Tree, sources: Sources, document: str, written: str | None, mentions: Sequence[Mention]
    ) -> None:
        self._mentions = mentions
        self._tree, self._sources, self._document, self._written = tree, sources, document, written
        self._folder = folder_of(document)

    def link(self, mention: Mention) -> Stale | None:
        address = self._within_repository(mention.text)
        target, _, fragment = address.partition("#")
        target = unquote(target.partition("?")[0])
        if not target or target.startswith("//") or re.search(r"^[\w+.-]+:|[{}<>$*\0]", target):
            return None
        # An overview's links start from the root, wherever it is saved; a site's start from its own folder.
        starts = ["", *folders_above(self._document)] if target.startswith("/") else [self._folder, ""]
        places = [join(start, target.lstrip("/")) for start in starts]
        if places[0].split("/")[0] == "..":
            return None
        if found := next(filter(self._tree.has, places), None):
            lines = _LINES.fullmatch(fragment)
            return self._anchor(mention, found, int(lines[1]), int(lines[2] or 0)) if lines else None
        pages = [place.removesuffix(".html") + end for place in places for end in ("", *_AS_A_SITE)]
        if any(map(self._tree.has, pages)):
            return None
        if gone := self._gone(mention, places):
            return gone
        is_file = suffix(target) not in ("", ".html") and classify(places[0]) in _LINKED_FILES
        if is_file and (address != mention.text or not target.startswith("/")) and self._is_plainly_absent(places[0]):
            return Stale(mention.line, "link", unquote(mention.text), "leads nowhere")
        return None

    def _is_plainly_absent(self, path: str) -> bool:
        """A page that is included in another, or copied into a site, has links that start from elsewhere."""
        return not self._tree.ending_in(path.rpartition("/")[2]) and not self._tree.is_out_of_sight(path)

    def _within_repository(self, address: str) -> str:
        """A link to a file on the repository's own forge, as one from the root."""
        if "://" in address and self._home and (own := re.fullmatch(re.escape(self._home) + _ON_FORGE, address, re.I)):
            return own[1]
        return address

    @cached_property
    def _home(self) -> str:
        return remote_site(self._tree.repository.git).home

    def path(self, mention: Mention) -> Stale | None:
        """Only what the repository once had, since a manual also names the files of its readers."""
        match = _PATH.fullmatch(mention.text)
        if not match or not ("/" in (written := match["path"]) or suffix(written)) or written.startswith("/"):
            return None
        tail = join("", written)
        places = [place for place in (tail, join(self._folder, written)) if place and not place.startswith("..")]
        if here := [*filter(self._tree.has, places)][:1] or self._tree.ending_in(tail):
            return self._anchor(mention, here[0], int(match["line"])) if match["line"] and len(here) == 1 else None
        if mention.of_the_past or _IN_ANY_PROJECT.fullmatch(tail) or _IN_ANY_PROJECT.fullmatch(f"{tail}/"):
            return None
        if "/" not in written and (
            classify(tail) not in (Role.SOURCE, Role.TEST, Role.DOCS) or not self._is_about_here
        ):
            return None
        if mention.form == "span":  # in prose, a path may start from the package
            places += [place for place in self._tree.once_ending_in(tail) if classify(place) is Role.SOURCE]
        return self._gone(mention, places)

    @cached_property
    def _is_about_here(self) -> bool:
        """Whether most of the files that it names are or were the repository's. A tutorial's are its reader's."""
        spans = (_PATH.fullmatch(mention.text) for mention in self._mentions if mention.form == "span")
        named = {join("", match["path"]) for match in spans if match}
        files = [path for path in named if classify(path) in (Role.SOURCE, Role.TEST, Role.DOCS) and suffix(path)]
        return 3 * sum(bool(self._tree.ending_in(f) or self._tree.once_ending_in(f)) for f in files) > 2 * len(files)

    def _gone(self, mention: Mention, places: list[str]) -> Stale | None:
        for place in places:
            if (fate := self._tree.fate(place)) and not self._tree.is_out_of_sight(place):
                problem = "was deleted" if fate.now is None else "has moved"
                if mention.form == "link":
                    return Stale(mention.line, "link", unquote(mention.text), problem, *fate)
                return Stale(mention.line, "path", mention.text, problem, *fate)
        return None

    def _anchor(self, mention: Mention, path: str, first: int, last: int = 0) -> Stale | None:
        if (text := self._tree.snapshot.read(path)) is None:
            return None
        lines, written = text.removesuffix("\n").split("\n"), unquote(mention.text)
        name = name_in(mention.label)
        if name and not path.endswith((mention.label, f"/{name}")):
            return self._named_anchor(mention, name, path, lines, range(first, max(first, last) + 1))
        if moved := self._line_now(mention, path, first, lines):
            return Stale(mention.line, "anchor", written, "has moved", f"{path}#L{moved}")
        if max(first, last) > len(lines):
            return Stale(mention.line, "anchor", written, f"is past the end of its {counted(len(lines), 'line')}")
        return None

    def _named_anchor(self, mention: Mention, name: str, path: str, lines: list[str], span: range) -> Stale | None:
        """It must lead to the definition of the name in its label, or to a use of it."""
        word = re.compile(rf"(?<!\w){re.escape(name.rpartition('.')[2])}(?!\w)")
        outline = self._sources.outline(path)
        own = [found for found in outline.definitions if f".{found.qualified}".endswith(f".{name}")]
        if any(found.start_line < span.stop and span.start <= found.line for found in own):
            return None
        if any(word.search(line) for line in lines[span.start - 1 : span.stop - 1]):
            return None
        if own:
            nearest = min(own, key=lambda found: (found.kind == "impl", abs(found.line - span.start)))
            problem = f"no longer leads to `{mention.label}`"
            return Stale(mention.line, "anchor", unquote(mention.text), problem, f"{path}#L{nearest.line}")
        if word.search("\n".join(lines)):
            return Stale(mention.line, "anchor", unquote(mention.text), f"no longer leads to `{mention.label}`")
        return Stale(mention.line, "symbol", mention.label, f"is not in `{path}`")

    def _line_now(self, mention: Mention, path: str, number: int, lines: list[str]) -> int | None:
        """Where the line that stood there when the document was last committed is now, if it is elsewhere."""
        git = self._tree.repository.git
        if not self._written or unquote(mention.text) not in unquote(self._committed):
            return None
        then = (read_file(git, self._written, path) or "").split("\n")
        line = then[number - 1].strip() if 0 < number <= len(then) else ""
        places = [at for at, other in enumerate(lines, 1) if other.strip() == line]
        return places[0] if len(line) >= _TELLING_LINE and len(places) == 1 and places != [number] else None

    @cached_property
    def _committed(self) -> str:
        return read_file(self._tree.repository.git, self._written or "HEAD", self._document) or ""
