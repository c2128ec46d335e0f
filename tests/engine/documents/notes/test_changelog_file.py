import pytest

from repotell.errors import RequestError

OLD = "# Log\n\n## Unreleased\n\n{}## 1.0.0 - 2024-01-02\n\n- Café\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_encoding_and_line_endings_are_kept(repo, notes, tmp_path, encoding, newline):
    repo.commit("Add themes for José")
    (file := tmp_path / "CHANGELOG.md").write_bytes(OLD.format("").replace("\n", newline).encode(encoding))
    notes(next="auto", date="2030-01-02").prepend_to(file)
    new = OLD.format("## 1.1.0 - 2030-01-02\n\n### Added\n\n- Add themes for José\n\n")
    assert file.read_bytes() == new.replace("\n", newline).encode(encoding)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("NEWS", "1.0.0\n\n- Первый\n".encode("cp1251"), "cannot hold “é”"),
        ("CHANGELOG.md", b"\0\1", "not text"),
        ("changes.html", b"<h1>", "not Markdown"),
    ],
)
def test_a_file_that_cannot_take_it_is_left_alone(repo, notes, tmp_path, name, content, cause):
    repo.commit("Add themes for José", tag="v1.1.0")
    (file := tmp_path / name).write_bytes(content)
    with pytest.raises(RequestError, match=cause):
        notes().prepend_to(file)
    assert file.read_bytes() == content


def test_only_lines_that_the_tag_shipped_move(repo, notes):
    repo.commit(
        "Add cards", {"cards.py": "_x = 1\n", "CHANGELOG.md": OLD.format("- Gift cards are sold\n\n")}, tag="v1.1.0"
    )
    repo.commit("Add bags", {"CHANGELOG.md": OLD.format("- Gift cards are sold\n- Bags are sold\n\n")})
    notes("v1.1.0").prepend_to(file := repo.path / "CHANGELOG.md")
    pending, _, released = file.read_text("utf-8").partition("## 1.1.0")
    assert pending == "# Log\n\n## Unreleased\n\n- Bags are sold\n\n"
    assert released.count("Gift cards") == 1 and "Bags" not in released


def test_the_terminal_shows_the_diff_on_request_and_adds_once(repo, cli):
    repo.commit("wip")
    repo.commit("Add themes")
    file = repo.path / "CHANGELOG.md"
    assert (
        "+- Add themes" in cli.run("notes", "--next", "auto", "--prepend", file, "--diff").stdout and not file.exists()
    )
    cli.run("notes", "--next", "auto", "--prepend", file)
    written = file.read_text("utf-8")
    assert written.startswith("# Changelog\n\n## v1.1.0 (")
    assert not any(note in written for note in ("HEAD", "needs review", "commits", "This release has"))
    assert "all of these changes under 1.1.0" in cli.refusal("notes", "--next", "2.0", "--prepend", file)
    assert "Nothing was written" in cli.refusal("notes", "--prepend", file)
    repo.git("tag", "v1.1.0")
    assert "already has" in cli.refusal("notes", "--prepend", file) and file.read_text("utf-8") == written


def test_a_file_that_changed_since_its_diff_is_not_overwritten(repo, notes, tmp_path):
    repo.commit("Add themes")
    edit = notes().changelog_edit(file := tmp_path / "CHANGELOG.md")
    file.write_text("Mine\n")
    with pytest.raises(RequestError, match="changed meanwhile"):
        edit.write()


def test_the_notes_of_a_period_get_a_section_of_their_own(repo, workspace, tmp_path):
    repo.commit("Add themes")
    (file := tmp_path / "CHANGELOG.md").write_text(OLD.format(""), "utf-8")
    workspace.notes(since=86_400).prepend_to(file)
    assert "## Unreleased\n\n## Changes since 1970-01-02\n\n### Added" in file.read_text("utf-8")


def test_a_release_page_and_an_announcement(repo, notes, tmp_path):
    repo.git("remote", "add", "origin", "https://github.com/shop/web.git")
    for number in range(7):
        repo.commit(f"feat: theme {number} (#{number + 1})")
    repo.commit("feat!: drop carts (#20)")
    repo.commit("test: cover it", {"tests/test_it.py": "x = 1\n"})
    page, short = (notes(next="auto", format=format) for format in ("release-page", "announcement"))
    assert page.markdown.startswith("## Before you upgrade\n\n- Drop carts ([#20](")
    assert "compare/v1.0.0...v2.0.0" in page.markdown and "Not listed" not in page.markdown
    assert (
        "2.0.0 is out" in short.markdown and "- And 2 other changes\n" in short.markdown and "#20" not in short.markdown
    )
    assert short.changelog_edit(tmp_path / "CHANGELOG.md").diff.count("Theme") == 7
    assert "HEAD" not in notes(format="release-page").markdown


def test_the_teams_own_section_names_win(repo, notes, tmp_path):
    repo.commit("Set up", {".repotell/config.toml": '[sections]\nadded = "Fresh"\n'}, tag="v1.0.1")
    repo.commit("Add themes")
    (file := tmp_path / "CHANGELOG.md").write_text("## 1.0.1\n\n### Added\n\n- Carts\n")
    assert "+### Fresh\n+\n+- Add themes" in notes(next="auto").changelog_edit(file).diff
