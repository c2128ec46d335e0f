"""Links to files, commits and pull requests, made from the remote's address with no network."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urljoin

from repotell.engine.forges.sites import PAGES, Pages, Site, forge_by_files, site_of
from repotell.engine.git.config import remotes
from repotell.engine.git.refs import read_refs
from repotell.engine.git.runner import Git
from repotell.engine.team import read_team
from repotell.engine.text.markdown import Markdown, code, link, text

SHORT_HASH = 7

_HASH = re.compile(r"(?=.*[a-f])[0-9a-f]{7,64}")
# Revisions that only this clone understands.
_LOCAL_REVISION = re.compile(r"[~^:]|@\{|^(?:origin|upstream|refs|remotes)/|_HEAD$")
_TICKET = re.compile(r"(?P<key>[A-Z][A-Z0-9_]*(?=[-#])|(?=#))[-#](?P<number>\d+)")


@dataclass(frozen=True)
class Source:
    """What a claim rests on: a file, with or without lines, or a commit."""

    path: str | None = None
    start_line: int | None = None
    end_line: int | None = None
    commit: str | None = None

    @property
    def label(self) -> str:
        if self.path is None:
            return (self.commit or "")[:SHORT_HASH]
        if self.start_line is None:
            return self.path
        return f"{self.path}:{self.start_line}" + (
            "" if self.end_line in (None, self.start_line) else f"-{self.end_line}"
        )


@dataclass(frozen=True)
class Links:
    """`home` is the repository's web page, or empty. `tickets` holds the team's address for each tracker's key."""

    home: str = ""
    forge: str = ""
    tickets: Mapping[str, str] = field(default_factory=dict)
    branches: frozenset[str] = frozenset()

    @classmethod
    def of(cls, git: Git) -> Self:
        team = read_team(git)
        site = site_of(team.forge.url) if team.forge.url else remote_site(git)
        forge = team.forge.kind or site.forge or forge_by_files(git.folder)
        branches = read_refs(git, "refs/heads") if PAGES[forge].tag else {}
        return cls(site.home, forge, team.tickets, frozenset(ref.removeprefix("refs/heads/") for ref in branches))

    @property
    def _pages(self) -> Pages:
        return PAGES[self.forge]

    def _url(self, pattern: str, *values: str) -> str:
        if not (self.home and pattern):
            return ""
        path = pattern.format(*values)
        return urljoin(f"{self.home}/", path) if path.startswith("..") else f"{self.home}/{path}"

    def commit(self, sha: str) -> Markdown:
        return _linked(f"`{sha[:SHORT_HASH]}`", self._url(self._pages.commit, sha))

    def pull_request(self, reference: str) -> Markdown:
        """`#12`; `!12` from GitLab or Azure; `PR #12` from Bitbucket. Another forge's number gets no link."""
        number = reference.lstrip("PR #!")
        if reference.startswith("#"):
            return _linked(reference, self._url(self._pages.numbered, number))
        if reference.startswith("!"):
            # On a host that tells nothing, the mark itself shows GitLab: Azure's paths are known by `_git`.
            pattern = PAGES[self.forge or "gitlab"].pull_request if self.forge in ("", "gitlab", "azure") else ""
            return _linked(reference, self._url(pattern, number))
        if self.forge.startswith("bitbucket") or not self.forge:
            return _linked(f"#{number}", self._url(self._pages.pull_request, number))
        return text(f"PR {number}")  # with a `#`, the forge would link it to its own

    def issue(self, reference: str) -> Markdown:
        """An issue such as `#12`, a ticket such as `SHOP-12`, or an advisory."""
        if reference.startswith(("!", "PR #")):
            return self.pull_request(reference)
        url = self.ticket_url(reference)
        return link(Markdown(reference), url) if url else _as_text(reference)

    def ticket_url(self, reference: str) -> str:
        """Empty unless the forge or the team's settings say where it is kept."""
        if re.fullmatch(r"CVE-\d+-\d+", reference):
            return f"https://www.cve.org/CVERecord?id={reference}"
        if not (ticket := _TICKET.fullmatch(reference)):
            return ""
        key, number = ticket["key"] or "#", ticket["number"]
        if address := self.tickets.get(key) or ("-" in reference and self.tickets.get("*")):
            return address.replace("{key}", reference if "-" in reference else number).replace("{number}", number)
        is_the_forges = key == "#" or (key == "AB" and "#" in reference and self.forge == "azure")
        return self._url(self._pages.issue, number) if is_the_forges else ""

    def comparison(self, old: str, new: str) -> Markdown:
        label, url = code(f"{old}..{new}"), self.comparison_url(old, new)
        return link(label, url) if url else label

    def comparison_url(self, old: str, new: str) -> str:
        ends = self._revision(old), self._revision(new)
        return self._url(self._pages.comparison, *ends) if all(ends) else ""

    def _revision(self, name: str) -> str:
        """As the forge's comparison spells it, or empty if it cannot."""
        if _LOCAL_REVISION.search(name):
            return ""
        if not self._pages.tag:
            return quote(name)
        is_tag = name != "HEAD" and name not in self.branches and not _HASH.fullmatch(name)
        return self._pages.tag.format(quote(name, safe="")) if is_tag else ""

    def file(self, path: str, start_line: int | None = None, end_line: int | None = None) -> Markdown:
        """Relative to the repository's root, where forges and editors both follow it."""
        lines = "" if start_line is None else f"#L{start_line}" + (f"-L{end_line}" if end_line else "")
        return link(code(Source(path, start_line, end_line).label), quote(path) + lines)

    def source(self, source: Source) -> Markdown:
        if source.path is not None:
            return self.file(source.path, source.start_line, source.end_line)
        return self.commit(source.commit) if source.commit else text("")


def remote_site(git: Git) -> Site:
    urls = remotes(git)
    # In a fork, numbers belong to the project that it was forked from.
    sites = map(site_of, [urls.get("upstream", ""), urls.get("origin", ""), *urls.values()])
    return next((site for site in sites if site.home), Site())


def _linked(label: str, url: str) -> Markdown:
    return Markdown(f"[{label}]({url})" if url else label)


def _as_text(reference: str) -> Markdown:
    return Markdown(reference) if re.fullmatch(r"#\d+", reference) else text(reference)


def cited_source(target: str) -> Source | None:
    """What a link made here points to, so that the window can open it. Another repository's path is absolute."""
    if commit := re.search(r"^https?://.*/commits?/([0-9a-f]{40,64})$", target):
        return Source(commit=commit[1])
    if file := re.fullmatch(r"(?:file://(?=/)|(?!/))((?:/[A-Za-z]:)?[^:#]+)(?:#L(\d{1,9})(?:-L(\d{1,9}))?)?", target):
        return Source(unquote(file[1]), int(file[2]) if file[2] else None, int(file[3]) if file[3] else None)
    return None
