"""Small real repositories with fixed dates."""

import os
import subprocess
from pathlib import Path

ADA = "Ada Quill <ada@example.com>"
BRUNO = "Bruno Vale <bruno@example.com>"
CHEN = "Chen Yu <chen@example.com>"
BOT = "renovate[bot] <29139614+renovate[bot]@users.noreply.github.com>"
DAY = 86_400
START = 1_704_110_400  # noon on 2024-01-01


def source(word, count):
    """Python with `count` lines that differ from each other and from any other word's."""
    return "".join(f"{word}_{number} = make_{word}({number})\n" for number in range(count))


class GitRepo:
    """Each commit is a day after the one before; set `clock` to change that."""

    def __init__(self, path, *init_options):
        self.path = Path(path)
        self.clock = START
        if not self.path.exists():
            self.path.mkdir(parents=True)
            self.git("init", "--initial-branch=main", *init_options)

    def git(self, *args, author=ADA, stdin=None):
        if args[0] in ("commit", "merge", "revert", "cherry-pick", "rebase"):
            self.clock += DAY
        name, _, email = author.removesuffix(">").partition(" <")
        who = {"NAME": name, "EMAIL": email, "DATE": f"@{self.clock} +0000"}
        env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        done = subprocess.run(["git", *args], cwd=self.path, env=os.environ | env, input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="replace").strip()

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def write(self, files):
        """Text or bytes for each path; None deletes the file."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, message, files=None, author=ADA, tag=None):
        self.write({f"lib/_work{self.clock}.py": source(f"_w{self.clock}", 2)} if files is None else files)
        self.git("add", "--all")
        options = ("--allow-empty", "--allow-empty-message", "--cleanup=verbatim", "--file=-")
        self.git("commit", *options, author=author, stdin=os.fsencode(message))
        if tag:
            self.git("tag", tag)
        return self.head

    def branch(self, name, start="HEAD"):
        self.git("switch", "--create", name, start)

    def switch(self, name):
        self.git("switch", name)

    def merge(self, branch, message=None, author=ADA):
        self.git("merge", "--no-ff", "--message", message or f"Merge branch '{branch}'", branch, author=author)
        return self.head

    def clone(self, name, *options):
        self.git("clone", *options, self.path.as_uri(), str(self.path.with_name(name)))
        return GitRepo(self.path.with_name(name))

    def contents(self):
        """Every file, those in .git too, to show that nothing was touched."""
        return {file: file.read_bytes() for file in sorted(self.path.rglob("*")) if file.is_file()}
