"""Whatever happens to a repository, an index that followed it says what a fresh one says."""

import random

import pytest

from support.repos import ADA, BRUNO, CHEN, source
from support.shop import fresh_results, results


class Happenings:
    def __init__(self, repo, chance):
        self.repo, self.chance = repo, chance

    def word(self):
        return f"voucher{self.repo.clock}"

    def file(self):
        return self.chance.choice(sorted(self.repo.path.glob("shop/[a-z]*.py"))).relative_to(self.repo.path).as_posix()

    def save(self, message, files):
        self.repo.commit(message, files, self.chance.choice([ADA, BRUNO, CHEN]))

    def add(self):
        self.save(f"Add {self.word()} rounding", {f"shop/{self.word()}.py": source(self.word(), 4)})

    def edit(self):
        name = self.file()
        self.repo.write({name: (self.repo.path / name).read_text() + f"def {self.word()}_rebate():\n    pass\n"})

    def change(self):
        self.edit()
        self.save("Fix the rebate", {})

    def rename(self):
        self.repo.git("mv", self.file(), f"shop/moved_{self.word()}.py")
        self.save("Move a module", {})

    def branch(self, *finish):
        self.save("Keep the edits", {})
        self.repo.branch(name := self.word())
        self.add()
        self.repo.switch("main")
        self.add()
        if finish:
            self.repo.git(*finish, name)

    def merge(self):
        self.branch("merge", "--no-ff", "--message=Merge pull request #1 from a/b\n\nAdd more")

    def rebase(self):
        self.branch("rebase")

    def amend(self):
        self.add()
        self.repo.git("tag", "--force", "v1.2.0")
        yield
        self.repo.git("commit", "--amend", "--reset-author", "--message=Fix the rounding again", author=CHEN)

    def reset(self):
        self.change()
        yield
        self.repo.git("reset", "--hard", "HEAD^")
        self.repo.git("reflog", "expire", "--expire=now", "--all")
        self.repo.git("gc", "--prune=now")

    def revert(self):
        self.add()
        self.repo.git("revert", "--no-edit", "HEAD")

    def tag(self):
        self.repo.git("tag", "--force", f"v1.{self.chance.randrange(1, 4)}.0")

    def mailmap(self):
        self.repo.write({".mailmap": f"{self.chance.choice([ADA, BRUNO])} <chen@example.com>\n"})

    def ignore_revs(self):
        self.save("Ignore a commit", {".git-blame-ignore-revs": self.repo.head + "\n"})


KINDS = (
    "add",
    "edit",
    "change",
    "rename",
    "branch",
    "merge",
    "rebase",
    "amend",
    "reset",
    "revert",
    "tag",
    "mailmap",
    "ignore_revs",
)


@pytest.mark.parametrize("seed", range(4))
def test_an_index_that_followed_equals_a_fresh_one(shop, workspace, monkeypatch, tmp_path, seed):
    chance = random.Random(seed)
    happenings = Happenings(shop, chance)
    results(workspace)
    for step, kind in enumerate(chance.sample(KINDS, len(KINDS))):
        # Those that rewrite history pause first, so that the index sees what will be gone.
        for _ in getattr(happenings, kind)() or ():
            results(workspace)
        assert results(workspace) == fresh_results(shop.path, monkeypatch, tmp_path / f"fresh{step}"), kind
