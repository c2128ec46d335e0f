"""The days that a digest covers, in local time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from repotell.engine.documents.days import day_of, first_second
from repotell.errors import RequestError

DEFAULT_DAYS = 7
STANDUP_DAYS = 21
CATCH_UP_DAYS = 90
"""How far back each looks for the last day with a commit."""
_FRIDAY = 4


@dataclass(frozen=True)
class Period:
    """Unix times. With no `until`, it runs to the present."""

    since: int
    until: int | None = None

    def __post_init__(self) -> None:
        if self.until is not None and self.until < self.since:
            days = f"from {day_of(self.since)} to {day_of(self.until)}"
            raise RequestError(f"The period {days} runs backwards.", "Give the earlier day first.")

    def __contains__(self, moment: int) -> bool:
        return self.since <= moment and (self.until is None or moment <= self.until)

    def __str__(self) -> str:
        first = day_of(self.since)
        if self.until is None:
            return f"since {first:%A} {first}"
        last = day_of(self.until)
        return f"on {first:%A} {first}" if first == last else f"from {first} to {last}"


def days_before(day: date, days: int) -> int:
    return first_second(day - timedelta(days))


def last_day_worked(moments: Iterable[int], today: date) -> date | None:
    return max((day for day in map(day_of, moments) if day < today), default=None)


def last_working_day(worked: date | None, today: date) -> date:
    """The weekday before today, or the earlier day on which one last `worked`. Monday's covers the weekend."""
    weekday = today - timedelta(1)
    while weekday.weekday() > _FRIDAY:
        weekday -= timedelta(1)
    return min(weekday, worked or weekday)
