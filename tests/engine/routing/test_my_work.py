"""The routes and parameters of requests about a branch, a period or one named thing."""

from datetime import date, datetime

import pytest

from repotell import Job
from repotell.engine.documents.days import day_of
from repotell.engine.prompts.dates import day_named
from repotell.engine.prompts.names import names_of
from repotell.engine.routing.reading import Reading
from support import chat as store

WEDNESDAY = datetime(2024, 5, 15, 10)
BRUNO = "Bruno Vale <bruno@example.com>"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("write my standup", {"standup": True, "author": "me"}),
        ("my standup for Bruno: yesterday and today", {"standup": True, "author": "me"}),
        ("Bruno's standup", {"standup": True, "author": BRUNO}),
        ("standup summary for the team", {"since": "05-14"}),
        ("what did I do yesterday?", {"author": "me", "since": "05-14", "until": "05-14"}),
        ("what did I do yesterday and today?", {"author": "me", "since": "05-14"}),
        ("what did Bruno do last week", {"author": BRUNO, "since": "05-06", "until": "05-12"}),
        ("what was Bruno up to last month?", {"author": BRUNO, "since": "04-01", "until": "04-30"}),
        ("Bruno wants to know what I did this week", {"author": "me", "since": "05-13"}),
        ("a monthly report to send to Bruno", {"since": "04-15"}),
        ("I was away for two weeks, what did I miss?", {"catch_up": True, "since": "05-01"}),
        ("what happened in store/mail this week", {"path": "store/mail", "since": "05-13"}),
        ("what did Bruno do since 1.2?", {"author": BRUNO, "since": "01-04"}),
        ("my work across my repositories", {"author": "me", "everywhere": True}),
    ],
)
def test_whose_work_and_when(shared, prompt, expected):
    slots = Reading(prompt, names_of(shared.repository), Job(), WEDNESDAY).slots("digest")
    days = {name: f"{day_of(slots[name]):%m-%d}" for name in ("since", "until") if slots.get(name)}
    assert {name: value for name, value in slots.items() if value} | days == expected


@pytest.mark.parametrize(
    ("prompt", "problem"),
    [("what did Kim do last week?", "ambiguous-person"), ("what did Zelda do yesterday?", "unknown-person")],
)
def test_an_unclear_author(shared, prompt, problem):
    route = shared.classify(prompt)
    assert (route.kind, route.problem) == ("digest", problem)


@pytest.mark.parametrize(
    ("prompt", "thing"),
    [
        ("explain commit abc123", "abc123"),
        ("what did PR #77 change?", "#77"),
        ("what changed in #12?", "#12"),
        ("explain merge request 5", "!5"),
        ("explain the last commit", "HEAD"),
        ("explain tax.py", "store/billing/tax.py"),
        ("explain store/billing/taxes.py", "store/billing/taxes.py"),
        ("explain lines 1-2 of outbox.py", "store/mail/outbox.py:1-2"),
        ("explain the billing folder", "store/billing"),
        ("explain compute_levy", "compute_levy"),
        ("explain compute_levy in tax.py", "store/billing/tax.py::compute_levy"),
        ("explain how retries work", None),
        ("explain how compute_levy rounds amounts", None),
        ("who wrote tax.py?", None),
    ],
)
def test_a_thing_is_explained_and_a_topic_answered(shared, prompt, thing):
    route = shared.classify(prompt)
    assert (route.kind, route.intent) == ("explain" if thing else "question", "question")
    assert route.parameters.get("thing") == thing


@pytest.fixture
def repo(tmp_path):
    repo = store.build(tmp_path / "project")
    repo.git("config", "user.email", "ada@example.com")
    repo.git("branch", "develop")
    repo.branch("rebates")
    repo.commit("Add rebates", {"store/cart/tax.py": "def compute_levy():\n    pass\n"})
    return repo


@pytest.mark.parametrize(
    ("prompt", "kind", "base"),
    [
        ("review against develop", "review", "develop"),
        ("review my changes against devlop", "review", "devlop"),
        ("check my changes against the spec", "review", None),
        ("write a PR from rebates into main", "pull_request", "main"),
        ("what's the difference between this branch and develop?", "pull_request", "develop"),
        ("describe this branch", "pull_request", None),
    ],
)
def test_the_base(workspace, prompt, kind, base):
    route = workspace.classify(prompt)
    assert (route.kind, route.parameters.get("base")) == (kind, base)


def test_follow_ups(workspace):
    chat = workspace.chat()
    chat.send("what did I do in January 2024?")
    assert "Add token renewal" in chat.send("and Bruno?").markdown
    route = chat.send("and last month?").route
    assert route.parameters["author"] == BRUNO and day_of(route.parameters["since"]).year > 2024
    assert "author" not in chat.send("what about the whole team").route.parameters
    assert chat.send("and Kim?").route.problem == "ambiguous-person"
    assert chat.send("Kim Rose").route.parameters["author"].startswith("Kim Rose")
    assert chat.send("and me?").route.parameters["author"] == "me"
    chat.send("describe this branch")
    assert chat.send("and against develop?").route.parameters == {"base": "develop"}


def test_follow_ups_of_an_explanation(workspace):
    chat = workspace.chat()
    asking = chat.send("explain compute_levy")
    assert asking.kind == "refusal" and len(asking.suggestions) == 2
    assert chat.send("2").route.parameters == {"thing": asking.suggestions[1].label}
    assert chat.send("and outbox.py?").title == "store/mail/outbox.py"
    assert "Zoë Müller" in chat.send("who wrote that?").markdown


@pytest.mark.parametrize(
    ("written", "days"),
    [("Monday", (13, 13)), ("last week", (6, 12)), ("2024-05-02", (2, 2)), ("3 days ago", (12, 12)), ("May 9", (9, 9))],
)
def test_a_day_in_words(written, days):
    assert tuple(day_named(written, WEDNESDAY.date(), last=last).day for last in (False, True)) == days


@pytest.mark.parametrize("written", ["", "soon", "01/02/2024", "2024-02-31"])
def test_what_is_no_day(written):
    assert day_named(written, date(2024, 5, 15), last=False) is None
