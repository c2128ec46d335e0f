from datetime import datetime

import pytest

from repotell.engine.prompts.names import names_of
from repotell.engine.routing.reading import Reading
from repotell.job import Job


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("I'm shipping 2.1.0 today, write the release notes", {"next": "2.1.0"}),
        ("we're about to release v3, draft the changelog", {"next": "v3"}),
        ("let's cut 2.0.1, I need notes", {"next": "2.0.1"}),
        ("release notes for the upcoming release, 2.1", {"next": "2.1"}),
        ("write notes for the unreleased work and call it 2.5.0", {"next": "2.5.0"}),
        ("draft release notes for 2.1.0", {"next": "2.1.0"}),
        ("we are releasing 3.0 rc 1, write the changelog", {"next": "3.0-rc1"}),
        ("2.1 ships on 2030-03-04. Release notes please", {"next": "2.1", "date": "2030-03-04"}),
        ("I'm releasing 2.1, write notes on everything since 1.3", {"next": "2.1", "range": "v1.3.0.."}),
        ("I'm shipping today, write the release notes", {"next": "auto"}),
        ("release notes for the next minor release", {"next": "minor"}),
        ("write a short announcement for 1.3", {"range": "v1.3.0", "format": "announcement"}),
        ("notes for the GitHub release page of 1.3", {"range": "v1.3.0", "format": "release-page"}),
        ("what is in the next release?", {"range": "unreleased"}),
        ("I'm shipping 2.0.0 today, write the release notes", {"range": "v2.0.0"}),
    ],
)
def test_a_release_that_is_being_shipped(shared, prompt, expected):
    route = shared.classify(prompt)
    assert (route.intent, route.problem, route.parameters) == ("release_notes", None, expected)


@pytest.mark.parametrize(
    "prompt", ["changelog for 5.0", "draft release notes for 9.9", "release notes 2.1", "notes for release 1.4"]
)
def test_any_other_unknown_version_is_still_a_problem(shared, prompt):
    assert shared.classify(prompt).problem == "unknown-tag"


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("tomorrow", "2030-12-31"),
        ("on Friday", "2031-01-03"),
        ("on January 7th", "2031-01-07"),
        ("on 5 March 2031", "2031-03-05"),
        ("and need the notes by Friday", None),
    ],
)
def test_its_day(shared, said, day):
    reading = Reading(f"we ship 2.1 {said}", names_of(shared.repository), Job(), datetime(2030, 12, 30))
    assert reading.slots("release_notes")["date"] == day
