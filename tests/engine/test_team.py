"""The repository's own settings."""

import pytest

from repotell import Job, RequestError, Workspace
from repotell.engine.team import FILE, Skip, parse_team


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('model = "other"', "unknown key 'model'.*releases, packages"),
        ('[releases]\ntag = ["v*"]', r"'tag' under \[releases\].*tags"),
        ('[releases]\ntags = "v*"', "releases.tags: Expected a list, got text"),
        ('[packages.api]\nfolder = "api"', "'folder'.*path, tags"),
        ('[packages.api]\npath = "../api"', "outside the repository"),
        ('[sections]\nfeatures = "New"', "'features'.*added"),
        ('[tickets]\nSHOP = "javascript:{key}"', "tickets of SHOP"),
        ('[tickets]\nSHOP = "https://jira.example/browse"', r"\{key\}"),
        ('[forge]\nkind = "svn"', "forge.kind"),
        ('[forge]\nurl = "https://ada:secret@code.example/web"', "no password"),
        ("[releases\n", "not valid TOML.*line 1"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, named):
    with pytest.raises(RequestError, match=named):
        parse_team(text)


@pytest.mark.posix("symbolic links")
def test_a_link_out_of_the_repository_is_not_read(repo, workspace, tmp_path):
    repo.commit("Begin")
    (tmp_path / "other.toml").write_text("")
    (repo.path / FILE).parent.mkdir()
    (repo.path / FILE).symlink_to(tmp_path / "other.toml")
    with pytest.raises(RequestError, match="link out of the repository"):
        workspace.notes()


def test_a_bare_clone_reads_the_committed_file_as_windows_saves_it(repo):
    repo.commit("Begin", {FILE: b'\xef\xbb\xbf[releases]\r\ntags = ["x*"]\r\n'})
    with Workspace(repo.clone("bare.git", "--bare").path, model=None) as bare:
        assert bare.repository.history.team.releases.tags == ("x*",)


@pytest.mark.parametrize(
    ("glob", "path", "covered"),
    [
        ("site/", "site/a.js", True),
        ("site", "web/site/a.js", True),
        ("/site", "web/site/a.js", False),
        ("site", "sites/a.js", False),
        ("*.snap", "tests/a.snap", True),
        ("**/gen/**", "gen/a.py", True),
        ("web\\site", "web/site/a.js", True),
    ],
)
def test_skipped_paths(glob, path, covered):
    assert Skip(paths=(glob,)).has_path(path) is covered


def test_notes_follow_the_settings(repo, workspace):
    repo.commit("Begin", tag="v1.0.0")
    bot = repo.commit("feat: sync the prices", author="prices[bot] <bot@example.com>")
    site = repo.commit("feat: a new banner", {"site/a.js": "let a\n"})
    repo.commit("SHOP-7 feat: gift cards", {"site/b.js": "let b\n", "lib/b.py": "_b = 1\n"}, "al <al@old.example>")
    assert not workspace.notes().omitted
    settings = """
        skip = {authors = ["prices[bot]"], paths = ["site/"]}
        sections = {added = "New *things"}
        tickets = {SHOP = "https://jira.example/browse/{key}"}
        people = {"Alma Reyes" = ["AL@old.example"]}
    """
    repo.write({FILE: settings})
    notes = workspace.notes()
    assert {omission.commit: omission.reason for omission in notes.omitted} == {bot: "skipped", site: "skipped"}
    assert "## New \\*things\n\n- Gift cards ([SHOP-7](https://jira.example/browse/SHOP-7)" in notes.markdown
    assert [person.name for person in notes.contributors] == ["Alma Reyes"]
    assert "Alma Reyes" in [person.name for person in workspace.repository.history.people(Job()).all]
