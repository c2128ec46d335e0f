import pytest

from support.repos import BRUNO, source


def texts(written):
    return sorted(entry.text for entry in written.entries)


def reasons(written):
    return {omission.commit: omission.reason for omission in written.omitted}


def land(repo, branch, message, *subjects):
    repo.branch(branch)
    work = [repo.commit(subject) for subject in subjects]
    repo.switch("main")
    return [repo.merge(branch, message), *work]


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("Merge pull request #7 from ada/topic\n\nAdd themes", "#7"),
        ("Merge pull request #7 from ada/master\n\nAdd themes", "#7"),
        ("Merge branch 'topic' into 'main'\n\nAdd themes\n\nSee merge request shop/web!7", "!7"),
        ("Merged in topic (pull request #7)\n\nAdd themes", "PR #7"),
        ("Merged PR 7: Add themes", "!7"),
        ("Merge pull request 'Add themes' (#7) from topic into main", "#7"),
        ("Auto merge of #7 - ada:topic, r=bruno\n\nAdd themes", "#7"),
        ("Add themes (#7)", "#7"),
    ],
)
def test_a_request_is_one_entry_on_every_forge(repo, notes, message, number):
    commits = land(repo, "topic", message, "wip", "Rename the palette")
    (entry,) = notes().entries
    assert (entry.text, entry.requests, set(entry.commits)) == ("Add themes", (number,), set(commits))


@pytest.mark.parametrize("message", ["Merge pull request #9 from shop/develop\n\nSprint 12", "Merge branch 'develop'"])
def test_long_lived_branches_are_not_folded(repo, notes, message):
    merge, *_ = land(repo, "develop", message, "Add themes", "Fix the footer")
    assert (texts(notes()), reasons(notes())) == (["Add themes", "Fix the footer"], {merge: "merge"})


def test_a_bare_title_gives_way_to_what_is_under_it(repo, notes):
    land(repo, "topic", "Merge pull request #1 from ada/topic\n\nFixes", "Keep the cursor on reload")
    repo.commit("Updates (#2)\n\n* feat: themes\n\n* wip\n\n* fix: footer overlaps\n\nSigned-off-by: A <a@example.com>")
    repo.commit("fix\n\nDates now follow the locale. More below.")
    repo.commit("Release 1.1.0 (#4)\n\n* Add search\n* Bump version to 1.1.0")
    assert texts(notes()) == [
        "Add search",
        "Dates now follow the locale",
        "Footer overlaps",
        "Keep the cursor on reload",
        "Themes",
    ]


@pytest.mark.parametrize("reverts", range(1, 5))
def test_a_chain_of_reverts_nets_out(repo, notes, reverts):
    repo.commit("Add themes")
    for _ in range(reverts):
        repo.git("revert", "--no-edit", "HEAD")
    assert texts(notes()) == ([] if reverts % 2 else ["Add themes"])
    assert set(reasons(notes()).values()) == {"reverted"}


def test_a_change_picked_again_and_reverted_again(repo, notes):
    feature = repo.commit("Add themes")
    repo.git("revert", "--no-edit", feature)
    repo.git("cherry-pick", feature)
    assert texts(notes()) == ["Add themes"]
    repo.git("revert", "--no-edit", feature)
    assert texts(notes()) == []


def test_a_reverted_request(repo, notes):
    merge, *_ = land(repo, "topic", "Merge pull request #7 from ada/topic\n\nAdd themes", "One part", "Another part")
    repo.branch("revert-7")
    repo.git("revert", "--no-edit", "--mainline=1", merge)
    repo.switch("main")
    repo.merge("revert-7", 'Merge pull request #8 from ada/revert-7\n\nRevert "Add themes"')
    assert texts(notes()) == []


def test_a_squashed_revert_that_cites_no_hash(repo, notes):
    repo.commit("Add themes (#7)", {"lib/_themes.py": source("_t", 3)})
    repo.commit('Revert "Add themes" (#8)\n\nReverts shop/web#7', {"lib/_themes.py": None})
    assert texts(notes()) == []


def test_a_revert_of_shipped_work_is_news_and_one_of_a_part_leaves_the_rest(repo, notes):
    shipped = repo.commit("feat: themes", tag="v1.1.0")
    repo.git("revert", "--no-edit", shipped)
    wide = repo.commit("Add search", {"lib/_a.py": "a = 1\n", "lib/_b.py": "b = 1\n"})
    repo.commit(f"Drop fuzzy matching\n\nThis reverts commit {wide}.", {"lib/_b.py": None})
    assert texts(notes()) == ["Add search", 'Revert "Themes"']


@pytest.mark.parametrize("how", ["picked", "reworded", "bot", "merged back"])
def test_backports_are_not_announced_twice(repo, workspace, notes, how):
    repo.commit("Add themes")
    fix = repo.commit("Fix the footer (#7)")
    repo.branch("1.0.x", "v1.0.0")
    if how == "bot":
        repo.commit("[1.0.x] Fix the footer (#8)", author=BRUNO)
    else:
        repo.git("cherry-pick", fix)
    if how == "reworded":
        repo.git("commit", "--amend", "--reset-author", "--message=Footer", author=BRUNO)
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    if how == "merged back":
        repo.merge("1.0.x")
    repo.commit("1.1.0", tag="v1.1.0")
    assert (texts(notes("v1.1.0")), reasons(notes("v1.1.0"))[fix]) == (["Add themes"], "already-released")
    assert how != "merged back" or reasons(workspace.changelog().releases[0])[fix] == "already-released"


def test_a_backport_that_was_withdrawn_is_news_again(repo, notes):
    repo.commit("Add themes")
    fix = repo.commit("Fix the footer")
    repo.branch("1.0.x", "v1.0.0")
    repo.git("cherry-pick", fix)
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("tag", "v1.0.1")
    assert texts(notes("v1.0.1..main")) == ["Add themes", "Fix the footer"]


def test_release_chores(repo, notes):
    chores = [
        "v1.1.0",
        "Release 1.1.0",
        "chore(release): 1.1.0 [skip ci]",
        "Bump version to 1.1.0",
        "start version 1.2",
        "Bump patch version.",
    ]
    changes = ["Release the lock on exit", "Bump the timeout to 2.5 seconds", "Version the cache format"]
    left_out = [repo.commit(subject) for subject in chores] + [
        repo.commit("Update changelog", {"CHANGES.md": "# 1.1\n"})
    ]
    for subject in changes:
        repo.commit(subject)
    assert (reasons(notes()), texts(notes())) == (dict.fromkeys(left_out, "release"), sorted(changes))


def test_one_folder(repo, notes):
    repo.commit("Add paging", {"api/_a.py": "a = 1\n"})
    outside = repo.commit("Add themes", {"api-docs/_b.py": "b = 1\n"})
    assert (texts(notes(path="./api/")), reasons(notes(path="api"))) == (["Add paging"], {outside: "outside-path"})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_authors_changelog_line_gives_wording_and_section(repo, notes, newline):
    log = "# Changelog\n\n## Unreleased\n\n### Fixed\n\n- An older line\n{}\n## 1.0.0\n"
    repo.commit("Start a log", {"CHANGELOG.md": log.format("").replace("\n", newline)}, tag="v1.0.1")
    line = "- Tabs in ``names`` no longer\n  break [exports](https://example.com). (#31)\n"
    repo.commit("escape tabs", {"CHANGELOG.md": log.format(line).replace("\n", newline), "lib/core.py": "_state = 1\n"})
    (entry,) = notes().entries
    assert (entry.section, entry.text) == ("fixed", "Tabs in `names` no longer break exports")
    assert (entry.references, entry.original) == (("#31",), "escape tabs")


def test_a_news_fragment(repo, notes):
    repo.commit(
        "warn", {"changelog/52.deprecation.rst": ":func:`~shop.load` is going away.\n", "lib/core.py": "_state = 1\n"}
    )
    (entry,) = notes().entries
    assert (entry.section, entry.text, entry.references) == ("deprecated", "`load` is going away", ("#52",))


@pytest.mark.parametrize(
    ("heading", "text"), [("How to write them", "Describe the process"), ("2.0 (soon)", "Keep it short")]
)
def test_a_page_about_release_notes_is_no_changelog(repo, notes, heading, text):
    repo.commit("Describe the process", {"docs/release-notes.md": f"# Notes\n\n## {heading}\n\n- Keep it short\n"})
    assert texts(notes()) == [text]
