"""Why a range's base may not be the one that its reader expects."""

from collections.abc import Iterator, Sequence

from repotell.engine.git.refs import Tag
from repotell.engine.history.release_tags import is_named_for_a_pipeline
from repotell.engine.history.releases import Releases, line_of
from repotell.engine.history.versions import parse_version
from repotell.engine.team import FILE


def doubts_about(releases: Releases, base: Tag | None, end: Tag, shas: Sequence[str]) -> Iterator[str]:
    """Each is a warning with its remedy. `end` has no day unless it is a tag."""
    remedy = f"To start elsewhere, ask for BASE..{end.name}"
    older, newer = parse_version(base.name) if base else None, parse_version(end.name) if end.day else None
    if base and older and newer:
        if older.line != newer.line:
            yield f"{end.name} is the first tag with its prefix, so it is taken to follow {base.name}. {remedy}"
        elif older.order > newer.order or (older.scheme is not newer.scheme and len(newer.numbers) > 1):
            yield f"{end.name} is taken to follow {base.name}, though their numbers do not say so. {remedy}"
    elif base and not end.day:
        if base not in releases.every:
            yield f"{base.name} is not merged here. The notes start at {base.commit[:12]}, which has the same files."
        elif older and _is_one_of_several(releases, base, older.line):
            yield f"Packages are released apart, and {base.name} is only the nearest tag. Give one's folder or tag."
        elif not older and not releases.stated:
            yield f"The nearest tag, {base.name}, has no version, and is taken for a release. {remedy}"
    if passed := _passed_over(releases, end, shas):
        yield f"{passed.name} is taken for a build, not a release. List the release tags in {FILE} if it is one."


def also_released(releases: Releases, tag: Tag) -> list[str]:
    """The other packages' tags on the commit of a package's tag."""
    others = [one for one in releases.tags if one.commit == tag.commit and line_of(one) not in (None, line_of(tag))]
    return [one.name for one in others] if others and releases.packages.folder(tag) else []


def _is_one_of_several(releases: Releases, tag: Tag, line: str) -> bool:
    if len(releases.lines) == 1 or releases.packages.is_the_project(line):
        return False
    return releases.packages.folder(tag) is not None


def _passed_over(releases: Releases, end: Tag, shas: Sequence[str]) -> Tag | None:
    """A tag within the range that is no release by our judgement alone: neither its name nor the team says so."""
    if len(releases.tags) == len(releases.every) or releases.stated:
        return None
    counted, inside = {tag.name for tag in releases.tags}, set(shas)
    judged = (tag for tag in releases.every if tag.name not in counted and not is_named_for_a_pipeline(tag))
    return next((tag for tag in judged if tag.commit in inside and not (end.day and tag.commit == end.commit)), None)
