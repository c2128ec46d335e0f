"""What a file is for, told from its path and its first bytes."""

import codecs
import re
import tomllib
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, lru_cache

from repotell import resources

ROLE_RULES = (__name__, "languages/paths.toml")
"""For the fingerprint of a stored result that rests on roles."""


class Role(StrEnum):
    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    EXAMPLE = "example"
    BENCHMARK = "benchmark"
    CI = "ci"
    BUILD = "build"
    CONFIG = "config"
    CHANGELOG = "changelog"
    LOCK = "lock"
    VENDORED = "vendored"
    GENERATED = "generated"
    MINIFIED = "minified"
    BINARY = "binary"
    SECRET = "secret"
    OTHER = "other"


NOT_AUTHORED = frozenset({Role.LOCK, Role.VENDORED, Role.GENERATED, Role.MINIFIED, Role.BINARY})

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_GENERATED_NOTICE = (
    rb"(?im)^[ \t]*(?:#|//|/?\*|<!--|--|;|\"\"\")[^\n\w]*"
    rb"(?:@generated\b|<auto-?generated|auto-?generated\W*(?:file\b|by|$)"
    rb"|(?:code |file |this (?:file|code) (?:is|was|has been) )?(?:auto-?|automatically )?generated\b"
    rb"[^\n]*\n?[^\n]*do not (?:edit|modify)"
    rb"|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically |@)?generated\b)"
)
_OPENING_COMMENTS = rb'(?s)(?:\s+|(?:#|//|--|;|<\?)[^\n]*|/\*.*?\*/|<!--.*?-->|""".*?""")*'
_PRIVATE_KEY = rb'\A\s*-----BEGIN [A-Z ]*PRIVATE KEY|"private_key":\s*"-----BEGIN '
_BY_CONVENTION = {("project", ".scala"): Role.BUILD, ("config", ".exs"): Role.CONFIG}  # sbt's, and Mix's
_TEST_SOURCE_SET = re.compile(r"[a-z]\w*Test|test[A-Z]\w*")  # Gradle's, such as jvmTest and testDebug
_UNPACKED_RELEASE = re.compile(r"(?!.*(?:version|release|doc|note|migrat|upgrad|schema))[a-z][a-z_+-]+-\d+\.\d+\.\d+")
_TEST_TARGET = re.compile(r"[A-Z][\w ]*Test(?:s|Helpers|Support)")  # Xcode's, such as ShopUITests
_MINIFIABLE = frozenset({".js", ".mjs", ".cjs", ".css", ".json", ".svg", ".html", ".xml", ""})


class _Rules:
    def __init__(self) -> None:
        data = tomllib.loads(resources.text("languages/paths.toml"))
        folders = data["folders"]
        self.anywhere, self.outside_source, self.top, self.names, self.suffixes = (
            {word: Role(role) for role, words in table.items() for word in words}
            for table in (
                folders["anywhere"],
                folders["outside_source"],
                folders["top"],
                data["names"],
                data["suffixes"],
            )
        )
        self.source_roots = frozenset(folders["source_roots"])
        self.tooling = frozenset(folders["tooling"])
        self.fragments = frozenset(folders["fragments"])
        self.not_secret = re.compile(data["patterns"].pop("not_secret"))
        self.patterns = re.compile("|".join(f"(?P<{role}>{rule})" for role, rule in data["patterns"].items()))


_rules = cache(_Rules)


def suffix(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return f".{ending.lower()}" if dot else ""


def within(path: str, folder: str | None) -> bool:
    """Whether `path` is `folder` or lies below it. No folder means the whole repository."""
    return not folder or path == folder or path.startswith(f"{folder}/")


def within_any(path: str, folders: Sequence[str]) -> bool:
    """No folders mean the whole repository."""
    return not folders or any(within(path, folder) for folder in folders)


@lru_cache(maxsize=1 << 17)
def classify(path: str) -> Role:
    return classify_except(path, frozenset())


def is_secret(path: str) -> bool:
    return classify(path) is Role.SECRET


def is_tooling(path: str) -> bool:
    """Whether it is among the scripts that serve a project, or the templates that it ships, and no part of its code."""
    return path.partition("/")[0].lower() in _rules().tooling or "/template-" in f"/{path.rpartition('/')[0]}"


def in_source_root(path: str) -> bool:
    return not _rules().source_roots.isdisjoint(path.lower().split("/")[:-1])


def is_news_fragment(path: str) -> bool:
    """Whether this is one change's own note, as towncrier and changesets keep them, and not the whole changelog."""
    return classify(path) is Role.CHANGELOG and _name_role(path.rpartition("/")[2]) is not Role.CHANGELOG


def classify_except(path: str, denied: frozenset[Role]) -> Role:
    """The role of a path that is known to have none of the `denied` ones."""
    folder, _, name = path.rpartition("/")
    own = _name_role(name)
    if own in denied:
        own = _rules().suffixes.get(suffix(name), Role.OTHER)
    if own is Role.SECRET or own in NOT_AUTHORED:
        return own
    if own is Role.SOURCE and (beside_the_code := _BY_CONVENTION.get((folder, suffix(name)))):
        return beside_the_code
    place, holds_fragments = _folder_role(folder, denied)
    if place in NOT_AUTHORED or place is Role.TEST:
        return place or own
    if holds_fragments and own in (Role.DOCS, Role.OTHER) and not name.lower().startswith(("readme", "_template")):
        return Role.CHANGELOG
    if place is Role.CHANGELOG and name.lower().startswith(("readme", "config.", ".")):
        return own
    if own is Role.CHANGELOG or (own is Role.DOCS and place is Role.CI):
        return own
    return place or own


@lru_cache(maxsize=1 << 16)
def _name_role(name: str) -> Role:
    rules, lower = _rules(), name.lower()
    by_suffix = rules.suffixes.get(suffix(lower))
    match = rules.patterns.fullmatch(lower)
    role = rules.names.get(lower) or (Role(match.lastgroup) if match and match.lastgroup else by_suffix)
    if Role.SECRET in (role, by_suffix):
        if not rules.not_secret.fullmatch(lower):
            return Role.SECRET
        return Role.SOURCE if by_suffix is Role.SOURCE else Role.CONFIG
    if by_suffix in (Role.BINARY, Role.LOCK):
        return by_suffix or Role.OTHER
    if role is Role.SOURCE and re.fullmatch(r"\w+[a-z0-9]Tests?\.(?:java|kt|cs|php|swift|scala)", name):
        return Role.TEST
    if role is Role.SOURCE and (sample := re.fullmatch(r"\w+(Benchmark|Example)s?\.(?:java|kt|cs|scala)", name)):
        return Role(sample[1].lower())
    return role or Role.OTHER


@lru_cache(maxsize=1 << 15)
def _folder_role(folder: str, denied: frozenset[Role]) -> tuple[Role | None, bool]:
    """The role that a folder gives its files, and whether its notes are news fragments."""
    rules, found, in_source = _rules(), None, False
    parts, written = folder.lower().split("/"), folder.split("/")
    for depth, part in enumerate(parts):
        role = rules.anywhere.get(part) or (rules.top.get(part) if depth == 0 else None)
        if not role and not in_source:
            role = rules.outside_source.get(part)
            if part.endswith(
                (".tests", ".test", ".unittests", "-tests", "_tests", "-test", "-testing-support")
            ) or part.startswith("test-"):
                role = Role.TEST
            elif part.endswith((" example", " demo", " sample")):  # as Xcode's projects are named
                role = Role.EXAMPLE
        if _UNPACKED_RELEASE.fullmatch(part):
            role = Role.VENDORED
        if depth and parts[depth - 1] == "src" and _TEST_SOURCE_SET.fullmatch(written[depth]):
            role = Role.TEST
        if not in_source and _TEST_TARGET.fullmatch(written[depth]):
            role = Role.TEST
        if role and role not in denied and (not found or role in NOT_AUTHORED or role is Role.CHANGELOG):
            found = role
        in_source = in_source or part in rules.source_roots
    return found, not in_source and not rules.fragments.isdisjoint(parts)


def sniff(content: bytes, path: str = "") -> Role | None:
    """Binary, secret, generated or minified, if the content shows it."""
    if content.find(b"\0", 0, 8000) >= 0 and not content.startswith(UTF16_MARKS):
        return Role.BINARY
    head = content[:1500].removeprefix(codecs.BOM_UTF8)
    if b"-----BEGIN " in head and re.search(_PRIVATE_KEY, head):
        return Role.SECRET
    if b"generated" in head.lower() and classify(path) is not Role.DOCS:
        opening = re.match(_OPENING_COMMENTS, head)
        if opening and re.search(_GENERATED_NOTICE, opening[0]):
            return Role.GENERATED
    if len(content) > 2000 and suffix(path) in _MINIFIABLE and len(content) > 500 * (content.count(b"\n") + 1):
        return Role.MINIFIED
    return None
