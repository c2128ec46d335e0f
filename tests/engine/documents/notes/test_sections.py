import pytest

from support.repos import BOT

CASES = [
    ("Feat(api): page the results", None, "added"),
    ("[BUGFIX] keep the cursor", None, "fixed"),
    ("✨ dark theme", None, "added"),
    (":bug: keep the selection", None, "fixed"),
    ("ENH: read parquet", None, "added"),
    ("perf: cache the lookups", None, "performance"),
    ("feat(cli)!: require a subcommand", None, "breaking"),
    ("Change the defaults\n\nBREAKING CHANGE: the port is now 8080", None, "breaking"),
    ("Prevent path traversal in uploads", None, "security"),
    ("Apply a security fix to uploads", None, "security"),
    ("Add a form to report security issues", None, "added"),
    ("Add a mention of security fixes to the banner", None, "added"),
    ("cookie: check the domain\n\nCVE-2031-00412", None, "security"),
    ("Introduce named profiles", None, "added"),
    ("Repair the login form", None, "fixed"),
    ("reader: avoid a crash on empty files", None, "fixed"),
    ("Mark the XML writer as deprecated", None, "deprecated"),
    ("Remove the XML writer", None, "removed"),
    ("Remove unused imports", None, "internal"),
    ("Speed up the first search", None, "performance"),
    ("Rename the cache folder", None, "changed"),
    ("Use UTC for timestamps", None, "changed"),
    ("Clean up temp files on exit", None, "changed"),
    ("Añadir exportación", None, "changed"),
    ("Abrechnung wird jetzt monatlich verschickt", None, "changed"),
    ("请求超时后重新连接 服务器 三次", None, "changed"),
    ("Support key rotation", None, "added"),
    ("feat: publish", None, "added"),
    ("fix(sec): check the issuer", None, "security"),
    ("Tighten parsing\n\nThe hole was reported as CVE-2031-00413.", None, "security"),
    ("Tighten names\n\nBreaking change: they must be ASCII", None, "breaking"),
    ("fix: keep the order\n\nBREAKING CHANGES: none", None, "fixed"),
    ("chore: drop Python 3.9", {"pyproject.toml": "[project]\n"}, "removed"),
    ("chore(deps): update rich to 14", {"requirements.txt": "rich==14\n"}, "dependencies"),
    ("fix(ci): use the cache", {".github/workflows/a.yml": "on: push\n"}, "internal"),
    ("Bump minimal Python version required to build docs", {"tox.ini": "[tox]\n"}, "internal"),
    ("Fix the flaky retry case", {"tests/test_retry.py": "x = 1\n"}, "internal"),
    ("fix: ignore the coverage report", {".gitignore": "coverage\n"}, "internal"),
    ("Pin the tools to prevent unexpected breaking changes", {"tox.ini": "[tox]\nx = 1\n"}, "internal"),
    ("feat: drop 3.9, require 3.10+", None, "removed"),
    ("Fix warnings", None, "internal"),
    ("Basic scheduler test", None, "internal"),
    ("Add a page on CVE-2031-00412", {"docs/security.md": "Text\n"}, "docs"),
]


def test_sections(repo, notes):
    expected = {repo.commit(message, files): (message, section) for message, files, section in CASES}
    found = {entry.commits[0]: entry.section for entry in notes().entries}
    assert [(message, found[sha]) for sha, (message, _) in expected.items()] == list(expected.values())


def test_a_component_is_kept_whoever_chooses_the_section(repo, notes):
    repo.commit("duphandle: also init netrc")
    assert "**duphandle:** Also init netrc" in notes().markdown


def test_a_pull_request_with_no_title_lists_its_other_commits(repo, notes):
    repo.branch("work")
    repo.commit("Add refunds")
    repo.commit("wip")
    repo.commit("Fix rounding of totals")
    repo.switch("main")
    repo.merge("work", "Merge pull request #3 from ada/work")
    (entry,) = notes().entries
    assert (entry.text, entry.details) == ("Add refunds", ("Fix rounding of totals",))


@pytest.mark.parametrize(
    ("path", "fragment"),
    [
        ("releasenotes/notes/sums-1f.yaml", "---\nfixes:\n  - |\n    Sums are\n    right.\n"),
        (".changes/unreleased/sums.yaml", "kind: Fixed\nbody: Sums are right\ntime: 2024-01-01\n"),
    ],
)
def test_a_fragment_in_yaml_gives_its_words(repo, notes, path, fragment):
    repo.commit("Rework totals", {path: fragment, "lib/core.py": "_state = 1\n"})
    assert [(entry.section, entry.text) for entry in notes().entries] == [("fixed", "Sums are right")]


@pytest.mark.parametrize(
    ("message", "base_tag", "bump"),
    [
        ("fix: keep order", "v1.1.0", "patch"),
        ("feat: sorting", "v1.1.0", "minor"),
        ("feat!: sorting", "v1.1.0", "major"),
        ("Remove the --legacy option", "v1.1.0", "major"),
        ("feat!: sorting", "v0.4.0", "minor"),
    ],
)
def test_bump(repo, notes, message, base_tag, bump):
    repo.commit("Earlier", tag=base_tag)
    repo.commit(message)
    assert notes().bump == bump


def test_a_bots_updates_become_one_net_line(repo, notes):
    repo.commit("Pin", {"requirements.txt": "rich==1.0\n"}, tag="v1.1.0")
    for version in ("1.1", "1.2"):
        repo.commit(f"Update dependency rich to v{version}", {"requirements.txt": f"rich=={version}\n"}, BOT)
    written = notes()
    assert {entry.section for entry in written.entries} == {"dependencies"} and not written.contributors
    assert written.markdown.count("`rich`") == 1 and "1.2" in written.markdown
