"""Local days, as the Unix times that parameters hold."""

from datetime import date, datetime, time, timedelta

from repotell.errors import RequestError

_FIRST, _LAST = date(1970, 1, 3), date(2999, 12, 31)
"""Windows has no local time outside these."""


def day_of(seconds: int) -> date:
    return datetime.fromtimestamp(seconds).date()


def first_second(day: date) -> int:
    return int(datetime.combine(min(max(day, _FIRST), _LAST), time()).timestamp())


def last_second(day: date) -> int:
    return first_second(min(day, _LAST) + timedelta(1)) - 1


def seconds_of(given: object, *, last: bool) -> int:
    """A Unix time as it is. A day, or its ISO spelling, gives its first second or its `last`."""
    if isinstance(given, int | float):
        return int(given)
    if isinstance(given, datetime):
        return int(given.timestamp())
    try:
        day = date.fromisoformat(str(given).strip())
    except ValueError:
        raise RequestError(f"{str(given)[:80]} is not a day.", "Write it as 2026-03-01.") from None
    return last_second(day) if last else first_second(day)
