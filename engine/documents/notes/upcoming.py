"""The release that is about to be tagged: its name, its day and what it covers."""

import re
from dataclasses import replace
from datetime import date

from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.git.refs import Tag
from repotell.engine.history.history import History
from repotell.engine.history.ranges import HEAD, Span, resolve_range, since
from repotell.engine.history.releases import Releases
from repotell.engine.history.versions import Version, parse_version
from repotell.errors import RequestError
from repotell.job import Job

AUTO = "auto"
BUMPS = ("major", "minor", "patch")
_FIRST_VERSION = "0.1.0"
_FIRST_CALENDAR_YEAR = 1990
_WRITTEN = re.compile(r"(?:[\w@][\w@/.-]{0,80}?)??[vV]?\d+(?:[._-]\d+)*(?:[-.+]?[A-Za-z\d]+){0,8}")
_NUMBERS = re.compile(r"\d+(?:([._-])\d+(?:\1\d+)*)?")


def upcoming_span(history: History, written: str, range: str | None, path: str | None, job: Job) -> Span:
    """From the release before, as it will be once there is a tag: a stable one starts at the last stable one."""
    if range and range.strip().lower() != "unreleased":
        span = resolve_range(history, range, job, path)
        if span.tagged:
            raise RequestError(
                f"{span.to} is tagged already, so it cannot be the next release.", f"Leave it out, or write {span.to}.."
            )
        return span
    wanted = _asked_for(written)
    releases = _series(history, wanted, path)
    base = releases.latest()
    last = base and parse_version(base.name)
    if base and last and len(releases.lines) > 1 and _is_a_packages(base, last, releases):
        if not (wanted and wanted.series and path):
            raise RequestError(
                "Packages are released apart here, so it is unclear which one this is.",
                f"Give its folder, or name it as its tags do, as in {base.name}.",
            )
        base = None  # a new package
    if base and last and not last.stable and (wanted is None or wanted.stable):
        stable = [tag for version, tag in Releases(history).lines[last.line] if version.stable]
        base = Releases(history, stable).latest()
    return since(history, releases, base, Tag(HEAD, history.head(), 0, ""), job)


def _is_a_packages(tag: Tag, version: Version, releases: Releases) -> bool:
    return bool(releases.packages.folder(tag)) and not releases.packages.is_the_project(version.line)


def named(facts: NotesFacts, history: History, written: str, day: str | None, job: Job) -> NotesFacts:
    """`written` is a version, a size of bump or "auto". It is spelled as the tags are."""
    wanted = _asked_for(written)
    releases = _series(history, wanted, facts.path, facts.from_)
    latest = releases.latest(history.resolve(facts.to))
    last = latest and parse_version(latest.name)
    if not facts.commits:
        raise RequestError(f"Nothing has changed since {facts.from_}.", f"For its notes, ask for {facts.from_}.")
    if wanted:
        name = _spelled(written.strip(), latest.name) if latest and last else written.strip()
    elif latest and last:
        name = _spelled(_raised(last, written.strip().lower(), facts.bump, latest.name), latest.name)
    else:
        name = _FIRST_VERSION
    if taken := releases.lookup(name):
        raise RequestError(
            f"{taken.name} is tagged already.", f"Choose a later version, or ask for the notes of {taken.name}."
        )
    if latest and last and (version := parse_version(name)) and version.series == last.series:
        _check_step(latest, last, name, version, facts, job)
    return replace(facts, next=name, period="", day=_day(day))


def _asked_for(written: str) -> Version | None:
    if written.strip().lower() in (AUTO, *BUMPS):
        return None
    version = parse_version(written.strip()) if _WRITTEN.fullmatch(written.strip()) else None
    if version is None or written.strip().lower().endswith(".x"):
        raise RequestError(
            f"{written[:80]} is not a version.", "Give one such as 1.2.0, or auto, major, minor or patch."
        )
    return version


def _series(history: History, wanted: Version | None, path: str | None, base: str | None = None) -> Releases:
    """The releases that the coming one continues."""
    every = Releases(history)
    model = wanted if wanted and wanted.series else parse_version(base or "")
    own = [
        tag
        for members in every.series.values()
        for version, tag in members
        if model and version.package == model.package
    ]
    if own:
        return Releases(history, own)
    return every.of_package(path)


def _raised(last: Version, asked: str, suggested: str, tag: str) -> str:
    if last.numbers[0] >= _FIRST_CALENDAR_YEAR:
        raise RequestError(f"{tag} is numbered by date, so no bump gives the next version.", "Give the version.")
    numbers = [*last.numbers, 0, 0][: max(len(BUMPS), len(last.numbers))]
    if last.stable or asked != AUTO:  # a candidate is followed by its own release
        at = BUMPS.index(suggested if asked == AUTO else asked)
        if last.stable or any(numbers[at + 1 :]):
            numbers[at:] = [numbers[at] + 1] + [0] * (len(numbers) - at - 1)
    while len(numbers) > len(last.numbers) and numbers[-1] == 0:
        numbers.pop()
    return ".".join(map(str, numbers))


def _spelled(written: str, tag: str) -> str:
    """With the tag's prefix, separator and number of parts. Another package's name stays as it is."""
    ours, theirs = _numbers_in(written), _numbers_in(tag)
    wanted, last = parse_version(written), parse_version(tag)
    if not (ours and theirs and wanted and last) or (wanted.series and wanted.package != last.package):
        return written
    parts = re.findall(r"\d+", ours[0])
    parts += ["0"] * (len(last.numbers) - len(parts))
    return tag[: theirs.start()] + (theirs[1] or ".").join(parts) + written[ours.end() :]


def _numbers_in(name: str) -> re.Match[str] | None:
    version = parse_version(name)
    runs = (_NUMBERS.match(name, digits.start()) for digits in re.finditer(r"\d+", name))
    return next(
        (run for run in runs if run and version and tuple(map(int, re.findall(r"\d+", run[0]))) == version.numbers),
        None,
    )


def _check_step(latest: Tag, last: Version, name: str, version: Version, facts: NotesFacts, job: Job) -> None:
    if version.order <= last.order:
        raise RequestError(
            f"{name} would go backwards: the last release here is {latest.name}.", "Choose a later version."
        )
    if not last.stable or last.numbers[0] >= _FIRST_CALENDAR_YEAR:
        return
    step = next(
        (at for at, pair in enumerate(zip(last.order[0], version.order[0], strict=False)) if pair[0] != pair[1]),
        len(BUMPS),
    )
    if step > BUMPS.index(facts.bump):
        job.warn(f"These changes suggest a {facts.bump} release, and {name} is a smaller step from {latest.name}.")


def _day(written: str | None) -> str:
    if not written or written.strip().lower() == "today":
        return date.today().isoformat()
    try:
        return date.fromisoformat(written.strip()).isoformat()
    except ValueError as error:
        raise RequestError(f"{written[:80]} is not a day.", "Write it as 2026-03-01.") from error
