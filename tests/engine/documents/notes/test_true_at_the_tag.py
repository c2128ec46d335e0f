import pytest

from support.repos import source

LOG = "# Changelog\n\n## Unreleased\n\n{}## 1.0.0\n\n- First release\n"
STORE = "def load(path):\n    return open(path).read()\n"
CRYPT = "class Encryptor:\n    def seal(self, text):\n        return text[::-1] + 'sealed'\n"


@pytest.fixture(autouse=True)
def shop(repo, base):
    repo.commit("Start", {"shop/__init__.py": "", "shop/store.py": STORE, "CHANGELOG.md": LOG.format("")})
    repo.git("tag", "--force", "v1.0.0")


def told(written):
    return [(entry.section, entry.text) for entry in written.entries if entry.section not in ("internal", "docs")]


def undone(written):
    return {omission.commit for omission in written.omitted if omission.reason == "reverted"}


def edit(repo, message, log=None):
    files = {f"shop/_part{repo.clock}.py": source("_x", 2)}
    return repo.commit(message, files if log is None else files | {"CHANGELOG.md": LOG.format(log)})


def test_a_line_counts_as_it_was_last_worded_and_filed(repo, notes):
    sha = edit(repo, "Work on cards", "### Added\n\n- Gift cards never expire\n\n")
    repo.commit("Update changelog", {"CHANGELOG.md": LOG.format("### Changed\n\n- Gift cards expire yearly\n\n")})
    (entry,) = notes().entries
    assert (entry.section, entry.text, entry.commits) == ("changed", "Gift cards expire yearly", (sha,))


def test_a_line_that_was_taken_back_gives_way_to_the_subject(repo, notes):
    edit(repo, "Add gift cards", "- Vouchers never run out\n\n")
    repo.commit("Update changelog", {"CHANGELOG.md": LOG.format("")})
    assert told(notes()) == [("added", "Add gift cards")]


def test_a_release_days_changelog_is_heeded_alone_and_among_all(repo, notes, workspace):
    edit(repo, "feat: choose a pool by its TLS settings (#12)")
    edit(repo, "Begin refunds (#13)")
    edit(repo, "Finish refunds (#14)")
    edit(repo, "Fix rounding of totals")
    edit(repo, "Try another loop (#15)")
    written = (
        "## 1.1.0\n\n### Security\n\n- Certificates are verified (#12)\n\n"
        "### Added\n\n- Refunds by @ada in #13, #14\n  - Within a month\n\n"
        "### Fixed\n\n- Totals no longer have rounding errors\n- Receipts print on one page\n\n"
        "### New Contributors\n\n- @ada made their first contribution in #13\n\n"
    )
    repo.commit(
        "Release 1.1.0", {"CHANGELOG.md": LOG.format(written.replace("Refunds", "Partial refunds"))}, tag="v1.1.0"
    )
    release = notes("v1.1.0")
    assert told(release) == [
        ("security", "Certificates are verified"),
        ("added", "Partial refunds"),
        ("fixed", "Totals no longer have rounding errors"),
        ("fixed", "Receipts print on one page"),
    ]
    assert (release.entries[1].requests, release.entries[1].details) == (("#13", "#14"), ("Within a month",))
    assert "- Receipts print on one page\n" in release.markdown  # the commit that wrote it did not make it
    assert workspace.changelog().releases[0].entries == release.entries


def test_a_section_written_late_for_the_last_release_is_not_news(repo, notes):
    repo.commit("Update changelog", {"CHANGELOG.md": LOG.format("") + "- Shipped long ago\n"})
    edit(repo, "Add gift cards")
    assert told(notes()) == [("added", "Add gift cards")]


def test_a_fragment_counts_as_it_was_last_worded(repo, notes):
    repo.commit("Cards", {"changelog/5.feature.md": "Cards never expire\n", "shop/_cards.py": source("_c", 2)})
    repo.commit("Update changelog", {"changelog/5.feature.md": "Cards expire yearly\n"})
    assert told(notes()) == [("added", "Cards expire yearly")]


@pytest.mark.parametrize("place", ["shop/crypt.py", "shop/store.py"])
def test_a_name_that_came_and_went_is_not_announced(repo, notes, place):
    came = repo.commit("Add the `Encryptor` class", {place: STORE + CRYPT})
    repo.commit("Read stores as text", {"shop/crypt.py": "", "shop/store.py": STORE.replace("path)", "path, 'rt')")})
    assert came in undone(notes()) and "Encryptor" not in notes().markdown


def test_a_name_that_only_moved_is_announced(repo, notes):
    repo.commit("Add the `Encryptor` class", {"shop/crypt.py": CRYPT})
    repo.commit("refactor: one module", {"shop/crypt.py": None})
    repo.commit("refactor: bring it back", {"shop/store.py": STORE + CRYPT})
    assert told(notes()) == [("added", "Add the `Encryptor` class")]


def test_a_removal_that_was_undone_is_not_announced(repo, notes):
    repo.commit("Remove `load`", {"shop/store.py": "LIMIT = 1\n"})
    repo.commit("Add `load` again", {"shop/store.py": "LIMIT = 1\n" + STORE})
    assert told(notes()) == []


def test_an_option_that_came_and_went_is_not_announced(repo, notes):
    repo.commit("Add the --fast option", {"shop/store.py": STORE + "parser.add_argument('--fast')\nLIMIT = 1\n"})
    repo.commit("Remove --fast", {"shop/store.py": STORE + "LIMIT = 1\n"})
    assert told(notes()) == []


def test_a_fix_to_something_new_is_part_of_it(repo, notes):
    feature = repo.commit("Add sealing (#1)", {"shop/store.py": STORE + CRYPT})
    mended = CRYPT.replace("text[::-1]", "text.strip()[::-1]")
    by_lines = repo.commit("Fix sealing of padded text (#2)", {"shop/store.py": STORE + mended})
    by_name = edit(repo, "Fix start-up (#3)\n\nA regression from #1.")
    repo.commit(
        "Fix reading of stores (#4)", {"shop/store.py": STORE.replace("open(path)", "open(path, 'rt')") + mended}
    )
    assert told(notes()) == [("added", "Add sealing"), ("fixed", "Fix reading of stores")]
    assert notes().entries[0].commits == (feature, by_lines, by_name)


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("Add a pragma on unreachable code", {"shop/store.py": STORE.replace(":\n", ":  # pragma: no cover\n")}),
        ("feat: explain loading", {"shop/store.py": STORE.replace(":\n", ':\n    """Reads it\n    all."""\n')}),
        ("fix: mypy issues", {"shop/store.py": STORE.replace("load(path)", "load(path: str) -> str")}),
        ("fix: the retry case", {"tests/test_retry.py": source("x", 3)}),
        ("Add a sponsor", {"docs/index.md": "Thanks\n", "docs/img/sponsor.png": "\0"}),
        ("Add a release script", {"scripts/release.sh": "make\n"}),
    ],
)
def test_what_users_cannot_notice_is_no_news(repo, notes, message, files):
    repo.commit(message, files)
    assert told(notes()) == []


def test_swapping_two_statements_is_a_change(repo, notes):
    repo.commit("Start", {"shop/_run.py": "check_first()\nthen_write()\n"}, tag="v1.0.1")
    repo.commit("Fix the order of checks", {"shop/_run.py": "then_write()\ncheck_first()\n"})
    assert told(notes()) == [("fixed", "Fix the order of checks")]


def test_setting_the_version_is_a_release_chore(repo, notes):
    repo.commit("Number it", {"shop/__init__.py": '__version__ = "1.0.1"\n'}, tag="v1.0.1")
    repo.commit("Here comes 1.1.0, at last (#9)", {"shop/__init__.py": '__version__ = "1.1.0"\n'})
    assert [omission.reason for omission in notes().omitted] == ["release"]


def test_what_removes_public_api_is_never_internal(repo, notes):
    repo.commit("refactor: tidy the store", {"shop/store.py": "_LIMIT = 1\n"})
    assert told(notes()) == [("changed", "Tidy the store")]


def test_one_cause_is_one_line_and_a_raised_minimum_is_stated(repo, notes):
    manifest = '[project]\nname = "shop"\nrequires-python = ">={}"\n'
    calls = "def get(url{0}):\n    pass\n\ndef put(url{0}):\n    pass\n"
    repo.commit("Calls", {"shop/api.py": calls.format(", proxies=None"), "pyproject.toml": manifest.format("3.9")})
    repo.git("tag", "v1.1.0")
    repo.commit("Move on", {"shop/api.py": calls.format(""), "pyproject.toml": manifest.format("3.10")})
    text = notes().markdown
    assert "- `shop.api.get`, `shop.api.put`: no longer takes `proxies`\n" in text
    assert "- Python 3.10 or later is now required (it was 3.9)\n" in text


@pytest.mark.parametrize(("manual", "bump"), [("Run `shop`.", "patch"), ("Call `load_all`.", "major")])
def test_an_applications_internals_force_no_major_bump(repo, notes, manual, bump):
    manifest = '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:main"\n'
    files = {"pyproject.toml": manifest, "README.md": manual, "shop/cli.py": "def load_all():\n    pass\n"}
    repo.commit("A command", files, tag="v1.1.0")
    repo.commit("refactor: inline a helper", {"shop/cli.py": "_ready = True\n"})
    assert notes().bump == bump


def test_a_project_that_lists_its_refactoring_has_it_listed(repo, notes):
    for number in range(1, 25):
        repo.commit(f"refactor: split part {number} (#{number})", {"shop/_core.py": source(f"_v{number}", 2)})
    repo.commit("Here", tag="v1.1.0")
    repo.commit("refactor: split the parser (#30)", {"shop/_core.py": source("_parser", 2)})
    assert told(notes()) == []
    listed = "".join(f"- Split part {number} (#{number})\n" for number in range(1, 25))
    repo.commit("Release 1.2.0", {"CHANGELOG.md": LOG.format(f"## 1.2.0\n\n### Changed\n\n{listed}\n")}, tag="v1.2.0")
    repo.commit("refactor: split the lexer (#31)", {"shop/_core.py": source("_lexer", 2)})
    assert told(notes()) == [("changed", "Split the lexer")]


def test_a_line_that_another_change_caught_up_on_is_told_once(repo, notes):
    first = edit(repo, "Add a first refund command")
    edit(repo, "Keep receipts", "- Added `refund` for returned goods\n- Receipts are kept for a year\n\n")
    assert [text for _, text in told(notes())] == ["Added `refund` for returned goods", "Receipts are kept for a year"]
    assert first in notes().entries[0].commits


def test_removing_a_private_helper_is_no_news(repo, notes):
    repo.commit("Help", {"shop/_help.py": "def can_convert(value):\n    return True\n"}, tag="v1.0.1")
    repo.commit("Remove can_convert", {"shop/_help.py": "READY = True\n"})
    assert told(notes()) == []


def test_a_placeholder_is_no_change(repo, notes):
    edit(repo, "Fix the totals", "- No changes yet.\n\n")
    assert told(notes()) == [("fixed", "Fix the totals")]


def test_an_items_own_words_count(repo, notes):
    edit(repo, "Slim down", "### Features\n\n- Remove the *old* register\n\n")
    log = LOG.format("- Builds still run on Windows 7\n\n### Features\n\n- Remove the *old* register\n\n")
    repo.commit("Pin the compiler", {".github/workflows/ci.yml": "on: push\n", "CHANGELOG.md": log})
    assert told(notes()) == [("changed", "Builds still run on Windows 7"), ("removed", "Remove the old register")]


def test_a_forges_list_of_every_title_is_sorted_afresh(repo, notes):
    edit(repo, "Fix the real address (#1)")
    repo.commit("Reorder the manual (#2)", {"README.md": "Hello\n"})
    listed = "- Fix the real address by @ada in #1\n- Reorder the manual by @ada in #2\n"
    removed = "### Deprecations and removals\n\n- Removed support for fax\n\n"
    repo.commit("Release 1.1.0", {"CHANGELOG.md": LOG.format(f"### Enhancements\n\n{listed}\n{removed}")})
    assert told(notes()) == [("fixed", "Fix the real address"), ("removed", "Removed support for fax")]
