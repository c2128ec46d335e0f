"""What forges and authors write into a message, and what the notes make of it."""

import pytest

LOGGED = "commit {}\nAuthor: Bo Lind <bo@example.com>\nDate:   Thu Apr 10 20:11:39 2025 +0300\n\n    {}\n\n"
GIT_SQUASH = "Squashed commit of the following:\n\n" + "".join(
    LOGGED.format(letter * 40, message)
    for letter, message in (("a", "fix: the sign of refunds"), ("b", "wip"), ("c", "feat: store credit"))
)
BOTH = [("added", "Store credit"), ("fixed", "The sign of refunds")]
CREDIT = BOTH[:1]


def listed(notes):
    return [(entry.section, entry.text) for entry in notes.entries]


@pytest.mark.parametrize(
    ("message", "entries", "request_"),
    [
        ("Merged PR 43: feat!: store credit\n\nRelated work items: #7", [("breaking", "Store credit")], "!43"),
        ("Merged in topic (pull request #9)\n\nfeat: store credit\n\n* wip\n\nApproved-by: Bo", CREDIT, "PR #9"),
        ("Merged in topic (pull request #9)\n\n* feat: store credit\n\n* fix: the sign of refunds", BOTH, "PR #9"),
        ("Pull request #9: feat: store credit\n\nMerge in SHOP/till from topic to main", CREDIT, "PR #9"),
        (f"Pull request 9: 12-credit\n\n{GIT_SQUASH}", BOTH, "PR #9"),
        (f"Merge pull request #9 in SHOP/till from topic to main\n\n{GIT_SQUASH}", BOTH, "PR #9"),
        ("feat: store credit\n\nSee merge request shop/till!9", CREDIT, "!9"),
        (GIT_SQUASH, BOTH, None),
        ("Sprint twelve (#9)\n\n* feat: store credit\n\n* fix: the sign of refunds", BOTH, "#9"),
        ("fix: the sign of refunds (#9)\n\n* fix: refund's sign\n\n* feat: store credit", BOTH, "#9"),
        (
            "Add store credit (#9)\n\n* Begin the ledger\n\n* Name it\n\n* fix: wrong name",
            [("added", "Add store credit")],
            "#9",
        ),
        ("Store credit (#9)\n\n* feat: keep a credit\n\n* fix: review comments\n\n* fix: typo", CREDIT, "#9"),
    ],
)
def test_squashes(repo, notes, message, entries, request_):
    repo.commit(message)
    written = notes()
    assert listed(written) == entries
    assert {entry.requests for entry in written.entries} == {(request_,) if request_ else ()}
    assert not any(entry.details for entry in written.entries)


@pytest.mark.parametrize(
    ("subject", "tickets"),
    [
        ("SHOP-230 | feat(cart): store credit", ("SHOP-230",)),
        ("[SHOP-1][S3X-2] feat: store credit", ("SHOP-1", "S3X-2")),
        ("SHOP-1, SHOP-2: feat: store credit", ("SHOP-1", "SHOP-2")),
        ("#12 feat: store credit", ("#12",)),
        ("AB#12 - feat: store credit", ("AB#12",)),
        ("shop-12 feat: store credit", ("SHOP-12",)),
        ("feat(SHOP-1,SHOP-2): store credit", ("SHOP-1", "SHOP-2")),
        ("feat(SHOP-1): store credit", ("SHOP-1",)),
        ("feat: [SHOP-1] store credit", ("SHOP-1",)),
        ("feat: store credit (SHOP-1)", ("SHOP-1",)),
        ("feat: SHOP-1-store-credit", ("SHOP-1",)),
    ],
)
def test_tickets_around_a_prefix(repo, notes, subject, tickets):
    repo.commit(subject)
    written = notes()
    assert (listed(written), written.entries[0].references) == (CREDIT, tickets)


@pytest.mark.parametrize(
    ("message", "entry"),
    [
        ("fix: store credit\n\nChangelog: added", CREDIT[0]),
        ("Add a check of coupons\n\nChangelog: fixed", ("fixed", "Add a check of coupons")),
        ("fix!: store credit\n\nChangelog: added", ("breaking", "Store credit")),
        ("Wire it up\n\nChangelog-Added: Credit is kept\nbetween visits", ("added", "Credit is kept between visits")),
        ("feat: store credit\n\nWe write [skip changelog] to hide one.", CREDIT[0]),
        ("feat: store credit (#9)\n\n* feat: store credit\n\n* docs: a note\n\nChangelog: skip", CREDIT[0]),
        ("feat: store credit\n\nThe script looks for\nBREAKING CHANGE and feat! in subjects.", CREDIT[0]),
        ("feat: store credit\n\nChangelog: see the last commit", CREDIT[0]),
        ("feat: honour [skip changelog] in titles", ("added", "Honour [skip changelog] in titles")),
        ("fix: CVE-2024-39338 (#9)\n\n* fix: the test", ("security", "CVE-2024-39338")),
        ("feat: store credit\n\n> BREAKING CHANGE: theirs\n\n```\nChangelog: skip\n```", CREDIT[0]),
        ("feat: store credit\n\n## BREAKING CHANGES\n\nNone\n\n## Tests", CREDIT[0]),
    ],
)
def test_what_authors_declare(repo, notes, message, entry):
    repo.commit(message)
    assert listed(notes()) == [entry]


@pytest.mark.parametrize(
    "mark", [" [skip changelog]", " [No-Changelog] (#3)", "\n\nRelease-Note: none", "\n\n#skip-changelog"]
)
def test_skip_marks(repo, notes, mark):
    sha = repo.commit(f"feat!: a hidden switch{mark}")
    written = notes()
    assert ([(o.commit, o.reason) for o in written.omitted], written.bump) == ([(sha, "skipped")], "patch")


def test_a_mark_on_a_pull_request_covers_its_commits(repo, notes):
    repo.branch("topic")
    repo.commit("feat: a hidden switch")
    repo.switch("main")
    repo.merge("topic", "Merge pull request #3 from ada/topic\n\nA switch [skip changelog]")
    assert [omission.reason for omission in notes().omitted] == ["skipped"] * 2


def test_every_breaking_footer_is_told(repo, notes):
    footers = "BREAKING CHANGE: totals are\nin cents\nBREAKING-CHANGE: no coupons\n\n"
    footers += "BREAKING CHANGES:\n- tax moves\n- so do tips"
    repo.commit(f"feat: store credit\n\n{footers}\nSigned-off-by: Bo <bo@example.com>")
    assert notes().entries[0].details == ("Totals are in cents", "No coupons", "Tax moves", "So do tips")


@pytest.mark.parametrize(
    "quoted", ["<details>\n\n{}\n</details>", "### Release Notes\n\n{}", "Upstream changelog:\n\n{}"]
)
def test_upstreams_notes_declare_nothing(repo, notes, quoted):
    body = quoted.format("BREAKING CHANGE: tabs are refused\n\nFixes #40\n\n* feat: their feature")
    repo.commit(f"chore(deps): bump tidy from 3.0.0 to 4.0.0 (#9)\n\n{body}", {"package.json": "{}"})
    written = notes()
    assert (written.bump, [(e.section, e.references) for e in written.entries]) == ("patch", [("dependencies", ())])


def test_a_revert_names_its_commits_in_a_footer(repo, notes):
    first, second = (repo.commit(f"feat: {name}", {f"lib/{name}.py": f"_{name} = 1\n"}) for name in ("tips", "tax"))
    repo.commit(
        f"revert: neither was wanted\n\nRefs: {first[:7]}, {second[:7]}", {"lib/tips.py": None, "lib/tax.py": None}
    )
    assert [omission.reason for omission in notes().omitted] == ["reverted"] * 3


def test_each_package_takes_its_own_bump_from_a_changeset(repo, notes):
    repo.commit("Begin", {f"{name}/package.json": f'{{"name": "@shop/{name}"}}' for name in "abc"}, tag="v1.1.0")
    changeset = '---\n"@shop/a": major\n"@shop/b": patch\n\'@shop/c\': minor\n---\n\nAdd cents to all totals\n'
    repo.commit("Cents", {".changeset/cents.md": changeset, "a/x.js": "let a\n", "b/x.js": "let b\n"})
    written = {name: notes(path=name) for name in "abc"}
    assert [each.bump for each in written.values()] == ["major", "patch", "minor"]
    assert [each.entries[0].section == "breaking" for each in written.values()] == [True, False, False]
    assert notes().bump == "major"
