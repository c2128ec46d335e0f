"""Finds a project's own template for pull requests, where each forge looks for it."""

import posixpath
import re
from collections.abc import Iterable

from repotell.engine.history.convention import sort_named
from repotell.errors import RequestError

FOLDERS = (".github", ".gitlab", ".azuredevops", ".vsts", ".gitea", ".forgejo", ".bitbucket", "", "docs")
NONE = "none"

_PLACE = re.compile(
    r"(?:(?P<folder>[^/]+)/)?(?:pull_request_template|merge_request_templates)"
    r"(?:/(?P<branches>branches/)?(?P<name>.+?))?(?:\.md|\.markdown|\.txt)?",
    re.IGNORECASE,
)


def chosen_template(
    paths: Iterable[str], base: str, sort: str | None, asked: str | None
) -> tuple[str | None, list[str]]:
    """The one that the forge would offer, or that is for this sort of change; or else the names to choose from."""
    places = (match for path in paths if (match := _PLACE.fullmatch(path)))
    found = sorted((m for m in places if (m["folder"] or "").lower() in FOLDERS), key=_precedence)
    named = {match["name"].lower(): match[0] for match in found if match["name"] and not match["branches"]}
    if asked:
        return _asked_for(asked, named, [match[0] for match in found]), []
    # Azure DevOps has one for each base, by its name or by a folder of its name.
    for match in found:
        if match["branches"] and f"/{match['name'].lower()}/" in f"/{base.lower()}/":
            return match[0], []
    usual = next((match[0] for match in found if not match["name"]), None)
    usual = usual or named.get("default") or named.get("pull_request_template")
    fitting = [path for name, path in named.items() if sort and sort in map(sort_named, re.split(r"[\W_]+", name))]
    if usual or len(fitting) == 1:
        return usual or fitting[0], []
    if len(named) == 1 and not _is_for_a_sort(min(named)):
        return named[min(named)], []
    return None, sorted(named)


def _is_for_a_sort(name: str) -> bool:
    return any(sort_named(word) or word in ("release", "security") for word in re.split(r"[\W_]+", name))


def _precedence(match: re.Match[str]) -> tuple[int, str]:
    return FOLDERS.index((match["folder"] or "").lower()), match[0]


def _asked_for(asked: str, named: dict[str, str], paths: list[str]) -> str | None:
    if asked in paths:
        return asked
    name = posixpath.splitext(asked)[0].lower()
    if path := named.get(asked.lower()) or named.get(name):
        return path
    if name == NONE:
        return None
    choices = ", ".join([*sorted(named), NONE])
    raise RequestError(f"This project has no template named {asked}.", f"Choose one of: {choices}.")
