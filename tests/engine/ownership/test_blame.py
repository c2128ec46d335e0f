from repotell import Workspace
from repotell.engine.ownership.blame import BlameSpan, blame_lines
from repotell.job import Job
from support.repos import BRUNO, source


def two_commits(repo):
    first = repo.commit("Add", {"a.py": source("a", 4)})
    return first, repo.commit("Extend", {"a.py": source("a", 4) + source("b", 2)}, BRUNO)


def test_ranges_are_clipped_to_the_file(repo, workspace):
    first, second = two_commits(repo)
    assert blame_lines(workspace.repository, "a.py", Job(), 3, 99) == [BlameSpan(3, 4, first), BlameSpan(5, 6, second)]
    assert blame_lines(workspace.repository, "a.py", Job(), 50, 99) == []
    assert blame_lines(workspace.repository, "absent.py", Job()) == []


def test_edits_shift_lines_and_are_no_ones(repo, workspace):
    first, second = two_commits(repo)
    edited = "new = 1\n" + source("a", 2).replace(" = ", "=") + source("b", 2)
    assert blame_lines(workspace.repository, "a.py", Job(), text=edited) == [
        BlameSpan(1, 1, None, uncommitted=True),
        BlameSpan(2, 3, first),
        BlameSpan(4, 5, second),
    ]
    assert blame_lines(workspace.repository, "new.py", Job(), text="x\n") == [BlameSpan(1, 1, None, uncommitted=True)]


def test_a_shallow_clones_past_is_unknown(repo):
    _, second = two_commits(repo)
    with Workspace(repo.clone("shallow", "--depth=2").path, model=None) as workspace:
        assert blame_lines(workspace.repository, "a.py", Job()) == [BlameSpan(1, 4, None), BlameSpan(5, 6, second)]


def test_an_untidy_ignore_revs_file_still_counts(repo, workspace):
    first = repo.commit("Add", {"a.py": source("a", 4)})
    style = repo.commit("Format", {"a.py": source("a", 4).replace(")", ",)")}, BRUNO)
    repo.write({".git-blame-ignore-revs": f"\ufeff{style[:6].upper()} # style\r\nnonsense\r\n{'f' * 40}\r\n"})
    assert blame_lines(workspace.repository, "a.py", Job()) == [BlameSpan(1, 4, first)]
