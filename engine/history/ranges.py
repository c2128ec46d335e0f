"""Which commits a request for notes covers. Reachability decides, never dates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from repotell.engine.forges.citations import SHORT_HASH
from repotell.engine.git.refs import Tag
from repotell.engine.history.doubts import also_released, doubts_about
from repotell.engine.history.history import History
from repotell.engine.history.releases import Releases, line_of
from repotell.engine.history.versions import parse_version
from repotell.engine.text.templates import day
from repotell.errors import RequestError
from repotell.job import Job

HEAD = "HEAD"
_MOST_NAMED = 10


@dataclass(frozen=True)
class Span:
    """`from_` and `to` are the ends as shown, `base` and `target` their commits, and `shas` what lies between.

    `period` names a span that is neither a release nor what is unreleased, as in "since v1.0".
    """

    from_: str | None
    to: str
    base: str | None
    target: str
    shas: tuple[str, ...]
    tagged: bool = False
    day: str = ""
    period: str = ""
    folder: str | None = None
    """That of the package whose tag was asked for."""


def span_of(start: Tag | None, end: Tag, shas: Sequence[str], period: str = "") -> Span:
    """A revision that is not a tag comes as a `Tag` with no day."""
    base = (start.name, start.commit) if start else (None, None)
    return Span(base[0], end.name, base[1], end.commit, tuple(shas), bool(end.day), end.day, period)


def _between(history: History, start: Tag | None, end: Tag, job: Job, period: str = "") -> Span:
    return span_of(
        start, end, history.rev_list([end.commit, *([f"^{start.commit}"] if start else [])], job=job), period
    )


def resolve_range(history: History, written: str | None, job: Job, path: str | None = None) -> Span:
    head = Tag(HEAD, history.head(), 0, "")
    every = Releases(history)
    releases = every.of_package(path)

    def revision(name: str, *, version_first: bool = False) -> Tag:
        """In `A..B` a branch named 1.2 is that branch, as it is to git. Alone, it is the release."""
        tag = releases.lookup(name) or every.lookup(name)
        if tag and (version_first or tag.name == name):
            return tag
        if commit := history.resolve(HEAD if name.upper() == HEAD else name):
            return tag if tag and tag.commit == commit else Tag(HEAD if name.upper() == HEAD else name, commit, 0, "")
        return tag or (name.lower() == "latest" and releases.latest()) or every.find(name)

    written = (written or "").strip().replace("…", "..").replace("...", "..")
    first, dots, second = (part.strip() for part in written.partition(".."))
    if dots:
        start, end = revision(first or HEAD), revision(second or HEAD)
        span = _between(history, start, end, job)
        if second and _is_backwards(history, start, end, span):
            raise RequestError(f"The range {written} runs backwards.", f"Write it as {end.name}..{start.name}")
        span = replace(span, folder=_shared_folder(every, start, end))
        if end.name == HEAD and _holds_released_work(history, releases.of_package(span.folder), span):
            return replace(span, period=f"since {start.name}")
        return span
    end = revision(written, version_first=True) if written and written.lower() != "unreleased" else head
    if end.day:
        return _release(history, every, end, job)
    latest = releases.latest(end.commit)
    wants_a_release = written.lower() != "unreleased"
    if latest and latest.commit == end.commit and wants_a_release:
        if others := also_released(releases, latest):
            job.warn(f"These are the notes of {latest.name}. Released with it: {', '.join(others[:_MOST_NAMED])}.")
        return _release(history, every, every.find(latest.name), job)
    span, shipped = up_to(since(history, releases, latest, end, job), releases)
    if shipped and wants_a_release and not history.rev_list([shipped.commit, f"^{end.commit}"], merges=False, limit=1):
        return _release(history, every, shipped, job)  # as in git-flow, its tag is on the merge of this very work
    if shipped:
        job.warn(f"This work is not unreleased: {shipped.name} shipped it. Ask for {shipped.name} to get its notes.")
    return span


def since(history: History, releases: Releases, latest: Tag | None, end: Tag, job: Job) -> Span:
    """From the latest release to a revision that has no tag."""
    span = _between(history, latest, end, job)
    for doubt in doubts_about(releases, latest, end, span.shas):
        job.warn(doubt)
    # Beside other packages, the nearest tag is nobody's choice, and its folder would lose their work.
    if latest and (len(releases.lines) == 1 or releases.packages.is_the_project(line_of(latest) or "")):
        return replace(span, folder=releases.packages.folder(latest, end.commit))
    return span


def up_to(span: Span, releases: Releases) -> tuple[Span, Tag | None]:
    """The span, and the later release that shipped all of it, if any. Then it is named by its hash."""
    shipped = releases.later_holder(span.target, span.from_) if span.shas else None
    if shipped and span.to == HEAD:
        span = replace(span, period=f"up to {span.target[:SHORT_HASH]}")
    return span, shipped


def _holds_released_work(history: History, releases: Releases, span: Span) -> bool:
    if not span.shas:
        return False
    latest = releases.latest(span.target)
    if latest and latest.commit != span.base:
        unreleased = history.rev_list([span.target, f"^{latest.commit}"])
        if not set(unreleased).issuperset(span.shas):
            return True
    return releases.later_holder(span.target, latest.name if latest else None) is not None


def _release(history: History, releases: Releases, tag: Tag, job: Job) -> Span:
    base = releases.previous(tag)
    span = _between(history, base, tag, job)
    for doubt in doubts_about(releases, base, tag, span.shas):
        job.warn(doubt)
    return replace(span, folder=releases.packages.folder(tag))


def _shared_folder(releases: Releases, start: Tag, end: Tag) -> str | None:
    """That of the package that the range's tags name, unless they name two."""
    if end.day:
        ours = releases.packages.folder(end)
        return ours if ours and releases.packages.folder(start, end.commit) in (None, ours) else None
    return releases.packages.folder(start, end.commit) if start.day else None


def _is_backwards(history: History, start: Tag, end: Tag, span: Span) -> bool:
    if not span.shas:
        return start.commit != end.commit
    # Releases on branches of their own: neither contains the other, but both version and date say which is newer.
    older, newer = parse_version(start.name), parse_version(end.name)
    if not (start.day and end.day and older and newer and older.series == newer.series):
        return False
    return older.order > newer.order and start.time > end.time and not history.is_ancestor(start.commit, end.commit)


def resolve_period(history: History, since: int | None, until: int | None, job: Job) -> Span:
    """What landed on HEAD's own line between two times, with all that its merges brought."""
    head = history.head()

    def last_before(time: int | None) -> Tag | None:
        found = None if time is None else history.last_before(head, time)
        return Tag(found[:12], found, 0, "") if found else None

    period = " ".join(f"{word} {day(time)}" for word, time in (("since", since), ("until", until)) if time is not None)
    if since is not None and until is not None and until < since:
        raise RequestError(f"The period {period} runs backwards.", "Give the earlier date first.")
    end = Tag(HEAD, head, 0, "") if until is None else last_before(until)
    if end is None:
        raise RequestError(f"There are no commits {period}.", "Give a later date.")
    return _between(history, last_before(None if since is None else since - 1), end, job, period)
