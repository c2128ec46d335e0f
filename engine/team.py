"""What a team states once, in `.repotell/config.toml`. It is data: nothing in it is run, opened or contacted."""

import os
import re
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from repotell.engine.git.objects import read_file, source_text
from repotell.engine.git.runner import Git
from repotell.errors import RequestError

FILE = ".repotell/config.toml"
MAX_BYTES = 200_000

_WEB_ADDRESS = re.compile(r"https?://[^\s/@]+(?:/\S*)?")
_TICKET_KEY = re.compile(r"#|\*|[A-Z][A-Z0-9_]*")


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ReleaseTags(_Table, frozen=True):
    tags: tuple[str, ...] = ()


class Package(_Table, frozen=True):
    """Without `tags`, its releases are those named after it."""

    path: str
    tags: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        return _plain_path(self.path)


class Skip(_Table, frozen=True):
    authors: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()

    def has_author(self, name: str, email: str) -> bool:
        # Brackets are part of names such as renovate[bot], not a set of letters.
        globs = [glob.casefold().replace("[", "[[]") for glob in self.authors]
        return matches(name.casefold(), globs) or matches(email.casefold(), globs)

    def has_path(self, path: str) -> bool:
        """As in .gitignore, a glob covers what is under it, and one with no slash before its end is at any depth."""
        for written in self.paths:
            glob = _plain_path(written)
            anywhere = "/" not in written.replace("\\", "/").rstrip("/") or glob.startswith("**/")
            glob = glob.removeprefix("**/")
            starts = (glob, f"*/{glob}") if anywhere else (glob,)
            if matches(path, starts) or matches(path, [f"{start}/*" for start in starts]):
                return True
        return False


class Headings(_Table, frozen=True):
    breaking: str = ""
    security: str = ""
    added: str = ""
    changed: str = ""
    fixed: str = ""
    performance: str = ""
    deprecated: str = ""
    removed: str = ""
    docs: str = ""
    dependencies: str = ""
    internal: str = ""

    def named(self) -> dict[str, str]:
        """The sections that the team has its own heading for."""
        return {section: heading for section, heading in msgspec.structs.asdict(self).items() if heading.strip()}


class ForgeChoice(_Table, frozen=True):
    kind: Literal["", "github", "gitlab", "bitbucket", "bitbucket-server", "azure", "gitea", "sourcehut"] = ""
    url: str = ""


class Team(_Table, frozen=True):
    releases: ReleaseTags = ReleaseTags()
    packages: dict[str, Package] = {}
    skip: Skip = Skip()
    sections: Headings = Headings()
    tickets: dict[str, str] = {}
    people: dict[str, tuple[str, ...]] = {}
    forge: ForgeChoice = ForgeChoice()


_TABLES: dict[str, type[_Table]] = {
    "": Team,
    "releases": ReleaseTags,
    "packages": Package,
    "skip": Skip,
    "sections": Headings,
    "forge": ForgeChoice,
}


def matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def read_team(git: Git) -> Team:
    """From the working tree, so that an edit counts before it is committed."""
    root = git.folder
    file = root / FILE
    if file.is_file():
        if not file.resolve().is_relative_to(root.resolve()):
            raise RequestError(f"{FILE} is a link out of the repository.", "Put the file itself there.")
        if file.stat().st_size > MAX_BYTES:
            raise RequestError(f"{FILE} is larger than {MAX_BYTES // 1000} kB.", "Shorten it.")
        return parse_team(source_text(file.read_bytes()))
    # A bare repository or a sparse checkout may lack the file that HEAD has.
    return parse_team("" if _is_whole(root) else read_file(git, "HEAD", FILE) or "")


def _is_whole(root: Path) -> bool:
    git_dir = root / ".git"
    if git_dir.is_file():  # a linked working tree
        git_dir = root / os.fsdecode(git_dir.read_bytes()).removeprefix("gitdir:").strip()
    return git_dir.is_dir() and not (git_dir / "info/sparse-checkout").exists()


@lru_cache(maxsize=8)
def parse_team(text: str) -> Team:
    try:
        team = msgspec.convert(tomllib.loads(text), Team)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RequestError(f"{FILE} is not valid TOML: {error}.", "Mend that line.") from None
    except msgspec.ValidationError as error:
        raise _explained(str(error)) from None
    _check(team)
    return team


def _explained(complaint: str) -> RequestError:
    problem, _, place = complaint.partition(" - at `$.")
    place = place.rstrip("`").replace("[...]", ".*")
    if unknown := re.fullmatch(r"(?s)Object contains unknown field `(.*)`", problem):
        keys = _TABLES[place.partition(".")[0]].__struct_fields__
        where = f" under [{place}]" if place else ""
        return RequestError(f"{FILE} has an unknown key {unknown[1][:80]!r}{where}.", f"Use one of: {', '.join(keys)}.")
    for theirs, ours in (("`array`", "a list"), ("`str`", "text"), ("`object`", "a table"), ("Object", "A table is")):
        problem = problem.replace(theirs, ours)
    return RequestError(f"{FILE} has a wrong value at {place}: {problem[:200]}.", "See docs/teams.md for its keys.")


def _check(team: Team) -> None:
    for path in (*team.skip.paths, *(package.path for package in team.packages.values())):
        if re.match(r"~[/\\]|[A-Za-z]:[/\\]", path) or ".." in _plain_path(path).split("/"):
            raise RequestError(f"{FILE} names {path!r}, outside the repository.", "Give a path from its root.")
    for key, address in team.tickets.items():
        if not _TICKET_KEY.fullmatch(key):
            raise RequestError(
                f"{FILE} has {key!r} under [tickets].", 'Use a key in capitals such as SHOP, "#" or "*".'
            )
        if not _WEB_ADDRESS.fullmatch(address) or not re.search(r"\{key\}|\{number\}", address):
            remedy = "Give a web address that holds {key} or {number}, and no password."
            raise RequestError(f"{FILE} has no usable address for the tickets of {key}.", remedy)
    if team.forge.url and not _WEB_ADDRESS.fullmatch(team.forge.url):
        raise RequestError(f"{FILE} has no usable url under [forge].", "Give the repository's page, with no password.")


def _plain_path(written: str) -> str:
    return "/".join(part for part in written.replace("\\", "/").split("/") if part not in ("", "."))
