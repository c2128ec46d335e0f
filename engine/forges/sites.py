"""Which forge a remote is on, and the paths of its pages. Where either is in doubt, there is no address."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Pages:
    """Paths from the repository's page, with `{}` for a hash or number. Empty where the forge has no such page.

    `numbered` is what `(#12)` after a title means. `comparison` takes the older, then the newer.
    `tag` spells a tag's name in it, on forges that must be told the kind of a revision.
    """

    commit: str = ""
    pull_request: str = ""
    numbered: str = ""
    issue: str = ""
    comparison: str = ""
    tag: str = ""


_WORK_ITEM = "../../_workitems/edit/{}"
PAGES = {
    "": Pages(),
    "github": Pages("commit/{}", "pull/{}", "pull/{}", "issues/{}", "compare/{}...{}"),
    "gitlab": Pages("-/commit/{}", "-/merge_requests/{}", "-/issues/{}", "-/issues/{}", "-/compare/{}...{}"),
    "gitea": Pages("commit/{}", "pulls/{}", "pulls/{}", "issues/{}", "compare/{}...{}"),
    "bitbucket": Pages("commits/{}", "pull-requests/{}", "pull-requests/{}", "issues/{}", "branches/compare/{1}%0D{0}"),
    "bitbucket-server": Pages(
        "commits/{}",
        "pull-requests/{}",
        comparison="compare/diff?targetBranch={}&sourceBranch={}",
        tag="refs%2Ftags%2F{}",
    ),
    "azure": Pages(
        "commit/{}", "pullrequest/{}", _WORK_ITEM, _WORK_ITEM, "branchCompare?baseVersion={}&targetVersion={}", "GT{}"
    ),
    "sourcehut": Pages("commit/{}"),
}
_PUBLIC = {
    "github.com": "github",
    "gitlab.com": "gitlab",
    "bitbucket.org": "bitbucket",
    "codeberg.org": "gitea",
    "git.sr.ht": "sourcehut",
}
_NAMED_IN_HOST = {
    "github": "github",
    "ghe": "github",
    "gitlab": "gitlab",
    "gitea": "gitea",
    "forgejo": "gitea",
    "bitbucket": "bitbucket-server",
    "stash": "bitbucket-server",
}
_OWN_FILES = {".gitlab-ci.yml": "gitlab", ".gitlab": "gitlab", ".gitea": "gitea", ".forgejo": "gitea"}

_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?(scheme)(?P<port>:\d+)?/|:/?)"
    r"(?P<path>[\w.~%/-]+?)(?:\.git)?/*(?:[?#].*)?",
    re.IGNORECASE,
)
_AZURE_SSH = re.compile(r"(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com(?:[-_].*)?")
_BITBUCKET_CLONE = re.compile(r"(?P<context>(?:bitbucket|stash|git)/)?scm/(?!git/)(?P<repository>[^/]+/[^/]+)")


@dataclass(frozen=True)
class Site:
    """`home` is the repository's page, without credentials. `forge` is a key of `PAGES`."""

    home: str = ""
    forge: str = ""


def site_of(remote: str) -> Site:
    match = _REMOTE.fullmatch(remote.strip())
    if not match or match["scheme"] == "file":
        return Site()
    host, path, scheme = match["host"].lower(), match["path"], (match["scheme"] or "").lower()
    if scheme not in ("http", "https"):
        return _over_ssh(host, path)
    host = host.removeprefix("www.") if host.removeprefix("www.") in _PUBLIC else host
    origin = f"{scheme}://{host}{match['port'] or ''}"
    forge = _PUBLIC.get(host) or _named_in(host)
    if "/_git/" in f"/{path}":
        return Site(f"{origin}/{_with_azure_project(host, path)}", "azure")
    if forge in ("", "bitbucket-server") and (clone := _BITBUCKET_CLONE.fullmatch(path)):
        return _on_bitbucket_server(f"{origin}/{clone['context'] or ''}", clone["repository"])
    if forge == "bitbucket-server" and "/repos/" not in path:
        forge = ""
    return Site(f"{origin}/{path}", forge)


def forge_by_files(root: Path) -> str:
    """For a host whose name tells nothing: the one forge that the repository keeps settings for."""
    forges = {forge for name, forge in _OWN_FILES.items() if (root / name).exists()}
    return forges.pop() if len(forges) == 1 else ""


def _over_ssh(host: str, path: str) -> Site:
    """An SSH host may be an alias from the user's own settings, or a machine that serves no pages."""
    if _AZURE_SSH.fullmatch(host) and path.startswith("v3/"):
        project, _, name = path.removeprefix("v3/").rpartition("/")
        return Site(f"https://dev.azure.com/{project}/_git/{name}", "azure")
    for public, forge in _PUBLIC.items():
        if re.fullmatch(rf"(?:[\w-]+[-_.])?{re.escape(public)}(?:[-_][\w-]+)?", host):
            return Site(f"https://{public}/{path}", forge)
    forge = _named_in(host)
    if forge:
        host = host.removeprefix("ssh.")
    labels = host.split(".")
    is_alias = not labels[-1].isalpha() or (forge and len(labels) < 3) or any(f"{name}." in host for name in _PUBLIC)
    if is_alias or "ssh" in host or "/_git/" in path:
        return Site()
    if forge == "bitbucket-server":
        return _on_bitbucket_server(f"https://{host}/", path) if path.count("/") == 1 else Site()
    return Site(f"https://{host}/{path}", forge)


def _named_in(host: str) -> str:
    return next((_NAMED_IN_HOST[word] for word in re.findall("[a-z]+", host) if word in _NAMED_IN_HOST), "")


def _on_bitbucket_server(start: str, repository: str) -> Site:
    owner, name = repository.split("/")
    place = f"users/{owner[1:]}" if owner.startswith("~") else f"projects/{owner.upper()}"
    return Site(f"{start}{place}/repos/{name}", "bitbucket-server")


def _with_azure_project(host: str, path: str) -> str:
    """Azure leaves out a project that is named as its repository, but work items are under the project."""
    before, _, name = f"/{path}".partition("/_git/")
    parts = [part for part in before.split("/") if part and part != "DefaultCollection"]
    needed = 2 if host == "dev.azure.com" else 1
    return path if len(parts) >= needed else f"{before}/{name}/_git/{name}".lstrip("/")
