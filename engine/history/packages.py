"""The folder that a package's tag implies, as the tree at that tag shows it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from repotell.engine.forges.citations import remote_site
from repotell.engine.git.objects import existing, read_blobs, source_text, tree_files
from repotell.engine.git.refs import Tag
from repotell.engine.git.runner import Git
from repotell.engine.history.versions import parse_version
from repotell.engine.team import Team, matches
from repotell.errors import GitError

_NAMING_MANIFESTS = ("package.json", "Cargo.toml", "pyproject.toml", "composer.json", "pubspec.yaml", "Chart.yaml")
_MANIFEST = re.compile(
    r"go\.mod|setup\.(?:py|cfg)|pom\.xml|build\.gradle(?:\.kts)?|mix\.exs|Dockerfile|.*\.(?:gemspec|csproj|fsproj)|"
    + "|".join(map(re.escape, _NAMING_MANIFESTS))
)
_NAME = re.compile(r"""(?:^[ \t]*|[{,]\s*)"?name"?\s*[:=]\s*["']?([\w@./-]+)""", re.MULTILINE)
_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|_*fixtures_*|testdata)/")
_DEEPEST_PLAIN_FOLDER = 2


@dataclass(frozen=True)
class _Layout:
    """`named` and `built` are the folders with a manifest, by the name in it and by their own. "" is the root."""

    named: dict[str, str]
    built: dict[str, str]
    folders: frozenset[str]


class Packages:
    """`tags` are all that the repository has."""

    def __init__(self, git: Git, team: Team, tags: Sequence[Tag]) -> None:
        self._git, self._team, self._tags = git, team, tags
        self._layouts: dict[str, _Layout] = {}

    def folder(self, tag: Tag, at: str | None = None) -> str | None:
        """None for a tag of the whole project. `at` is a commit to look in, in place of the tag's own."""
        version = parse_version(tag.name)
        line = version.line if version else ""
        for name, package in self._team.packages.items():
            if matches(tag.name, package.tags) if package.tags else _plain(name) in (line, _bare(line)):
                return package.folder or None
        # One series, under the project's own name, releases all of it.
        if not line or (len(self._lines) == 1 and self.is_the_project(line)):
            return None
        layout = self._layout(at or tag.commit)
        if (found := layout.named.get(line, layout.named.get(_bare(line)))) is not None:
            return found or None
        if "/" in line and (found := _by_name(layout.folders).get(line)):
            return found  # as Go names the tags of a module
        line = re.sub("^release-|-release$", "", line) if _bare(line) not in layout.built else line
        return layout.built.get(_bare(line)) or self._plain_folder(line, layout)

    def folders(self, tags: Sequence[Tag]) -> dict[str, str | None]:
        """By tag, for many that come newest first. A tree is read only where a package's folder has moved."""
        found: dict[str, str | None] = {}
        lines: dict[str, list[Tag]] = {}
        for tag in tags:
            version = parse_version(tag.name)
            lines.setdefault(version.line if version else tag.name, []).append(tag)
        for left in lines.values():
            if not self.folder(left[0]):
                found |= dict.fromkeys((tag.name for tag in left), None)
            while left := [tag for tag in left if tag.name not in found]:
                folder = found[left[0].name] = self.folder(left[0])
                there = existing(self._git, [f"{tag.commit}:{folder}" for tag in left]) if folder else set()
                found |= {tag.name: folder for tag in left if f"{tag.commit}:{folder}" in there}
        return found

    def is_the_project(self, line: str) -> bool:
        return _bare(line) in self._project_names

    @cached_property
    def _project_names(self) -> set[str]:
        names = (self._git.folder.name.removesuffix(".git"), remote_site(self._git).home.rpartition("/")[2])
        return {_plain(name) for name in names if name}

    @cached_property
    def _lines(self) -> set[str]:
        return {version.line for tag in self._tags if (version := parse_version(tag.name)) and version.line}

    def _plain_folder(self, line: str, layout: _Layout) -> str | None:
        """With no manifest, a folder is a package if one beside it has tags of its own too."""
        tagged = {_bare(other) for other in self._lines}
        near = [
            folder
            for folder in layout.folders
            if folder.count("/") < _DEEPEST_PLAIN_FOLDER and _plain(_bare(folder)) in tagged
        ]
        for folder in sorted(near, key=len):
            siblings = [other for other in near if other.rpartition("/")[0] == folder.rpartition("/")[0]]
            if _plain(_bare(folder)) == _bare(line) and len(siblings) > 1:
                return folder
        return None

    def _layout(self, commit: str) -> _Layout:
        if commit not in self._layouts:
            self._layouts[commit] = _read_layout(self._git, commit)
        return self._layouts[commit]


def package_name(git: Git, commit: str, folder: str) -> str:
    """The name in the folder's manifest, or empty if it has none."""
    texts = read_blobs(git, [f"{commit}:{folder}/{manifest}" for manifest in _NAMING_MANIFESTS])
    return next((name[1] for _, text in texts if (name := _NAME.search(source_text(text)))), "")


def _read_layout(git: Git, commit: str) -> _Layout:
    try:
        files = [file for file in tree_files(git, commit) if not _NOT_OURS.search(file.path)]
    except GitError:  # this clone lacks its trees
        files = []
    manifests = [file for file in files if _MANIFEST.fullmatch(_bare(file.path))]
    # The shallowest of two with one name wins, but the root, which may only hold a workspace, comes last.
    manifests.sort(key=lambda file: ("/" not in file.path, file.path.count("/")))
    texts = dict(read_blobs(git, [file.blob for file in manifests if _bare(file.path) in _NAMING_MANIFESTS]))
    named, unscoped, built = dict[str, str](), dict[str, str](), dict[str, str]()
    for file in manifests:
        folder = file.path.rpartition("/")[0]
        built.setdefault(_plain(_bare(folder)), folder)
        if name := _NAME.search(source_text(texts.get(file.blob, b""))):
            named.setdefault(_plain(name[1]), folder)
            unscoped.setdefault(_plain(_bare(name[1])), folder)
    return _Layout(unscoped | named, built, _folders({file.path.rpartition("/")[0] for file in files}))


def _folders(deepest: Iterable[str]) -> frozenset[str]:
    found = set()
    for folder in deepest:
        while folder and folder not in found:
            found.add(folder)
            folder = folder.rpartition("/")[0]
    return frozenset(found)


def _by_name(folders: Iterable[str]) -> dict[str, str]:
    return {_plain(folder): folder for folder in folders}


def _plain(name: str) -> str:
    """As `Version.line` spells it."""
    return name.lower().replace("_", "-").lstrip("@")


def _bare(name: str) -> str:
    return name.rpartition("/")[2]
