"""Links to files, commits and pull requests, made from the remote's address with no network."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from urllib.parse import quote, unquote

from repotell.engine.git.config import remotes
from repotell.engine.git.runner import Git
from repotell.engine.text.markdown import Markdown, code, link, text

SHORT_HASH = 7

_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?(scheme)(?P<port>:\d+)?/|:/?)"
    r"(?P<path>[\w.~%/-]+?)(?:\.git)?/*(?:[?#].*)?",
    re.IGNORECASE,
)
# A part of the host's name, then that forge's paths for a commit, a pull request, an issue and a comparison.
_FORGES = {
    "github": ("commit/{}", "pull/{}", "issues/{}", "compare/{}...{}"),
    "gitlab": ("-/commit/{}", "-/merge_requests/{}", "-/issues/{}", "-/compare/{}...{}"),
    "bitbucket.org": ("commits/{}", "pull-requests/{}", "issues/{}", "branches/compare/{1}%0D{0}"),
    "azure.com": ("commit/{}", "pullrequest/{}", "", ""),
    "visualstudio.com": ("commit/{}", "pullrequest/{}", "", ""),
    "sr.ht": ("commit/{}", "", "", ""),
    **dict.fromkeys(("codeberg", "gitea", "forgejo"), ("commit/{}", "pulls/{}", "issues/{}", "compare/{}...{}")),
}
# Forges that companies host under their own names agree on these; `!12` is GitLab's alone.
_UNKNOWN_FORGE = ("commit/{}", "", "issues/{}", "compare/{}...{}")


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
    """`home` is the repository's web page, without credentials, or empty if it has none."""

    home: str = ""

    @classmethod
    def of(cls, git: Git) -> Self:
        urls = remotes(git)
        # In a fork, numbers belong to the project that it was forked from.
        candidates = [urls.get("upstream", ""), urls.get("origin", ""), *urls.values()]
        return cls(next(filter(None, map(web_address, candidates)), ""))

    @cached_property
    def _patterns(self) -> tuple[str, ...]:
        host = self.home.split("/")[2] if self.home else ""
        return next((paths for name, paths in _FORGES.items() if name in host), _UNKNOWN_FORGE)

    def _url(self, kind: int, *values: str) -> str:
        pattern = self._patterns[kind]
        return f"{self.home}/{pattern.format(*(quote(value) for value in values))}" if self.home and pattern else ""

    def commit(self, sha: str) -> Markdown:
        label, url = Markdown(f"`{sha[:SHORT_HASH]}`"), self._url(0, sha)
        return Markdown(f"[{label}]({url})") if url else label

    def pull_request(self, reference: str) -> Markdown:
        """A pull request such as `#12`, or a merge request such as `!12`."""
        number = reference[1:]
        if reference[0] == "!":
            url = self.home and f"{self.home}/-/merge_requests/{number}"
        else:
            url = self._url(2 if self._patterns is _FORGES["gitlab"] else 1, number) or self._url(2, number)
        return Markdown(f"[{reference}]({url})" if url else reference)

    def issue(self, reference: str) -> Markdown:
        """An issue such as `#12`, or an advisory. Another tracker's ticket stays text."""
        if reference.startswith("#"):
            url = self._url(2, reference[1:])
        elif reference.startswith("CVE-"):
            url = f"https://www.cve.org/CVERecord?id={reference}"
        else:
            return self.pull_request(reference) if reference.startswith("!") else text(reference)
        return Markdown(f"[{reference}]({url})" if url else reference)

    def comparison(self, old: str, new: str) -> Markdown:
        label, url = code(f"{old}..{new}"), self._url(3, old, new)
        return link(label, url) if url else label

    def file(self, path: str, start_line: int | None = None, end_line: int | None = None) -> Markdown:
        """Relative to the repository's root, where forges and editors both follow it."""
        lines = "" if start_line is None else f"#L{start_line}" + (f"-L{end_line}" if end_line else "")
        return link(code(Source(path, start_line, end_line).label), quote(path) + lines)

    def source(self, source: Source) -> Markdown:
        if source.path is not None:
            return self.file(source.path, source.start_line, source.end_line)
        return self.commit(source.commit) if source.commit else text("")


def web_address(remote: str) -> str:
    match = _REMOTE.fullmatch(remote.strip())
    if not match or match["scheme"] == "file":
        return ""
    host, path = match["host"].lower().removeprefix("ssh."), match["path"]
    if host == "dev.azure.com" and path.startswith("v3/"):
        project, _, name = path.removeprefix("v3/").rpartition("/")
        path = f"{project}/_git/{name}"
    if match["scheme"] in ("http", "https"):
        return f"{match['scheme']}://{host}{match['port'] or ''}/{path}"
    return f"https://{host}/{path}"


def cited_source(target: str) -> Source | None:
    """What a link made here points to, so that the window can open it. Another repository's path is absolute."""
    if commit := re.search(r"^https?://.*/commits?/([0-9a-f]{40,64})$", target):
        return Source(commit=commit[1])
    if file := re.fullmatch(r"(?:file://(?=/)|(?!/))((?:/[A-Za-z]:)?[^:#]+)(?:#L(\d{1,9})(?:-L(\d{1,9}))?)?", target):
        return Source(unquote(file[1]), int(file[2]) if file[2] else None, int(file[3]) if file[3] else None)
    return None
