"""Which tags are releases. Beside real ones, those of builds and deployments are not."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from repotell.engine.git.refs import Tag
from repotell.engine.history.versions import Scheme, Version, parse_version
from repotell.engine.team import Team, matches

_LIVE = frozenset(("prod", "production", "prd", "live"))
_IN_A_SUFFIX = _LIVE | {"build", "ci", "deploy", "deployed", "nightly", "qa", "stage", "staging", "stg", "uat"}
_IN_A_PREFIX = _IN_A_SUFFIX | {
    *("archive", "backup", "builds", "canary", "daily", "deployment", "deploys", "dev", "develop", "jenkins"),
    *("pr", "preprod", "preview", "rc", "sandbox", "snapshot", "test", "testing", "weekly"),
}
_TAKEN_OVER = 10
"""A numbering has replaced another once it has this many tags since, for each one that it had before."""


def release_tags(tags: Sequence[Tag], team: Team, names_a_package: Callable[[Tag], bool]) -> list[Tag]:
    """`tags` come newest first. Those with no version stay, as a last resort."""
    if team.releases.tags:
        globs = [*team.releases.tags, *(glob for package in team.packages.values() for glob in package.tags)]
        named = {name.lower() for name, package in team.packages.items() if not package.tags}
        return [tag for tag in tags if matches(tag.name, globs) or _package_of(tag) in named]
    groups: dict[tuple[str, Scheme, bool], list[Tag]] = defaultdict(list)
    for tag in tags:
        if version := parse_version(tag.name):
            groups[version.line, version.scheme, _has_pipeline_suffix(version)].append(tag)
    if len(groups) < 2:
        return list(tags)
    of_pipelines = {
        key for key, group in groups.items() if key[2] or (_is_pipeline(key[0]) and not names_a_package(group[0]))
    }
    if len(of_pipelines) == len(groups):
        # A team that only deploys: what reached production is what shipped.
        live = {key for key, group in groups.items() if _LIVE & _words(group[0].name)}
        dropped = of_pipelines - live if live else set()
    else:
        dotted = [tag for key in groups.keys() - of_pipelines if key[1] is Scheme.DOTTED for tag in groups[key]]
        dropped = of_pipelines | {
            key
            for key, group in groups.items()
            if key[1] is not Scheme.DOTTED
            and _runs_beside(group, dotted, is_named=bool(key[0]))
            and not names_a_package(group[0])
        }
    names = {tag.name for key in dropped for tag in groups[key]} - _aliases(groups)
    return [tag for tag in tags if tag.name not in names]


def is_named_for_a_pipeline(tag: Tag) -> bool:
    version = parse_version(tag.name)
    return version is not None and (_is_pipeline(version.line) or _has_pipeline_suffix(version))


def _package_of(tag: Tag) -> str | None:
    version = parse_version(tag.name)
    return version.package if version else None


def _words(text: str) -> set[str]:
    return set(re.findall("[a-z]+", text.lower()))


def _is_pipeline(line: str) -> bool:
    return not _IN_A_PREFIX.isdisjoint(_words(line))


def _has_pipeline_suffix(version: Version) -> bool:
    return any(word in _IN_A_SUFFIX for word, _ in version.suffix)


def _runs_beside(counted: Sequence[Tag], releases: Sequence[Tag], *, is_named: bool) -> bool:
    """Counters and dates are releases only where they came before the versions, or have taken over from them."""
    if not releases:
        return False
    first, last = min(tag.time for tag in releases), max(tag.time for tag in releases)
    if counted[0].time < first:
        return False
    before = sum(tag.time <= last for tag in counted)
    return len(counted) - before < _TAKEN_OVER * max(before, is_named)


def _aliases(groups: dict[tuple[str, Scheme, bool], list[Tag]]) -> set[str]:
    """Such as v1, which moves along with v1.x."""
    aliases = set()
    for (line, scheme, suffixed), group in groups.items():
        if scheme is Scheme.COUNTER and not suffixed and not _is_pipeline(line):
            fuller = (parse_version(tag.name) for tag in groups.get((line, Scheme.DOTTED, False), ()))
            majors = {version.numbers[:1] for version in fuller if version}
            aliases |= {tag.name for tag in group if (own := parse_version(tag.name)) and own.numbers in majors}
    return aliases
