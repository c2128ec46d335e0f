from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.prompts.dates import UnclearDate, find_period
from repotell.engine.prompts.sentence import Sentence

NOW = datetime(2025, 5, 14, 15, 30)  # a Wednesday


def days(text, now=NOW):
    period = find_period(Sentence(f"what changed {text}?"), now)
    return period and tuple(end and datetime.fromtimestamp(end).date().isoformat() for end in period)


@pytest.mark.parametrize(
    ("text", "since", "until"),
    [
        ("since March", "2025-03-01", None),
        ("since NOV", "2024-11-01", None),
        ("since May", "2025-05-01", None),
        ("since March 3rd, 2024", "2024-03-03", None),
        ("since the 3rd of June", "2024-06-03", None),
        ("since 2024-02-29", "2024-02-29", None),
        ("since Monday", "2025-05-12", None),
        ("since 3 days ago", "2025-05-11", None),
        ("since the start of the year", "2025-01-01", None),
        ("after March", "2025-04-01", None),
        ("in the last two weeks", "2025-04-30", None),
        ("over the past couple of months", "2025-03-14", None),
        ("in the last week", "2025-05-07", None),
        ("last week", "2025-05-05", "2025-05-11"),
        ("last month", "2025-04-01", "2025-04-30"),
        ("this year", "2025-01-01", None),
        ("yesterday", "2025-05-13", "2025-05-13"),
        ("in February", "2025-02-01", "2025-02-28"),
        ("in 2023", "2023-01-01", "2023-12-31"),
        ("in Q4", "2024-10-01", "2024-12-31"),
        ("between November and January", "2024-11-01", "2025-01-31"),
        ("from March to June 2023", "2023-03-01", "2023-06-30"),
        ("between 2024-06-01 and 2024-01-01", "2024-01-01", "2024-06-01"),
        ("since 15/01/2024", "2024-01-15", None),
        ("since 1/15/2024", "2024-01-15", None),
        ("since 01.02.2024", "2024-02-01", None),
        ("before 2024", None, "2023-12-31"),
    ],
)
def test_periods(text, since, until):
    assert days(text) == (since, until)


@pytest.mark.parametrize("text", ["that may march on", "on Ada's last day"])
def test_what_is_no_period(text):
    assert days(text) is None


@pytest.mark.parametrize(
    ("text", "candidates"), [("February 31", ()), ("13/13/2024", ()), ("01/02/2024", ("2024-01-02", "2024-02-01"))]
)
def test_an_unclear_day_is_not_guessed(text, candidates):
    assert find_period(Sentence(f"what changed since {text}?"), NOW) == UnclearDate(text, candidates)


WORDS = """since between and in the last past this previous start of 0 31 999 two a few ago hour day weeks month year
may q4 2024 monday"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join), st.datetimes(datetime(2020, 1, 1), NOW))
def test_a_period_never_ends_before_it_starts(text, now):
    period = find_period(Sentence(text), now)
    assert not period or None in period or period.since <= period.until + 1
