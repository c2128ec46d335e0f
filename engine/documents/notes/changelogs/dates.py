"""Dates as changelogs spell them, in English whatever the locale."""

import re
from collections.abc import Sequence
from datetime import date

from repotell.engine.text.months import MONTHS

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SHORT = 3
_NAME = rf"(?P<name>{'|'.join(MONTHS)}|Sept|{'|'.join(month[:_SHORT] for month in MONTHS)})"
_WEEKDAY = rf"(?:(?P<weekday>{'|'.join(WEEKDAYS)}|{'|'.join(day[:_SHORT] for day in WEEKDAYS)}),? +)?"
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_FORMS = (
    rf"{_YEAR}(?P<mark>[-/.])(?P<month>[01]?\d)(?P=mark){_DAY}",
    rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}",
    rf"{_WEEKDAY}{_DAY}(?: of |[-/ .]{{1,2}}){_NAME}[-/ .,]{{1,2}}{_YEAR}",
    rf"{_WEEKDAY}{_NAME}\.? +{_DAY},? +{_YEAR}",
    rf"(?P<first>[0-3]?\d)(?P<mark>[-/.])(?P<second>[0-3]?\d)(?P=mark){_YEAR}",
    rf"{_NAME}[.,]? {_YEAR}",
    rf"{_YEAR}-(?P<month>[01]\d)",
)


def find_date(text: str) -> re.Match[str] | None:
    """Of the fullest form. Its groups name the parts."""
    if not re.search(r"(?:19|20)\d\d", text):
        return None
    found = (re.search(rf"(?<![^\W_])(?<!\d\.){form}(?!\.?\d)", text, re.IGNORECASE) for form in _FORMS)
    return next(filter(None, found), None)


def day_of(written: re.Match[str]) -> date | None:
    """None if there is no such day, or if day and month cannot be told apart."""
    parts = written.groupdict()
    if "first" in parts:
        day_first = _is_day_first([written])
        if day_first is None:
            return None
        parts["day"], parts["month"] = (
            written.group("first", "second") if day_first else written.group("second", "first")
        )
    try:
        return date(
            int(parts["year"]), int(parts.get("month") or _month_named(parts["name"])), int(parts.get("day", 1))
        )
    except ValueError:
        return None


def spell(day: date, examples: Sequence[re.Match[str]]) -> str:
    """As the first example is spelled. The others settle what it leaves open: padding, short months, order."""
    model = examples[0]
    alike = [example for example in examples if example.re == model.re]
    day_first = _is_day_first(alike)
    if "first" in model.re.groupindex and day_first is None:
        return day.isoformat()
    numbers = {"day": day.day, "month": day.month}
    numbers["first"], numbers["second"] = (day.day, day.month) if day_first else (day.month, day.day)
    parts = {part: f"{number:0{_width(alike)}}" for part, number in numbers.items()}
    parts |= {"year": str(day.year), "ordinal": _ordinal(day.day)}
    parts["name"] = _named(MONTHS[day.month - 1], "name", alike)
    parts["weekday"] = _named(WEEKDAYS[day.weekday()], "weekday", alike)
    text = model[0]
    for part in sorted(parts.keys() & model.re.groupindex.keys(), key=model.start, reverse=True):
        if model[part]:
            text = text[: model.start(part) - model.start()] + parts[part] + text[model.end(part) - model.start() :]
    return text


def _month_named(name: str) -> int:
    return [month[:_SHORT].lower() for month in MONTHS].index(name[:_SHORT].casefold()) + 1


def _is_day_first(examples: Sequence[re.Match[str]]) -> bool | None:
    for example in examples:
        if "first" in example.re.groupindex:
            if int(example["first"]) > len(MONTHS) or example["mark"] == ".":
                return True
            if int(example["second"]) > len(MONTHS):
                return False
    return None


def _width(examples: Sequence[re.Match[str]]) -> int:
    for example in examples:
        for part in ("day", "month", "first", "second"):
            if (digits := example.groupdict().get(part)) and int(digits) < 10:
                return len(digits)
    return 1 if "name" in examples[0].re.groupindex else 2


def _named(name: str, part: str, examples: Sequence[re.Match[str]]) -> str:
    # May, June and July are written out even by those who shorten the rest.
    written = [example.groupdict().get(part) or "" for example in examples]
    telling = next((word for word in written if word.title() not in ("May", "June", "July")), name)
    if telling.title() not in (*MONTHS, *WEEKDAYS):
        name = name[:_SHORT]
    return name.upper() if telling.isupper() else name


def _ordinal(number: int) -> str:
    if number in (11, 12, 13):
        return "th"
    return {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
