import unicodedata

import pytest

from repotell.engine.history.person_lookup import find_person
from repotell.errors import UnknownName
from repotell.job import Job
from support.repos import ADA, BOT

JOSE = "José Müller-Łuk <jose@example.com>"
WORK, HOME = "1+sam@users.noreply.github.com", "2+spatel@users.noreply.github.com"
AUTHORS = [
    ADA,
    JOSE,
    "Ada Marsh <12345+marshy@users.noreply.github.com>",
    f"Sam Patel <{WORK}>",
    f"Sam Patel <{HOME}>",
    "Quinn O'Neil <qo@example.com>",
    "Bruno Valente <bv@example.com>",
    BOT,
]


@pytest.fixture
def people(repo, workspace):
    for author in AUTHORS:
        repo.commit("Work", author=author)
    return workspace.repository.history.people(Job())


def refusal(people, written):
    with pytest.raises(UnknownName) as raised:
        find_person(people, written)
    return raised.value


def test_a_person_is_found_however_they_are_typed(people):
    spellings = {
        "jose@example.com": ["jose", "MULLER", "Mueller", "jose muller luk", unicodedata.normalize("NFD", "José")],
        "ada@example.com": ["  ada   quill ", "Quill, Ada", "ADA@example.com", ADA, "\ufeffQuill", "@ada"],
        "12345+marshy@users.noreply.github.com": ["@marshy", "marshy", "Marsh"],
        "qo@example.com": ["O’Neil", "oneil", "@qo"],
    }
    spellings["ada@example.com"].append("@AdaQuill")
    for email, written in spellings.items():
        assert {find_person(people, text).email for text in written} == {email}


def test_a_shared_first_name_is_not_guessed(people):
    error = refusal(people, "Ada")
    assert (error.problem, set(error.candidates)) == ("ambiguous-person", {"Ada Quill", "Ada Marsh"})


@pytest.mark.parametrize("written", ["Bruno Vale", "Bruno Valenti", "Valen"])
def test_a_near_miss_is_offered_and_not_taken(people, written):
    error = refusal(people, written)
    assert (error.problem, error.candidates[0]) == ("unknown-person", "Bruno Valente")


def test_namesakes_can_be_picked_or_merged(people):
    error = refusal(people, "Sam Patel")
    picked = [find_person(people, candidate).emails for candidate in error.candidates]
    assert sorted(map(sorted, picked)) == [[WORK], [WORK, HOME], [HOME]]


def test_nobody_or_nonsense_is_refused_with_real_names(people):
    assert refusal(people, " ").problem == "missing-person"
    for written in ("...", "x" * 100_000, "nobody@example.org"):
        error = refusal(people, written)
        assert error.problem == "unknown-person" and error.candidates and len(str(error)) < 400
