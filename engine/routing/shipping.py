"""The release that a prompt says is about to be shipped, and its day."""

import re
from datetime import date, timedelta

from repotell.engine.documents.notes.changelogs.dates import WEEKDAYS, day_of, find_date
from repotell.engine.history.versions import parse_version
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.sentence import Sentence, Slots
from repotell.engine.prompts.tags import TagMention
from repotell.engine.prompts.vocabulary import vocabulary

_WHEN = re.compile(
    r"(?:\W+(?:is|will|be|ships?|shipping|goes|going|comes?|coming|out|release[sd]?|on|this|next|dated))*\W+(.*)",
    re.IGNORECASE,
)
_HALF_A_YEAR = timedelta(183)


def coming_release(
    sentence: Sentence, names: Names, mentions: list[TagMention], today: date, *, upcoming: bool
) -> Slots:
    """`next`, perhaps with a `date` and the `range` since another tag. Empty if no release is being shipped."""
    patterns = vocabulary().slots["shipping"]
    unknown = [mention for mention in mentions if mention.name is None]
    if not unknown:
        if mentions:
            return {}
        if size := sentence.search(patterns["bump"]):
            return {"next": size[1] or size[2]}
        return {"next": "auto"} if sentence.search(patterns["unnamed"]) else {}
    word = unknown[0].word
    written = _as_one_word(word.written, names)
    if len(unknown) > 1 or word not in sentence.words or not parse_version(written) or written.endswith(".x"):
        return {}
    at = sentence.index(word)
    if sentence.fits(vocabulary().slots["tag"]["aside"], at):
        return {}
    prepared = sentence.says(patterns["prepared"]) and follows_latest(written, names)
    if not (upcoming or prepared or sentence.fits(patterns["named"], at)):
        return {}
    start = next((mention.name for mention in mentions if mention.name and not mention.relative), None)
    return {"next": written, "date": _day(sentence.prompt[word.end :], today), "range": start and f"{start}.."}


def _as_one_word(written: str, names: Names) -> str:
    """api-2.0-rc1 for "api 2.0 rc 1". The project's own name adds nothing."""
    words = written.replace("release candidate", "rc").split()
    package = ""
    if len(words) > 1 and not re.match(r"[vV]?\d", words[0]):
        name = words.pop(0)
        package = f"{name}-" if name.casefold() in names.packages else ""
    return package + "-".join(filter(None, [words[0], "".join(words[1:])]))


def follows_latest(written: str, names: Names) -> bool:
    version, last = parse_version(written), names.latest and parse_version(names.latest.name)
    if not (version and last):
        return False
    ours, theirs = version.order[0], last.order[0]
    return any(ours[: at + 1] == (*theirs[:at], theirs[at] + 1) and not any(ours[at + 1 :]) for at in range(3))


def _day(rest: str, today: date) -> str | None:
    """Only a day that follows the version is the release's. Any other is a deadline."""
    when = found[1].lower() if (found := _WHEN.match(rest)) else ""
    if when.startswith("tomorrow"):
        return str(today + timedelta(1))
    for number, weekday in enumerate(WEEKDAYS):
        if when.startswith(weekday.lower()):
            return str(today + timedelta((number - today.weekday()) % len(WEEKDAYS)))
    if (dated := find_date(when)) and dated.start() == 0:
        return str(day_of(dated) or dated[0])  # which is refused, by name
    yearless = re.match(r"(?:the )?(\d\w* (?:of )?[a-z]+|[a-z]+ \d\w*)", when)
    for year in (today.year, today.year + 1):
        dated = find_date(f"{yearless[1]} {year}") if yearless else None
        if dated and "day" in dated.re.groupindex and (day := day_of(dated)) and today - day < _HALF_A_YEAR:
            return str(day)
    return None


def format_asked_for(sentence: Sentence) -> Slots:
    patterns = vocabulary().slots["shipping"]
    return next(({"format": name} for name in ("release-page", "announcement") if sentence.search(patterns[name])), {})
