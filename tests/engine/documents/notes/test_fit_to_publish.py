import pytest

from repotell.engine.documents.notes.changelogs.reader import read_changelog
from repotell.engine.documents.notes.earlier import _usually_cites
from repotell.engine.documents.notes.item_text import plain_words
from support.repos import source

LOG = "# Changelog\n\n## Unreleased\n\n{}\n## 1.0.0\n\n- First release\n"
SPLIT = "def _key(line):\n    return line.split('=', 1)[0]\n"
PARTITION = "def _key(line):\n    return line.partition('=')[0]\n"


@pytest.fixture
def released(repo):
    def release(files):
        repo.commit("Start", {"shop/__init__.py": "", **files})
        repo.git("tag", "--force", "v1.0.0")

    return release


def told(written):
    return [(entry.section, entry.text) for entry in written.entries if entry.section not in ("internal", "docs")]


def test_every_lost_argument_is_named_and_those_that_shift_are_not(repo, notes, released):
    calls = "def get(url, {}):\n    pass\n\ndef open(url, {}):\n    pass\n"
    released({"shop/api.py": calls.format("proxies=None, timeout=5", "timeout=5, app=None, proxies=None, auth=None")})
    repo.commit("Move on", {"shop/api.py": calls.format("timeout=5", "auth=None, timeout=5")})
    text = notes().markdown
    assert "- `shop.api.get`, `shop.api.open`: no longer takes `proxies`\n" in text
    assert "- `shop.api.open`: no longer takes `app`\n" in text
    assert "position" not in text


def test_reordered_options_are_one_cause(repo, notes, released):
    calls = "def get({}):\n    pass\n\ndef put({}):\n    pass\n"
    released({"shop/api.py": calls.format("a=1, b=2", "c=1, d=2")})
    repo.commit("Move on", {"shop/api.py": calls.format("b=2, a=1", "d=2, c=1")})
    assert "- `shop.api.get`, `shop.api.put`: optional arguments are in another order" in notes().markdown


OVERLOADS = "@overload\ndef add(sink: int) -> int: ...\n@overload\ndef add(sink: str, {}) -> int: ...\n"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("shop/api.py", "def new(year, *_):\n    pass\n", "def new(year):\n    pass\n"),
        ("shop/api.py", "def new(year, _parent=None):\n    pass\n", "def new(year):\n    pass\n"),
        ("shop/api.py", 'def hook(key):\n    """Marks it. For internal use."""\n', "def hook(tag):\n    pass\n"),
        ("shop/api.py", '"""Types. This module is provisional."""\n\nTag = str\nKey = int\n', "Key = int\n"),
        ("shop/__init__.pyi", OVERLOADS.format("**kwargs"), OVERLOADS.format("mode: str = ...")),
    ],
)
def test_what_callers_were_never_offered_breaks_nobody(repo, notes, released, path, before, after):
    released({path: before})
    repo.commit("Move on", {path: after})
    assert [change for change in notes().api_changes if change.change != "added"] == []


def test_a_rewrite_with_no_sign_of_a_new_behaviour_is_no_fix(repo, notes, released):
    released({"shop/_keys.py": SPLIT})
    repo.commit("Make use of str.partition", {"shop/_keys.py": PARTITION})
    assert notes().entries[0].section in ("internal", "changed")


@pytest.mark.parametrize(
    "message", ["Simplify the splitting of keys", "Minor refactor of `key`", "Cut keys once\n\nNo functional change."]
)
def test_refactoring_is_no_news_without_a_changelog_either(repo, notes, released, message):
    released({"shop/_keys.py": SPLIT})
    repo.commit(message, {"shop/_keys.py": PARTITION})
    assert told(notes()) == []


def test_the_same_edit_in_answer_to_a_report_is_news(repo, notes, released):
    released({"shop/_keys.py": SPLIT})
    repo.commit("Make use of str.partition\n\nFixes #12", {"shop/_keys.py": PARTITION})
    assert told(notes())


def test_a_new_public_name_is_an_addition(repo, notes, released):
    released({"shop/keys.py": SPLIT})
    repo.commit("Keys of empty lines", {"shop/keys.py": SPLIT + "\ndef blank():\n    return ''\n"})
    assert told(notes()) == [("added", "Keys of empty lines")]


def test_taking_away_is_no_addition(repo, notes, released):
    released({"shop/_cli.py": SPLIT})
    grown = {
        "shop/_cli.py": SPLIT + source("_x", 30),
        "tests/test_cli.py": source("test", 30),
        "docs/cli.md": "x" * 900,
    }
    repo.commit("Remove the default cmd if it is alone", grown)
    assert notes().entries[0].section == "changed"


@pytest.mark.parametrize(("path", "listed"), [("shop/_compat.py", False), ("shop/compat.py", True)])
def test_a_deleted_module_is_news_only_if_it_was_public(repo, notes, released, path, listed):
    released({path: "def strip(text):\n    return text.strip()\n"})
    repo.commit("Delete compat module", {path: None})
    assert bool(told(notes())) is listed


def test_a_deleted_metric_is_news(repo, notes, released):
    released({"shop/_metrics.py": "_NAMES = ['open_carts', 'orders']\n"})
    repo.commit("Remove open_carts", {"shop/_metrics.py": "_NAMES = ['orders']\n"})
    assert told(notes())


def test_a_new_python_among_the_classifiers_is_support_for_it(repo, notes):
    repo.commit("Add Python 3.13 trove classifier", {"setup.py": "setup(classifiers=['Python :: 3.13'])\n"})
    assert notes().entries[0].section == "added"


def test_work_on_a_demo_is_no_news(repo, notes):
    repo.commit("demo: fix scrolling", {"support/demo_template/index.js": "scroll(0)\n"})
    assert told(notes()) == []


def test_a_bump_that_needs_an_edit_is_still_a_bump(repo, notes):
    repo.commit("Bump pflag to 1.0.8", {"go.mod": "module shop\n", "flags.go": "package shop\n\nvar x = 1\n"})
    assert notes().entries[0].section == "dependencies"


def test_putting_the_version_back_is_a_chore(repo, notes):
    repo.commit("Reverting release version changes", {"src/App.php": "<?php const VERSION = '@version@';\n"})
    assert [omission.reason for omission in notes().omitted] == ["release"]


def test_a_title_that_only_names_a_file_needs_review(repo, notes, released):
    released({"shop/_keys.py": SPLIT})
    repo.commit("Update _keys.py", {"shop/_keys.py": SPLIT + source("_x", 9)})
    assert notes().entries[0].needs_review


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("* Add a test for long keys\n\n* Limit the length of keys", "Limit the length of keys"),
        ("https://github.com/a/b/security/advisories/GHSA-vrw8-fxc6-2r93", "Fix a vulnerability in `lib/core.py`"),
    ],
)
def test_the_squash_of_an_advisorys_fork_is_one_security_fix(repo, notes, body, text):
    repo.commit(f"Merge commit from fork\n\n{body}", {"lib/core.py": "_state = 1\n"})
    assert told(notes()) == [("security", text)]


def test_so_is_its_merge(repo, notes):
    trunk = repo.git("branch", "--show-current").strip()
    repo.branch("advisory")
    repo.switch("advisory")
    repo.commit("Limit the length of keys", {"lib/core.py": "_state = 1\n"})
    repo.switch(trunk)
    repo.merge("advisory", "Merge pull request from GHSA-m2qf-hxjv-5gpq\n\nLimit the length of keys")
    assert told(notes()) == [("security", "Limit the length of keys")]


def test_a_change_that_a_later_commit_wrote_up_is_listed_once(repo, notes, released):
    released({"CHANGELOG.md": LOG.format("")})
    repo.commit("Quoted table names (#5)", {"shop/_a.py": source("_a", 2)})
    item = "Parse the names of empty tables if they are quoted"
    repo.commit("More cases (#6)", {"shop/_b.py": source("_b", 2), "CHANGELOG.md": LOG.format(f"- {item}\n")})
    (entry,) = notes().entries
    assert (entry.text, set(entry.requests)) == (item, {"#5", "#6"})


def test_lines_caught_up_on_beside_the_docs_are_not_documentation(repo, notes, released):
    released({"CHANGELOG.md": LOG.format("")})
    log = LOG.format("- Job ids must not contain colons\n- Workers stop on signals\n")
    repo.commit("Update docs", {"docs/jobs.md": "Jobs\n", "CHANGELOG.md": log})
    assert len(told(notes())) == 2


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("Runs *before*/*after* hooks, and *doesn't* wait", "Runs before/after hooks, and doesn't wait"),
        ("Runs _before_ `a *b* _c_ d` and snake_case_ words", "Runs before `a *b* _c_ d` and snake_case_ words"),
        ("Takes *args and **kwargs, as in 2*3*4", "Takes *args and **kwargs, as in 2*3*4"),
        ("Refactor hooks. Thanks :user:`ada` for reporting and :user:`bo` for the PR.", "Refactor hooks."),
        ("Check the header. by @ada in GHSA-752w-5fwx-jx9f", "Check the header: GHSA-752w-5fwx-jx9f"),
        ("History of changes: see https://github.com/a/b/compare/v1...v2", ""),
    ],
)
def test_an_item_is_only_its_words(written, words):
    assert plain_words(written) == words


def test_a_number_that_ends_a_phrase_stays():
    assert plain_words("Update `shift()` for issue #11. #12") == "Update `shift()` for issue #11"


@pytest.mark.parametrize(("test_lines", "listed"), [(1, False), (20, True)])
def test_moving_code_is_news_only_if_its_tests_grow(repo, notes, released, test_lines, listed):
    released({"shop/_keys.py": SPLIT, "tests/test_keys.py": "assert old_key('a=b') == 'a'\n"})
    tests = "assert new_key('a=b') == 'a'\n" * test_lines
    repo.commit("Move the key to the front of the line", {"shop/_keys.py": PARTITION, "tests/test_keys.py": tests})
    assert bool(told(notes())) is listed


@pytest.mark.parametrize(("name", "listed"), [("_to_key", False), ("to_key", True)])
def test_a_new_helper_is_news_only_if_it_is_public(repo, notes, released, name, listed):
    released({"shop/keys.py": SPLIT})
    repo.commit(f"Add {name}", {"shop/keys.py": f"{SPLIT}\ndef {name}(line):\n    return _key(line)\n"})
    assert bool(told(notes())) is listed


@pytest.mark.parametrize(
    ("subject", "section"),
    [
        ("feat: replace split with partition", "changed"),
        ("fix: deprecate keys with no value", "deprecated"),
        ("Fix various phpstan errors", "internal"),
    ],
)
def test_the_section_of_a_small_edit(repo, notes, released, subject, section):
    released({"shop/_keys.py": SPLIT})
    repo.commit(subject, {"shop/_keys.py": PARTITION, "tests/test_keys.py": source("test_key", 4)})
    assert notes().entries[0].section == section


def test_a_moved_bound_is_no_addition(repo, notes, released):
    manifest = '[build-system]\nrequires = ["hatch-vcs<{}"]\n'
    released({"pyproject.toml": manifest.format("0.5"), "CHANGELOG.md": LOG.format("")})
    log = LOG.format("### Features\n\n- Added support for version 0.5 of `hatch-vcs`\n")
    repo.commit("Allow hatch-vcs 0.5", {"pyproject.toml": manifest.format("0.6"), "CHANGELOG.md": log})
    assert notes().entries[0].section == "changed"


def test_a_raised_minimum_is_said_once(repo, notes, released):
    manifest = '{{"name": "shop", "engines": {{"node": ">={}"}}}}\n'
    released({"package.json": manifest.format(18)})
    repo.commit("Require Node.js 22", {"package.json": manifest.format(22)})
    written = notes()
    assert "## Before you upgrade\n\n- Require Node.js 22" in written.markdown
    assert (written.markdown.count("Node.js"), written.bump) == (1, "minor")


def test_an_argument_that_only_shifted_is_not_newly_required(repo, notes, released):
    method = "class Cart\n  def add({})\n  end\nend\n"
    released({"lib/cart.rb": method.format("item, count, note = nil")})
    repo.commit("Move on", {"lib/cart.rb": method.format("item, shop, count, note = nil")})
    assert "`count` is in another position" in notes().markdown


def test_a_changelog_that_seldom_cites_teaches_nothing():
    cited, bare = "- Fix the total (#4)\n", "- Fix the tax\n"
    assert _usually_cites(read_changelog(LOG.format(cited * 3 + bare), "CHANGELOG.md"))
    assert not _usually_cites(read_changelog(LOG.format(bare * 9 + cited), "CHANGELOG.md"))


@pytest.mark.parametrize(("subject", "added"), [("Allow spaced keys", True), ("Treat spaced keys as fatal", False)])
def test_code_that_only_grows_is_an_addition_if_it_offers_something(repo, notes, released, subject, added):
    released({"shop/_keys.py": SPLIT, "docs/keys.md": "Keys\n", "tests/test_keys.py": ""})
    longer = SPLIT + "".join(f"_KNOWN['name {number}'] = {number}\n" for number in range(20))
    tests = source("test_key", 9)
    repo.commit(subject, {"shop/_keys.py": longer, "docs/keys.md": "Keys may be spaced\n", "tests/test_keys.py": tests})
    assert (notes().entries[0].section == "added") is added


def test_a_pipeline_that_is_hardened_is_no_security_fix(repo, notes):
    repo.commit("security: fetch artifacts by id", {".github/workflows/publish.yml": "on: push\n"})
    repo.commit("security: escape the title", {"lib/core.py": "_state = 1\n"})
    assert told(notes()) == [("security", "Escape the title")]


@pytest.mark.parametrize(
    ("subjects", "expected"),
    [
        (["Drop Python 3.8", "feat!: drop Python 3.8"], [("breaking", "Drop Python 3.8")]),
        (["Drop Python 3.8", "Remove support for EOL Python 3.8"], [("removed", "Drop Python 3.8")]),
        (
            ["Drop Python 3.8 support", "Drop support for Python 3.7 and 3.8, which are past their end of life"],
            [("removed", "Drop support for Python 3.7 and 3.8, which are past their end of life")],
        ),
        (["Drop Python 3.1", "Drop Python 3.10"], [("removed", "Drop Python 3.1"), ("removed", "Drop Python 3.10")]),
        (
            ["Drop Python 2", "Remove Python 2 support from the exporter"],
            [("removed", "Drop Python 2"), ("removed", "Remove Python 2 support from the exporter")],
        ),
        (["fix(cart): round down", "fix: round down"], [("fixed", "Round down")] * 2),
        (
            ["fix(cart): round the total down to cents", "fix: round the total down to cents"],
            [("fixed", "Round the total down to cents")],
        ),
    ],
)
def test_what_is_said_twice_is_listed_once(repo, notes, subjects, expected):
    for number, subject in enumerate(subjects):
        repo.commit(subject, {"lib/core.py": f"_state = {number + 1}\n"})
    assert told(notes()) == expected
