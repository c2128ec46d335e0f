import pytest
from markdown_it import MarkdownIt

from repotell import Job, RequestError, Workspace
from repotell.engine.documents.notes.revision import revise
from repotell.engine.text.tokens import count_tokens
from repotell.job import Draft
from support.repos import BOT, BRUNO, CHEN
from support.scripted import ScriptedModel

EXPECTED = """\
# v1.1.0 (2024-01-08)

[`v1.0.0..v1.1.0`](https://gitlab.com/shop/web/-/compare/v1.0.0...v1.1.0) · 6 commits

This release has 1 breaking change, 1 addition and 1 fix.

## Before you upgrade

- Listen on another port ([!3](https://gitlab.com/shop/web/-/merge_requests/3))
  - Set `PORT` to keep 80

## Added

- **export:** Write CSV ([!1](https://gitlab.com/shop/web/-/merge_requests/1))

## Fixed

- Keep the cursor ([!2](https://gitlab.com/shop/web/-/merge_requests/2), [#9](https://gitlab.com/shop/web/-/issues/9))

## Contributors

Thanks to Ada Quill, Bruno Vale, Chen Yu.

Contributing for the first time: Bruno Vale.

*Not listed above: 1 dependency update, 1 change to tests, tooling or internals and 1 release chore.*
"""


def test_a_whole_document(repo, notes):
    repo.git("remote", "add", "origin", "https://ada:hunter2@gitlab.com/shop/web.git")
    repo.commit(f"feat(export): write CSV (!1)\n\nCo-authored-by: {CHEN}", author=BRUNO)
    repo.commit("fix: keep the cursor (!2)\n\nCloses #9")
    repo.commit("feat: listen on another port (!3)\n\nBREAKING CHANGE: set `PORT` to keep 80.")
    repo.commit("test: cover the cursor", {"tests/test_cursor.py": "x = 1\n"})
    repo.commit("Bump actions/cache from 3 to 4", {".github/workflows/a.yml": "on: push\n"}, BOT)
    repo.commit("Release 1.1.0", tag="v1.1.0")
    assert notes().markdown == EXPECTED
    assert "Cover the cursor" in notes(audience="developers").markdown


def test_an_empty_range_says_so(notes):
    assert "There are no changes since v1.0.0." in notes("v1.0.0..").markdown


def test_a_long_section_is_grouped_by_component(repo, notes):
    for number in range(21):
        repo.commit(f"Fix case {number}", {f"src/shop/{('cart', 'tax')[number % 2]}/_m{number}.py": "_x = 1\n"})
    assert "## Fixed\n\n### cart\n\n- Fix case 0" in notes().markdown and "### tax" in notes().markdown


def test_names_and_tags_stay_text(repo, notes):
    repo.commit("fix(<b>): # [x](y) | \x1b[2J*done*", author="![me](a.png) <me@example.com>", tag="v1.1_<i>_")
    page = MarkdownIt().render(notes("v1.0.0..v1.1_<i>_").markdown)
    assert not any(markup in page for markup in ("<b>", "<i>", "<img", "<a ", "\x1b")) and "*done*" in page


def test_the_changelog_agrees_with_each_release(repo, workspace, notes):
    repo.commit("Add themes", author=BRUNO, tag="v1.1.0-rc1")
    repo.commit("Fix themes", tag="v1.1.0")
    repo.git("tag", "v1.1")
    repo.commit("Add search", author=CHEN, tag="v2.0.0-rc1")
    repo.commit("Fix search")
    unreleased, *releases = workspace.changelog().releases
    assert [entry.text for entry in unreleased.entries] == ["Add search", "Fix search"]
    assert [release.to for release in releases] == ["v1.1.0", "v1.0.0"]
    assert all(release.facts == notes(release.to).facts for release in releases)


def test_entries_can_be_moved_hidden_and_brought_back(repo, workspace, notes):
    repo.commit("Add themes")
    repo.commit("Fix the footer")
    chore = repo.commit("Release 1.1.0")
    themes, footer = notes().entries
    revised = revise(
        workspace.repository, notes().facts, {themes.key: "breaking", footer.key: "hidden", chore: "changed"}
    )
    assert [(entry.section, entry.text) for entry in revised.entries] == [
        ("breaking", "Add themes"),
        ("changed", "Release 1.1.0"),
    ]
    assert revised.bump == "major" and [omission.reason for omission in revised.omitted] == ["hidden"]


def test_a_template_of_ones_own(repo, notes, tmp_path):
    repo.commit("Add <b>themes</b>")
    template = tmp_path / "mine.j2"
    template.write_bytes("\ufeff{% for entry in notes.entries %}\r\n* {{ entry.text }} é\r\n{% endfor %}".encode())
    assert notes(template=template).markdown == "* Add \\<b>themes\\</b> é\n"


@pytest.mark.parametrize(
    "source",
    [
        "{{ notes.__class__.__init__.__globals__ }}",
        "{% include 'mine.j2' %}",
        "{{ 'x' * 10**9 }}",
        "{% if",
        "{{ nope }}",
    ],
)
def test_a_template_that_fails_or_reaches_out_is_refused(notes, tmp_path, source):
    (tmp_path / "mine.j2").write_text(source)
    with pytest.raises(RequestError, match=r"mine\.j2 failed"):
        notes(template=tmp_path / "mine.j2")


def test_facts_come_first_then_checked_prose(repo):
    repo.commit("Add themes")
    events = []
    with Workspace(repo.path, ScriptedModel("You can now pick themes. Zoltan wrote them.")) as workspace:
        written = workspace.notes(job=Job(events.append))
    first, *_, last = (event.markdown for event in events if isinstance(event, Draft))
    assert "Add themes" in first and "pick themes" not in first and last == written.markdown
    assert "You can now pick themes.\n" in written.markdown and "Zoltan" not in written.markdown and written.warnings


def test_a_subject_that_says_nothing_is_worded_from_its_diff_and_flagged(repo):
    repo.commit("wip", {"lib/core.py": "_retry_limit = 5\n", ".env": "PIN=quokka\n"})
    model = ScriptedModel("Set `_retry_limit` to 5.")
    with Workspace(repo.path, model) as workspace:
        written = workspace.notes()
    (entry,) = written.entries
    assert (entry.text, entry.original, entry.needs_review) == ("Set `_retry_limit` to 5", "Wip", True)
    assert "needs review" in written.markdown and "quokka" not in "".join(model.prompts)


def test_a_large_release_stays_within_its_budget(repo):
    stream = "".join(
        f"commit refs/heads/main\ncommitter A <a@example.com> {repo.clock + n} +0000\ndata <<END\n{subject}\nEND\n"
        + ("from refs/heads/main^0\n" if not n else "")
        + f"M 644 inline lib/_m{n}.py\ndata <<END\n{f'_value_{n} = compute({n})' * 200}\nEND\n"
        for n in range(500)
        for subject in ["wip" if n % 10 == 0 else f"Add report {n} with totals by region, month and product line"]
    )
    repo.git("fast-import", "--quiet", stdin=stream.encode())
    model = ScriptedModel("This release adds reports with totals by region.")
    with Workspace(repo.path, model) as workspace:
        workspace.notes()
        assert len(model.requests) == 1 and count_tokens(model.prompts[0]) <= 500
        workspace.notes()
        assert len(model.requests) == 1
        workspace.notes(fresh=True)
        assert len(model.requests) == 2


def test_an_empty_period_is_named_by_its_date(workspace):
    assert "no changes since 2030-01-0" in workspace.notes(since=1_893_585_600).markdown


def test_a_template_that_only_loops_is_stopped(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("repotell.engine.text.user_templates.MAX_SECONDS", 0.2)
    file = tmp_path / "loops.j2"
    file.write_text("{% set row = 'x' * 1000 %}" + "{% for _ in row %}" * 4 + "{% endfor %}" * 4)
    with pytest.raises(RequestError, match="ran for more than"):
        workspace.notes(template=file)


def test_an_item_that_opens_with_an_invention_is_dropped_whole(repo):
    repo.commit("Add themes")
    with Workspace(
        repo.path, ScriptedModel("- Adds `ghost()`. This saves time.\n- Themes are now available.")
    ) as workspace:
        assert workspace.notes().facts.summary == "Themes are now available."
