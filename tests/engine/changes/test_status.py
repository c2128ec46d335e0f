import os

from repotell import Workspace
from support.repos import BOT, BRUNO, source


def files(workspace):
    return {file.path: (file.state, file.staged) for file in workspace.status().files}


def offered(workspace):
    return {offer.kind: offer for offer in workspace.offers()}


def test_the_distance_is_gits(repo, workspace):
    repo.commit("feat: begin")
    assert (workspace.status().place, workspace.status().distance) == ("main", "")
    repo.branch("gifts")
    assert workspace.status().distance == "Level with main"
    repo.commit("feat: wrap")
    repo.commit("feat: tie")
    repo.switch("main")
    repo.commit("fix: round")
    repo.switch("gifts")
    assert workspace.status().distance == "2 ahead of main, 1 behind"
    assert list(offered(workspace)) == ["review", "pull_request"]
    repo.git("switch", "--detach", "main~")
    assert (workspace.status().place, workspace.status().behind) == (f"Detached at {repo.head[:7]}", 1)


def test_each_changed_file_counts_once_and_a_touched_one_not_at_all(repo, workspace):
    repo.commit("feat: begin", {f"{name}.py": source(name, 9) for name in "abcdef"} | {".gitignore": "*.log\n"})
    repo.git("mv", "a.py", "moved.py")
    repo.write({"b.py": "staged\n", "f.py": "staged\n"})
    repo.git("add", "b.py", "f.py")
    repo.write({"b.py": "more\n", "c.py": "edited\n", "d.py": None, "f.py": source("f", 9), "new.py": "", "x.log": ""})
    os.utime(repo.path / "e.py", (1, 1))
    before = repo.contents()
    assert files(workspace) == {
        "moved.py": ("renamed", True),
        "b.py": ("modified", True),
        "f.py": ("modified", True),
        "c.py": ("modified", False),
        "d.py": ("deleted", False),
        "new.py": ("untracked", False),
    }
    assert workspace.status().changes == "6 uncommitted files, 3 staged"
    assert offered(workspace)["commit_message"].detail == "3 files"
    assert repo.contents() == before
    repo.write({"c.py": source("c", 9)})
    assert "c.py" not in files(workspace)


def test_no_filter_runs(repo, workspace, tmp_path):
    repo.commit("feat: begin", {"a.txt": "a\n", ".gitattributes": "*.txt filter=mark\n"})
    repo.git("config", "filter.mark.clean", f"touch '{(tmp_path / 'ran').as_posix()}'; cat")
    repo.write({"a.txt": "b\n"})
    assert list(files(workspace)) == ["a.txt"]
    assert not (tmp_path / "ran").exists()


def test_a_conflict_is_named_and_no_message_is_offered(repo, workspace):
    repo.commit("feat: begin", {"a.py": "a\n"})
    repo.branch("other")
    repo.commit("feat: other", {"a.py": "b\n", "b.py": "b\n"})
    repo.switch("main")
    repo.commit("feat: own", {"a.py": "c\n"})
    repo.git("-c", "alias.try=!git merge other || true", "try")
    assert (workspace.status().operation, workspace.status().conflicts) == ("merge", 1)
    assert "commit_message" not in offered(workspace)


def test_repositories_with_no_commit_or_no_working_tree(repo, workspace):
    repo.write({"a.py": "a\n"})
    repo.git("add", "a.py")
    assert files(workspace) == {"a.py": ("added", True)} and "commit_message" in offered(workspace)
    repo.commit("feat: begin")
    for name, option in (("bare", "--bare"), ("empty", "--no-checkout")):
        with Workspace(repo.clone(name, option).path, None) as other:
            assert not other.status().files and not other.offers()


def test_what_is_unreleased(repo, workspace):
    repo.commit("feat: begin", tag="v1.0.0")
    assert not workspace.offers()
    repo.commit("feat: add gifts")
    offer = offered(workspace)["release_notes"]
    assert offer.detail == "1 commit since v1.0.0"
    assert "dd gifts" in workspace.write(offer.kind, **offer.parameters).markdown
    repo.commit("fix: round", tag="v1.1.0")
    repo.git("switch", "--detach", "HEAD~")
    assert "release_notes" not in offered(workspace)


def test_what_is_new_is_what_others_landed_however_old_its_dates(repo):
    repo.commit("feat: add the cart", author=BRUNO)
    mine = repo.clone("mine")
    mine.git("config", "user.email", "ada@example.com")
    with Workspace(mine.path, None) as workspace:
        assert not workspace.offers()
    repo.commit("feat: add gift wrap", author=BRUNO)
    repo.commit("feat: add my own")
    repo.commit("chore(deps): bump", author=BOT)
    mine.git("fetch")
    with Workspace(mine.path, None) as workspace:
        (news,) = workspace.offers()
        assert news.detail == "1 commit since you last looked, earlier today"
        digest = workspace.write(news.kind, **news.parameters).markdown
        assert "gift wrap" in digest and "the cart" not in digest and "my own" not in digest
        workspace.mark_seen()
        mine.git("merge", "--ff-only")
        assert not workspace.offers()


def test_the_command(repo, cli):
    repo.commit("feat: begin", tag="v1.0.0")
    repo.branch("gifts")
    repo.commit("feat: wrap")
    lines = cli.run("status").stdout.splitlines()
    assert lines[0] == "gifts · 1 ahead of main · No uncommitted changes"
    assert lines[-1].endswith("(1 commit since v1.0.0): repotell notes unreleased")
    assert [offer["kind"] for offer in cli.json("status")["offers"]] == ["review", "pull_request", "release_notes"]


def test_the_offer_of_notes_counts_commits_as_the_notes_do(repo, workspace):
    repo.commit("feat: begin", tag="v1.0.0")
    repo.branch("gifts")
    repo.commit("feat: wrap")
    repo.switch("main")
    repo.merge("gifts")
    assert offered(workspace)["release_notes"].detail == "2 commits since v1.0.0"
    assert "2 commits" in workspace.notes().markdown
