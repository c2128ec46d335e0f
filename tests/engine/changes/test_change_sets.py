import hashlib
import os

from hypothesis import given
from hypothesis import strategies as st

from repotell import Job
from repotell.engine.changes.branch import current_branch
from repotell.engine.changes.hunks import find_hunks
from repotell.engine.changes.reading import commit_change, staged_change, working_change
from repotell.engine.changes.symbols import symbol_changes
from support.repos import source


def listed(change):
    return [(file.status, file.old_path, file.path) for file in change.files]


def touch_all(repo):
    for file in repo.path.glob("*.*"):
        os.utime(file, (2e9, 2e9))


@given(st.lists(st.sampled_from("abc ")), st.lists(st.sampled_from("abc ")))
def test_hunks_turn_the_old_text_into_the_new(old, new):
    lines = list(old)
    for hunk in find_hunks(*("".join(f"{line}\n" for line in side) for side in (old, new))):
        assert hunk.removed == tuple(old[number - 1] for number in hunk.old_lines)
        lines[hunk.new_start - 1 : hunk.new_start - 1 + len(hunk.removed)] = hunk.added
    assert lines == new


def test_commits_and_uncommitted_work_make_one_change(repo, opened):
    repo.commit("Start", {name: source(name[0], 9) for name in ("a.py", "b.py", "c.py", "d.py")})
    repo.branch("topic")
    repo.commit("Move", {"a.py": None, "e.py": source("a", 9), "b.py": "b = 1\n", "f.py": "f = 1\n"})
    repo.write({"b.py": source("b", 9), "c.py": None, "g.py": source("c", 10), "f.py": None, "d.py": source("d", 8)})
    repo.write({"logo.dat": b"\0\1"})
    before = repo.contents()
    change = working_change(opened(repo), Job(), current_branch(opened(repo), Job()))
    assert listed(change) == [
        ("modified", "d.py", "d.py"),
        ("renamed", "a.py", "e.py"),
        ("renamed", "c.py", "g.py"),
        ("added", None, "logo.dat"),
    ]
    assert [list(hunk.new_lines) for hunk in change.hunks(change.files[2])] == [[10]]
    assert change.new_text(change.files[3]) is None
    assert change.after.snapshot.read("g.py") == source("c", 10) and repo.contents() == before


def test_a_file_that_a_commit_edited_can_be_moved_on_disk(repo, opened):
    repo.commit("Start", {"a.py": source("a", 9)})
    repo.branch("topic")
    repo.commit("Rewrite", {"a.py": source("b", 9)})
    repo.git("mv", "a.py", "b.py")
    change = working_change(opened(repo), Job(), current_branch(opened(repo), Job()))
    assert listed(change) == [("renamed", "a.py", "b.py")]


def test_converted_files_do_not_look_changed_and_no_filter_runs(repo, opened, tmp_path):
    video = b"\0frames" * 9
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(video).hexdigest()}\nsize 63\n"
    attributes = "*.txt text eol=crlf\n*.mov filter=lfs\n"
    repo.commit("Start", {".gitattributes": attributes, "a.txt": "a\r\nb\r\n", "a.mov": pointer, "b.mov": pointer})
    for key in ("clean", "process"):
        repo.git("config", f"filter.lfs.{key}", f"touch {tmp_path / 'ran'}")
    repo.git("config", "filter.lfs.required", "true")
    repo.write({"a.mov": video, "b.mov": video[::-1]})
    touch_all(repo)
    before = repo.contents()
    assert listed(working_change(opened(repo), Job())) == [("modified", "b.mov", "b.mov")]
    assert not (tmp_path / "ran").exists() and repo.contents() == before


def test_only_what_is_staged_even_before_the_first_commit(repo, opened):
    repo.write({"a.py": "a = 1\n", "b.py": "b = 1\n", "c.py": "c = 1\n"})
    repo.git("add", "a.py")
    repo.git("add", "--intent-to-add", "b.py")
    repo.write({"a.py": "a = 2\n"})
    change = staged_change(opened(repo), Job())
    assert listed(change) == [("added", None, "a.py")] and change.new_text(change.files[0]) == "a = 1\n"
    assert len(working_change(opened(repo), Job()).files) == 3


def test_a_hook_sees_the_index_that_git_names_to_it(repo, opened, monkeypatch):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.write({"a.py": "a = 2\n"})
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git" / "next-index"))
    repo.git("add", "a.py")
    assert listed(staged_change(opened(repo), Job())) == [("modified", "a.py", "a.py")]


def test_symbols(repo, opened):
    cart = "class Cart:\n    def total(self):\n        return {}\n\n    def size(self):\n        return 0\n"
    tax = "def {}(amount):\n    return amount * 0.2\n"
    moved = "def ship(order):\n    return order.send()\n"
    repo.commit("Start", {"a.py": cart.format(1) + tax.format("tax") + moved + "OLD = 1\n", "b.py": "B = 2\n"})
    sha = repo.commit("Change", {"a.py": cart.format(2) + tax.format("vat") + "NEW = 'x'\n", "b.py": "B = 2\n" + moved})
    repository = opened(repo)
    change = commit_change(repository, Job(), repository.history.commits([sha], Job())[0])
    assert {(symbol.change, symbol.definition.qualified) for symbol in symbol_changes(change)} == {
        ("changed", "Cart.total"),
        ("renamed", "vat"),
        ("moved", "ship"),
        ("removed", "OLD"),
        ("added", "NEW"),
    }
