from datetime import date

import pytest

from repotell.errors import RequestError


@pytest.mark.parametrize(
    ("tag", "asked", "expected"),
    [
        ("v1.2.3", "auto", "v1.3.0"),
        ("v1.2.3", "major", "v2.0.0"),
        ("v1.2.3", "1.3", "v1.3.0"),
        ("v1.2.3", " 2.0.0-rc.1", "v2.0.0-rc.1"),
        ("1.2.3", "v1.3.0", "1.3.0"),
        ("v1.2", "auto", "v1.3"),
        ("v1.2", "patch", "v1.2.1"),
        ("shop-8_5_0", "8.6.0", "shop-8_6_0"),
        ("log4j-2.0.1", "auto", "log4j-2.1.0"),
        ("@shop/ui@2.0.0", "auto", "@shop/ui@2.1.0"),
        ("v2.0.0-rc1", "auto", "v2.0.0"),
        ("v2.0.0-rc1", "2.0.0-rc2", "v2.0.0-rc2"),
        ("2026.01.0", "2026.02.0", "2026.02.0"),
    ],
)
def test_the_coming_release_is_spelled_as_the_tags_are(repo, workspace, tag, asked, expected):
    repo.commit("fix: totals", tag=tag)
    repo.commit("feat: themes")
    notes = workspace.notes(next=asked)
    assert (notes.next, notes.to, notes.date) == (expected, "HEAD", date.today().isoformat())
    assert "HEAD" not in notes.markdown and "suggested" not in notes.markdown


def test_the_notes_are_the_same_before_and_after_tagging(repo, workspace):
    repo.git("remote", "add", "origin", "https://github.com/shop/web.git")
    repo.commit("feat: themes", tag="v1.1.0-rc1")
    before = workspace.notes(next="1.1.0", date="2030-01-02")
    repo.git("tag", "v1.1.0")
    after = workspace.notes("v1.1.0")
    assert before.markdown.startswith("# v1.1.0 (2030-01-02)\n")
    assert before.markdown.replace("2030-01-02", after.date) == after.markdown


def test_a_first_release_needs_no_tag(repo, workspace):
    repo.git("tag", "--delete", "v1.0.0")
    assert workspace.notes(next="auto").next == "0.1.0"


def test_too_small_a_step_is_pointed_out(repo, workspace):
    repo.commit("feat!: drop the cart")
    assert "suggest a major release" in workspace.notes(next="1.0.1").warnings[0]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"next": "1.0"}, "v1.0.0 is tagged already"),
        ({"next": "0.9.0"}, "go backwards"),
        ({"next": "1.0.0-rc1"}, "go backwards"),
        ({"next": "soon"}, "not a version"),
        ({"next": "1.1 <b>"}, "not a version"),
        ({"next": "1.1", "date": "2026-02-30"}, "not a day"),
        ({"next": "1.1", "range": "v1.0.0"}, "tagged already"),
        ({"next": "1.1", "range": "HEAD.."}, "Nothing has changed"),
        ({"date": "2026-02-03"}, "only with next"),
    ],
)
def test_what_cannot_be_the_next_release_is_refused(repo, workspace, asked, cause):
    repo.commit("feat: themes")
    with pytest.raises(RequestError, match=cause):
        workspace.notes(**asked)


def test_among_packages_the_one_that_ships_is_named(repo, workspace):
    repo.git("tag", "--delete", "v1.0.0")
    for name, version in (("api", "1.0.0"), ("ui", "2.0.0")):
        repo.commit(
            f"Start {name}", {f"packages/{name}/package.json": f'{{"name": "{name}"}}'}, tag=f"{name}-v{version}"
        )
    for name in ("api", "ui", "cli"):
        repo.commit(f"feat: extend {name}", {f"packages/{name}/main.js": "let x = 1\n"})
    named = workspace.classify("I'm shipping api 1.1 today, write the release notes").parameters["next"]
    for asked, tag in (
        ({"next": named}, "api-v1.1.0"),
        ({"next": "auto", "path": "packages/ui"}, "ui-v2.1.0"),
        ({"next": "cli-v0.1.0", "path": "packages/cli"}, "cli-v0.1.0"),
    ):
        notes = workspace.notes(**asked)
        assert (notes.next, [entry.text for entry in notes.entries]) == (tag, [f"Extend {tag.split('-')[0]}"])
    with pytest.raises(RequestError, match="which one"):
        workspace.notes(next="auto")
