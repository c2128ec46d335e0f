"""Periods as people say them: "since March", "the last two weeks", "in Q1 2025"."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from repotell.engine.prompts.sentence import Sentence
from repotell.engine.text.months import MONTHS

_MONTHS = [month.lower() for month in MONTHS]
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {name: n for n, name in enumerate(_NUMBERS)} | {"a": 1, "an": 1, "couple": 2, "few": 3, "several": 4}
_COUNTS |= {"fourteen": 14, "thirty": 30, "sixty": 60, "ninety": 90}
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "sprint": 14}
_MONTH_COUNTS = {"month": 1, "quarter": 3, "year": 12}
_MONTH_NUMBERS = {name: n for n, month in enumerate(_MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}

_MONTH = "|".join(_MONTH_NUMBERS)
_COUNT = rf"(?:a )?(?:\d{{1,3}}|{'|'.join(_COUNTS)})(?: of)?"
_UNIT = "(?:hour|day|week|fortnight|sprint|month|quarter|year)"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:19[7-9]\d|20\d\d)"
NUMERIC_DAY = re.compile(rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}")
_POINT = (
    rf"(?:the )?(?:(?:start|beginning) of (?:the )?)?(?:{_YEAR}[-/]\d\d?(?:[-/]\d\d?)?|{NUMERIC_DAY.pattern}"
    rf"|(?:last )?(?:{_DAY} (?:of )?)?(?:{_MONTH})(?: {_DAY})?(?:(?: ,| of)? {_YEAR}| (?:last|this) year)?"
    rf"|q[1-4](?: {_YEAR})?|{_YEAR}|(?:last )?(?:{'|'.join(_WEEKDAYS)})|yesterday|today"
    rf"|{_COUNT} {_UNIT}s? ago|(?:this|last|previous) {_UNIT}|(?<=of the ){_UNIT})"
)
_BETWEEN = rf"\b(?:between|from|since) ({_POINT}) (?:and|to|until|till|through|-) ({_POINT})\b"
_ROLLING = rf"\b(?:(?:last|past|previous) ({_COUNT})|past|the last) ({_UNIT})s?\b"
_AWAY = rf"\b(?:for|away|off|out|gone|after|in) ({_COUNT}) (day|week|fortnight|month)s?\b"
_BUSY_WITH = r"\bwhat\b.*\b(been|(is|are|was|were|get|got)( \S+){0,3}) up to\b"  # "what was she up to yesterday?"
_OPEN = rf"\b(since|after|from|before|until|up to) ({_POINT})\b"
_WITHIN = (
    r"(?<! 's )(?<! his )(?<! her )(?<= )"  # "her last week" is no period
    rf"(?:(?:in|during|for|on|of|over) ({_POINT})|(yesterday|today|(?:this|last) {_UNIT}|q[1-4](?: {_YEAR})?))\b"
)


class Period(NamedTuple):
    """Unix times; either end can be open."""

    since: int | None
    until: int | None


class UnclearDate(NamedTuple):
    """A day that does not exist, or that has two `candidates`, as 01/02/2024 has."""

    written: str
    candidates: tuple[str, ...] = ()


_Ends = tuple[datetime | None, datetime | None]


def find_period(sentence: Sentence, now: datetime) -> Period | UnclearDate | None:
    """The first period in the sentence, which is marked `<date>`. Days start at local midnight."""
    for pattern, ends in ((_BETWEEN, _between), (_ROLLING, _rolling), (_OPEN, _open), (_WITHIN, _within)):
        match = sentence.search(pattern)
        if not match or (match[1] == "up to" and sentence.search(_BUSY_WITH)):
            continue
        start, end = sentence.span(match)
        written = sentence.mark(start + (sentence.text_at(start) in ("since", "after")), end, "date").written
        for day in NUMERIC_DAY.findall(match[0]):
            if len(readings := _readings(day)) != 1:
                return UnclearDate(day, tuple(map(str, readings)))
        try:
            since, until = ends(match, now)
        except (ValueError, OverflowError):  # such as the 31st of February
            return UnclearDate(written)
        return Period(_seconds(since) if since else None, _seconds(until - timedelta(seconds=1)) if until else None)
    return None


def implied_period(sentence: Sentence, now: datetime) -> Period | None:
    """That of a report which names no days: "monthly", "my week", "I was away for ten days", "over the weekend"."""
    today = now.date()
    if away := sentence.search(_AWAY):
        first = _back(today, _count(away[1]), away[2])
    elif sentence.search(r"\b(this (morning|afternoon)|today 's|todays|my day|eod|end of (the )?day)\b"):
        first = today
    elif sentence.search(r"\b(daily|overnight|last night|yday)\b"):
        first = today - timedelta(1)
    elif sentence.search(r"\bweekend\b"):
        first = _days("saturday", today)[0]
    elif regular := sentence.search(r"\b(fortnight|sprint|month|quarter|year)(?:ly)?\b"):
        first = _back(today, 1, regular[1])
    else:
        return None
    return Period(_seconds(_midnight(first)), None)


def year_period(written: str, now: datetime) -> Period | None:
    """That of a number which could be a year that has begun."""
    if not re.fullmatch(_YEAR, written) or int(written) > now.year:
        return None
    first, after = map(_midnight, _days(written, now.date()))
    return Period(_seconds(first), _seconds(after - timedelta(seconds=1)))


def day_named(written: str, today: date, *, last: bool) -> date | None:
    """The first or the `last` day of what people write for one: 2026-03-01, yesterday, monday, "2 weeks ago"."""
    said = " ".join(written.lower().replace(",", " ,").split())
    if not re.fullmatch(_POINT, said) or any(len(_readings(day)) != 1 for day in NUMERIC_DAY.findall(said)):
        return None
    try:
        first, after = _days(said, today)
    except (ValueError, OverflowError):
        return None
    return after - timedelta(1) if last else first


def _seconds(moment: datetime) -> int:
    # Windows has no local time near 1970.
    return max(0, int((moment.replace(tzinfo=UTC) if moment.year < 1971 else moment).timestamp()))


def _between(match: re.Match[str], now: datetime) -> _Ends:
    today = now.date()
    last = _days(match[2], today)[1]
    relative = re.search("ago|last|this|day", match[1])
    first = _days(match[1], today if relative else min(today, last - timedelta(1)))[0]
    if first >= last:  # written backwards
        first, last = _days(match[2], today)[0], _days(match[1], today)[1]
    return _midnight(first), _midnight(last)


def _rolling(match: re.Match[str], now: datetime) -> _Ends:
    count, unit = _count(match[1] or "a"), match[2]
    return now - timedelta(hours=count) if unit == "hour" else _midnight(_back(now.date(), count, unit)), None


def _open(match: re.Match[str], now: datetime) -> _Ends:
    first, last = map(_midnight, _days(match[2], now.date()))
    if match[1] in ("before", "until", "up to"):
        return None, first if match[1] == "before" else last
    if match[1] == "from" and re.match("(last|this|previous) |yesterday", match[2]):
        return first, last if last < now else None
    return last if match[1] == "after" else first, None


def _within(match: re.Match[str], now: datetime) -> _Ends:
    first, last = map(_midnight, _days(match[1] or match[2], now.date()))
    return first, last if last < now else None


def _readings(numeric: str) -> list[date]:
    """With the day first and with the month first, where such a day exists. With dots, the day is always first."""
    one, other, year = map(int, re.findall(r"\d+", numeric))
    orders = {(other, one)} if "." in numeric else {(other, one), (one, other)}
    return sorted(date(year, m, d) for m, d in orders if 1 <= m <= 12 and 1 <= d <= calendar.monthrange(year, m)[1])


def _days(point: str, today: date) -> tuple[date, date]:
    """Its first day, and the day after its last. With no year, it is the latest that has begun."""
    words = point.split()
    year = next((int(word) for word in words if re.fullmatch(_YEAR, word)), None)
    if NUMERIC_DAY.fullmatch(words[-1]):
        return _span(_readings(words[-1])[0], 0)
    if numbers := re.search(rf"({_YEAR})[-/](\d+)(?:[-/](\d+))?", point):
        return _span(date(int(numbers[1]), int(numbers[2]), int(numbers[3] or 1)), 0 if numbers[3] else 1)
    month = next(filter(None, map(_MONTH_NUMBERS.get, words)), None)
    quarter = re.search(r"\bq([1-4])", point)
    if month or quarter:
        day = next((int(re.sub(r"\D", "", word)) for word in words if re.fullmatch(_DAY, word)), None)
        month = int(quarter[1]) * 3 - 2 if quarter else month or 1
        if year is None:
            passed = (month, day or 1) <= (today.month, today.day) and not (words[0] == "last" and month == today.month)
            year = today.year - (point.endswith("last year") or not (passed or point.endswith("this year")))
        return _span(date(year, month, day or 1), 3 if quarter else 0 if day else 1)
    if year:
        return _span(date(year, 1, 1), 12)
    if words[-1] in _WEEKDAYS:
        behind = (today.weekday() - _WEEKDAYS.index(words[-1])) % 7
        return _span(today - timedelta(behind or 7 * ("last" in words)), 0)
    if words[-1] in ("today", "yesterday"):
        return _span(today - timedelta(words[-1] == "yesterday"), 0)
    if words[-1] == "ago":
        return _span(_back(today, _count(" ".join(words[:-2])), words[-2].removesuffix("s")), 0)
    return _calendar_unit(words[-1], today, back=words[-2] in ("last", "previous"))


def _calendar_unit(unit: str, today: date, *, back: bool) -> tuple[date, date]:
    if months := _MONTH_COUNTS.get(unit):
        first = date(today.year, today.month - (today.month - 1) % months, 1)
        return _span(_months_on(first, -months * back), months)
    length = _DAYS.get(unit, 1)
    first = today - timedelta(today.weekday() if unit == "week" else length - 1) - timedelta(length * back)
    return first, first + timedelta(length)


def _count(said: str) -> int:
    word = said.removesuffix(" of").split()[-1]
    return int(word) if word.isdigit() else _COUNTS[word]


def _back(today: date, count: int, unit: str) -> date:
    if unit in _MONTH_COUNTS:
        return _months_on(today, -count * _MONTH_COUNTS[unit])
    return today - timedelta(count * _DAYS[unit] if unit in _DAYS else count // 24)


def _span(first: date, months: int) -> tuple[date, date]:
    return first, _months_on(first, months) if months else first + timedelta(1)


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())
