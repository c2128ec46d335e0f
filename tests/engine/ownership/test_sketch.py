"""A long first run shows a provisional draft, and a quick one does not."""

import sys

import pytest

from repotell.desktop.cli.terminal import Terminal
from repotell.job import Draft, Job
from support.repos import BRUNO, source


@pytest.fixture
def shop(repo):
    repo.commit("Start", {f"lib/m{n}.py": source(f"m{n}", 2) for n in range(110)})
    repo.commit("Add a page", {"web/page.py": source("page", 9)}, BRUNO)
    repo.commit("Extend", {"lib/m7.py": source("m7", 5)}, "Bruno Vale <bruno@home.example>")


def drafts_of(write, *args):
    events = []
    write(*args, job=Job(events.append))
    return [event for event in events if isinstance(event, Draft)]


def test_owners_starts_with_who_made_the_latest_commits(shop, workspace):
    (draft,) = drafts_of(workspace.owners)
    assert draft.provisional and draft.document is None
    assert "**Provisional.** This rests on the latest 3 commits" in draft.markdown
    assert "- `lib`: 2 commits, most by Bruno Vale (1), Ada Quill (1).\n- `web`: 1 commit" in draft.markdown
    assert drafts_of(workspace.owners) == []


def test_no_sketch_is_made_for_a_caller_who_would_not_show_it(shop, workspace):
    events = []
    workspace.owners(job=Job(events.append, drafts=False))
    assert events and not any(isinstance(event, Draft) for event in events)


def test_a_handover_starts_with_where_their_commits_went(shop, workspace):
    (draft,) = drafts_of(workspace.handover, "Bruno")
    assert "2 of their latest commits" in draft.markdown and "`lib/m7.py`." in draft.markdown
    assert drafts_of(workspace.handover, "Bruno") == []


@pytest.mark.parametrize("written", ["bruno vale", "bruno@home.example"])
def test_a_plainly_named_person_is_sketched_before_everyone_is_joined(shop, workspace, written):
    events = []
    workspace.handover(written, job=Job(lambda event: events.append((event, workspace.repository.history._people))))
    ((draft, people),) = [pair for pair in events if isinstance(pair[0], Draft)]
    assert people is None and draft.markdown.startswith("# Handover: Bruno Vale") and "`lib/m7.py`." in draft.markdown


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_real_terminal_shows_a_sketch(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    terminal = Terminal()
    terminal.show(Draft("The facts"))
    terminal.show(Draft("A sketch", provisional=True))
    shown = capsys.readouterr()
    assert ("A sketch" in shown.err) == is_terminal and "facts" not in shown.err and not shown.out
