"""Work that an earlier release shipped is not announced again, and new work is not lost."""

import pytest

from repotell import Job
from repotell.engine.history.ancestry import Ancestry, released_ranges
from repotell.engine.history.ranges import resolve_range
from support.repos import source


@pytest.fixture
def job():
    return Job()


@pytest.fixture
def span(workspace, job):
    return lambda written=None, path=None: resolve_range(workspace.repository.history, written, job, path)


@pytest.fixture
def changelog(workspace):
    def spans():
        history = workspace.repository.history
        return [(span.from_, span.to) for span in released_ranges(history, Ancestry(history, Job()))]

    return spans


def release(repo, *tags):
    return [repo.commit(f"Work for {tag}", tag=tag) for tag in tags]


def crate(folder, name):
    return {f"{folder}/Cargo.toml": f'[package]\nname = "{name}"\n', f"{folder}/src/lib.rs": source(name[-2:], 9)}


@pytest.mark.parametrize(
    "builds",
    [
        ("dev-101", "dev-102"),
        ("deploy/2024.03.01", "deploy/2024.03.02"),
        ("staging-v1.0.7", "staging-v1.1.3"),
        ("eu-west-17", "eu-west-18"),
        ("2024-03-01", "2024-03-02"),
        ("4711", "4712"),
        ("v1.1.0-build.7", "v1.2.0-nightly.20240301"),
    ],
)
def test_builds_beside_releases_do_not_count(repo, span, changelog, builds):
    *_, fresh = release(repo, "v1.0.0", builds[0], "v1.1.0", builds[1])
    assert (span().from_, span().to, span().shas) == ("v1.1.0", "HEAD", (fresh,))
    assert changelog() == [("v1.1.0", "HEAD"), ("v1.0.0", "v1.1.0"), (None, "v1.0.0")]


def test_a_build_asked_for_by_name_follows_the_build_before(repo, span, job):
    release(repo, "v1.0.0", "eu-17", "v1.1.0", "eu-18")
    assert span("eu-18").from_ == "eu-17"
    span()
    assert "eu-18 is taken for a build" in job.warnings[-1]


def test_with_only_deployments_production_counts(repo, span):
    release(repo, "prod-1", "stage-7", "prod-2", "stage-8")
    assert span().from_ == "prod-2"


def test_the_team_says_which_tags_count(repo, span, job):
    repo.commit("Begin", {".repotell/config.toml": '[releases]\ntags = ["dev-*"]\n'})
    release(repo, "dev-1", "v2.0.0", "dev-2", "v3.0.0")
    assert (span().from_, span("dev-2").from_, job.warnings) == ("dev-2", "dev-1", [])


@pytest.mark.parametrize(
    ("tags", "doubted"),
    [
        (("v1.0.0", "v1.1.0", "till-v1.2.0"), True),
        (("till-1.0", "till-1.1", "v1.2"), True),
        (("v1.0", "release-1.1", "v1.2"), False),
        (("2023.1", "2023.2", "v1.0.0"), True),
        (("2024-02-28", "2024-03-01", "2024-03-01.1"), False),
        (("2024.02.28", "2024.03.01", "2024.03.01-2"), False),
        (("rel-20240228", "rel-20240301-0900", "rel-20240301-1730"), False),
        (("01-01-2024", "28-02-2024", "02-03-2024"), True),
    ],
)
def test_each_release_follows_the_last_however_it_is_named(repo, span, changelog, job, tags, doubted):
    *_, mine = release(repo, *tags)
    assert (span(tags[2]).from_, span().shas) == (tags[1], (mine,))
    assert bool(job.warnings) is doubted
    assert changelog() == [(tags[1], tags[2]), (tags[0], tags[1]), (None, tags[0])]


def test_git_flow(repo, span, changelog):
    release(repo, "v1.0.0")
    repo.branch("develop")
    for tag in ("v1.1.0", "v1.2.0"):
        shipped = repo.commit(f"Work for {tag}")
        repo.switch("main")
        merge = repo.merge("develop")
        repo.git("tag", tag)
        repo.switch("develop")
    assert (span().from_, span().to, set(span().shas)) == ("v1.1.0", "v1.2.0", {shipped, merge})
    fresh = repo.commit("More")
    assert (span().from_, span().shas) == ("v1.2.0", (fresh,))
    assert changelog() == [("v1.2.0", "HEAD"), ("v1.1.0", "v1.2.0"), ("v1.0.0", "v1.1.0"), (None, "v1.0.0")]


def test_git_flow_with_a_release_branch_merged_both_ways(repo, span, job):
    release(repo, "v1.0.0")
    repo.branch("release/1.1")
    repo.commit("Shipped")
    repo.switch("main")
    repo.merge("release/1.1")
    repo.git("tag", "v1.1.0")
    repo.branch("develop", "v1.0.0")
    merge, fresh = repo.merge("release/1.1"), repo.commit("More")
    assert (span().from_, span().shas, job.warnings) == ("v1.1.0", (fresh, merge), [])


def test_a_release_branch_that_is_never_merged_back(repo, span):
    release(repo, "v1.0.0")
    repo.commit("Shipped")
    repo.branch("release/1.1")
    release(repo, "v1.1.0", "v1.1.1")
    repo.switch("main")
    fresh = repo.commit("More")
    assert (span().from_, span().shas) == ("v1.1.1", (fresh,))


def test_the_changelog_has_every_release_of_earlier_release_branches(repo, changelog):
    for minor, merged_back in (("1.0", False), ("1.1", True), ("1.2", False), ("1.3", True)):
        repo.commit(f"Work for {minor}")
        repo.branch(minor)
        release(repo, f"v{minor}.0")
        repo.switch("main")
        if merged_back:
            repo.merge(minor)
    repo.switch("1.0")
    release(repo, "v1.0.1")
    repo.git("checkout", "--orphan", "other")
    release(repo, "v0.9.0")
    repo.switch("main")
    assert [to for _, to in changelog()] == ["HEAD", "v1.3.0", "v1.2.0", "v1.1.0", "v1.0.1", "v1.0.0"]
    assert changelog()[1:3] == [("v1.2.0", "v1.3.0"), ("v1.1.0", "v1.2.0")]


def test_a_release_that_squashed_the_branch(repo, span, job):
    release(repo, "v1.0.0")
    repo.branch("develop")
    repo.commit("Shipped")
    repo.switch("main")
    repo.git("merge", "--squash", "develop")
    repo.commit("Release", {}, tag="v1.1.0")
    repo.switch("develop")
    fresh = repo.commit("More")
    assert (span().from_, span().shas) == ("v1.1.0", (fresh,))
    assert "same files" in job.warnings[0]


def test_a_maintenance_branch_keeps_its_own_base(repo, span):
    release(repo, "v1.0.0")
    repo.branch("1.0.x")
    first = repo.commit("Mend one")
    repo.switch("main")
    repo.merge("1.0.x")
    release(repo, "v2.0.0")
    repo.switch("1.0.x")
    second = repo.commit("Mend two")
    assert (span().from_, span().shas) == ("v1.0.0", (second, first))


def test_work_that_a_later_tag_shipped_is_not_unreleased(repo, workspace):
    release(repo, "v1.0.0")
    middle = repo.commit("Add paging")
    release(repo, "v1.1.0", "v1.2.0")
    repo.git("switch", "--detach", middle)
    notes = workspace.notes()
    assert "Unreleased" not in notes.markdown and "v1.1.0 shipped it" in notes.warnings[0]
    assert (notes.to, workspace.changelog().releases[0].title) == ("HEAD", f"Release notes: Changes up to {middle[:7]}")
    assert "Unreleased" not in workspace.notes("v1.0.0..").markdown
    repo.switch("main")
    repo.commit("Add sorting")
    assert workspace.notes("v1.0.0..").markdown.startswith("# Changes since v1.0.0")
    assert workspace.notes("v1.2.0..").markdown.startswith("# Unreleased")


@pytest.mark.parametrize("theirs", ["v3.0.0", "v1.0.5"])
def test_a_subtrees_tags_are_not_ours(repo, span, changelog, theirs):
    release(repo, "v1.0.0")
    repo.git("switch", "--orphan", "library")
    for _ in range(3):
        repo.commit("Their work")
    repo.git("tag", theirs)
    repo.switch("main")
    repo.git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "library")
    repo.git("read-tree", "--prefix=scanner/", "-u", "library")
    repo.commit("Merge the scanner", {})
    assert span().from_ == "v1.0.0"
    release(repo, "v1.1.0")
    assert span().from_ == "v1.0.0"
    assert changelog() == [("v1.0.0", "v1.1.0"), (None, "v1.0.0")]


def test_a_history_pulled_into_a_new_repository_keeps_its_tags(repo, span):
    release(repo, "v1.0.0")
    repo.git("switch", "--orphan", "hosted")
    repo.commit("Initial commit", {"LICENSE": "MIT\n"})
    repo.git("merge", "--allow-unrelated-histories", "--no-edit", "main")
    assert span().from_ == "v1.0.0"


@pytest.mark.parametrize(
    ("files", "tag", "folder"),
    [
        (crate("util", "till-util"), "till-util-0.1.0", "util"),
        ({"packages/kit/package.json": '{"name": "@shop/ui"}'}, "@shop/ui@0.1.0", "packages/kit"),
        ({"packages/kit/package.json": '{"name": "@shop/ui"}'}, "ui-v0.1.0", "packages/kit"),
        ({"plan/package.json": '{"name": "get-release-plan"}'}, "get-release-plan@0.1.0", "plan"),
        ({"api/pom.xml": ""}, "release/api-1.0", "api"),
        ({"tools/lint/go.mod": "module shop/tools/lint\n"}, "tools/lint/v0.1.0", "tools/lint"),
        ({".repotell/config.toml": '[packages.a]\npath = "x/"\ntags = ["y*"]\n', "x/a.py": ""}, "y-1.0", "x"),
        ({"pyproject.toml": '[project]\nname = "till"\n', "till/setup.py": ""}, "till-1.0", None),
        ({"till/__init__.py": ""}, "till-1.0", None),
    ],
)
def test_a_packages_tag_implies_its_folder(repo, span, files, tag, folder):
    repo.commit("Begin", files, tag=tag)
    assert span(tag).folder == span(f"{tag}..").folder == folder


def test_a_new_package_has_no_earlier_release_and_hides_none_of_the_projects_work(repo, span):
    release(repo, "v1.0.0")
    mine = repo.commit("Add paging")
    theirs = repo.commit("Begin the kit", crate("kit", "till-kit"), tag="till-kit-0.1.0")
    later = repo.commit("More")
    assert span("till-kit-0.1.0").from_ is None
    assert (span().from_, span().folder, set(span().shas)) == ("v1.0.0", None, {mine, theirs, later})
    assert span(path="kit/src").from_ == "till-kit-0.1.0"


def test_the_root_as_a_path_undoes_the_folder_that_a_tag_implies(repo, workspace):
    repo.commit("Begin", crate("util", "till-util") | crate("core", "till-core"), tag="till-util-0.1.0")
    repo.commit("feat: timers", {"core/src/timer.rs": "pub fn timer() {}\n"})
    repo.commit("feat: codecs", {"util/src/codec.rs": "pub fn codec() {}\n"}, tag="till-util-0.2.0")
    for path, told in ((None, ["Codecs"]), ("", ["Codecs"]), (".", ["Timers", "Codecs"])):
        for notes in (workspace.notes("till-util-0.2.0", path=path), workspace.changelog(path=path).releases[0]):
            assert [entry.text for entry in notes.entries] == told


def test_a_package_whose_folder_moved(repo, workspace):
    repo.commit("Begin", crate("util", "till-util") | crate("core", "till-core"), tag="till-util-0.1.0")
    before = repo.commit("feat: codecs", {"util/src/codec.rs": "pub fn codec() {}\n"})
    other = repo.commit("feat: timers", {"core/src/timer.rs": "pub fn timer() {}\n"})
    (repo.path / "crates").mkdir()
    repo.git("mv", "util", "crates/util")
    move = repo.commit("chore: gather the crates", {}, tag="till-util-0.2.0")
    for notes in (workspace.notes("till-util-0.2.0"), workspace.changelog().releases[0]):
        assert {sha for entry in notes.entries for sha in entry.commits} == {before, move}
        assert [(omission.commit, omission.reason) for omission in notes.omitted] == [(other, "outside-path")]


def test_the_whole_changelog_knows_a_backport_when_asked_again_and_after_new_work(repo, workspace):
    release(repo, "v1.0.0")
    fix = repo.commit("Fix the totals")
    repo.branch("release/1.0", "v1.0.0")
    repo.git("cherry-pick", fix)
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    repo.merge("release/1.0")
    release(repo, "v1.1.0")
    for expected in (3, 4):
        releases = workspace.changelog().releases
        assert len(releases) == expected
        assert {omission.commit: omission.reason for omission in releases[-3].omitted}[fix] == "already-released"
        repo.commit("More")


def test_a_post_release_does_not_repeat_its_release_in_the_whole_changelog(repo, workspace):
    log = "## 1.0.0\n\n- Add refunds to the till\n\n## 1.0.0rc1\n\n- Add coupons to the cart\n"
    repo.commit("Begin", {"CHANGELOG.md": log, "till.py": source("a", 9)}, tag="v1.0.0")
    log = f"## 1.0.0.post1\n\n- Ship the missing licence\n\n{log}"
    repo.commit("Repack", {"CHANGELOG.md": log, "till.py": source("b", 9)}, tag="v1.0.0.post1")
    pages = [release.markdown for release in workspace.changelog().releases]
    said = [[word for word in ("licence", "refunds", "coupons") if word in page] for page in pages]
    assert said == [["licence"], ["refunds", "coupons"]]
