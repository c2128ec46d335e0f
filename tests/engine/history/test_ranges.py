import pytest

from repotell import Job, RequestError
from repotell.engine.history.ranges import resolve_period, resolve_range
from repotell.engine.history.releases import Releases
from support.repos import DAY


@pytest.fixture
def span(workspace):
    def resolve(written=None, path=None):
        found = resolve_range(workspace.repository.history, written, Job(), path)
        return found.from_, found.to, set(found.shas)

    return resolve


def release(repo, *tags):
    return [repo.commit(f"Work for {tag}", tag=tag) for tag in tags]


@pytest.mark.parametrize(
    "written", ["v2.10.0", "2.10.0", "2.10", " V2.10.0 ", "v2.9.0..v2.10.0", "2.9...2.10", "2.9 .. 2.10"]
)
def test_spellings_of_one_release(repo, span, written):
    _, mine, _ = release(repo, "v2.9.0", "v2.10.0", "v2.11.0")
    assert span(written) == ("v2.9.0", "v2.10.0", {mine})


def test_no_range_is_unreleased_work_or_else_the_latest_release(repo, span):
    first = repo.commit("Begin")
    assert span() == (None, "HEAD", {first})
    _, second = release(repo, "v1.0", "v1.1")
    assert span() == ("v1.0", "v1.1", {second})
    assert span("v1.1..") == ("v1.1", "HEAD", set())
    third = repo.commit("More", tag="nightly")
    assert span() == ("v1.1", "HEAD", {third})


def test_stable_releases_skip_candidates_and_candidates_do_not(repo, span):
    _, *mine = release(repo, "1.0", "2.0b1", "2.0rc1", "2.0")
    assert span("2.0") == ("1.0", "2.0", set(mine))
    assert span("2.0rc1") == ("2.0b1", "2.0rc1", {mine[1]})


def test_an_ancestor_is_earlier_whatever_its_date(repo, span):
    repo.clock += 900 * DAY
    release(repo, "v1.0.0")
    repo.clock -= 900 * DAY
    (mine,) = release(repo, "v1.1.0")
    assert span("v1.1.0") == ("v1.0.0", "v1.1.0", {mine})


def test_only_an_older_release_on_another_branch_is_a_base(repo, span):
    release(repo, "v1.0.0")
    repo.branch("old")
    release(repo, "v1.0.1")
    repo.switch("main")
    release(repo, "v1.1.0")
    repo.switch("old")
    release(repo, "v1.0.2")
    assert span("v1.1.0")[0] == "v1.0.1"
    with pytest.raises(RequestError, match=r"v1\.0\.1\.\.v1\.1\.0"):
        span("v1.1.0..v1.0.1")


def test_the_latest_release_is_the_nearest_not_the_highest_or_newest(repo, span):
    release(repo, "v9.0.0")
    repo.branch("fixes")
    repo.switch("main")
    repo.commit("One")
    release(repo, "v2.0.0")
    repo.switch("fixes")
    release(repo, "v1.5.0")
    repo.switch("main")
    repo.merge("fixes")
    assert span()[0] == "v2.0.0"


def test_a_moving_alias_is_the_release_on_its_commit(repo, span):
    *_, mine = release(repo, "v0.9.0", "v1.0.0", "v1.1.0")
    repo.git("tag", "--annotate", "--message=alias", "v1")
    assert span("v1") == ("v1.0.0", "v1", {mine})
    assert span()[1] == "v1.1.0"


def test_tags_without_versions(repo, span):
    _, mine = release(repo, "aardvark", "badger")
    assert span("badger") == ("aardvark", "badger", {mine})


def test_packages_of_a_monorepo(repo, span):
    release(repo, "cli@1.0.0", "web@1.0.0", "cli@1.1.0", "web@2.0.0")
    assert span("1.1.0")[:2] == ("cli@1.0.0", "cli@1.1.0")
    assert span(path="packages/cli")[:2] == ("cli@1.1.0", "HEAD")
    with pytest.raises(RequestError, match=r"Several packages.*web@1\.0\.0, cli@1\.0\.0"):
        span("1.0.0")


def test_tags_of_tags_and_of_blobs(repo, span):
    _, mine = release(repo, "v1.0", "inner")
    repo.git("tag", "-a", "-m", "once", "middle")
    repo.git("tag", "-a", "-m", "twice", "v1.1", "middle")
    repo.git("tag", "v1.0.5", repo.git("hash-object", "-w", "--stdin", stdin=b"a key"))
    assert span("v1.1") == ("v1.0", "v1.1", {mine})


@pytest.mark.parametrize("written", ["v1.2.7", "--all", "v1.0.0..nowhere", "x" * 5000, "a\0b", "^v1.0.0"])
def test_unknown_names_get_candidates(repo, span, written):
    release(repo, "v1.0.0", "v1.2.0", "v1.2.1", "v3.0.0")
    with pytest.raises(RequestError, match="Did you mean") as refusal:
        span(written)
    assert written != "v1.2.7" or refusal.value.candidates[0] == "v1.2.1"


def test_a_period_takes_what_landed_in_it(repo, workspace):
    repo.commit("Begin")
    repo.branch("slow")
    early = repo.commit("Written early")
    repo.switch("main")
    repo.commit("Before")
    merge = repo.merge("slow")
    assert set(resolve_period(workspace.repository.history, repo.clock, None, Job()).shas) == {early, merge}


def test_the_first_release_with_a_commit_is_a_stable_one(repo, workspace):
    first, *_ = release(repo, "v1.0-rc1", "v1.0", "v1.1")
    assert Releases(workspace.repository.history).first_containing(first).name == "v1.0"
