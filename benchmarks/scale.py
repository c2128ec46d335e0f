"""Time each command on generated repositories ten times apart, to show that cost grows no faster than the work.

usage: python benchmarks/scale.py [commits|files]
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import empty_home, seconds, time_repotell

SIZES = {"commits": ((20_000, 500), (200_000, 5_000)), "files": ((2_000, 5_000), (2_000, 50_000))}
COMMANDS = (
    ("notes",),
    ("notes", "--all"),
    ("index", "--no-vectors"),
    ("search", "retry invoice limit"),
    ("ask", "why is the invoice limit retried?"),
    ("overview",),
    ("owners",),
    ("handover", "author7@example.com"),
)
VERBS = ("Add", "Fix", "Remove", "Speed up", "Refactor", "Document", "Change")
NOUNS = ("invoice", "retry", "session", "cache", "limit", "export", "parser", "queue", "price", "report", "token")


def path_of(number: int) -> str:
    return f"app/{NOUNS[number % len(NOUNS)]}/part{number // 200}/unit{number}.py"


def module(number: int, revision: int) -> str:
    imported = path_of(number // 2).removesuffix(".py").replace("/", ".")
    functions = "".join(
        f'\n\ndef {noun}_{number}(amount):\n    """Work out the {noun}."""\n'
        f"    return {NOUNS[0]}_{number // 2}(amount) + {revision if place == revision % 6 else place}\n"
        for place, noun in enumerate(NOUNS[:6])
    )
    return f"from {imported} import {NOUNS[0]}_{number // 2}\n{functions}"


def history(commits: int, files: int) -> Iterator[str]:
    """For git fast-import. The first commits add the files; each later one edits one. Every 500th is a release."""
    chance = random.Random(1)
    per_commit = max(1, 2 * files // commits)
    for number in range(commits):
        author = chance.randrange(200)
        subject = f"{chance.choice(VERBS)} the {chance.choice(NOUNS)} {chance.choice(NOUNS)} in step {number}"
        signature = f"Author {author} <author{author}@example.com> {1_500_000_000 + number * 900} +0000"
        yield f"commit refs/heads/main\ncommitter {signature}\n"
        yield f"data <<END\n{subject}\nEND\n"
        for file in range(number * per_commit, min((number + 1) * per_commit, files)) or [chance.randrange(files)]:
            yield f"M 644 inline {path_of(file)}\ndata <<END\n{module(file, number)}END\n"
        if number % 500 == 499:
            yield f"reset refs/tags/v1.{number // 500}.0\nfrom refs/heads/main\n\n"


def generate(folder: Path, commits: int, files: int) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=folder, input="".join(history(commits, files)).encode(), check=True
    )
    subprocess.run(["git", "checkout", "-qf"], cwd=folder, check=True)


def main(kinds: list[str]) -> None:
    for kind in kinds:
        timings = []
        for commits, files in SIZES[kind]:
            with tempfile.TemporaryDirectory() as folder, empty_home():
                generate(Path(folder), commits, files)
                timings.append([time_repotell(Path(folder), *command) for command in COMMANDS])
        small, large = (f"{commits:,} commits, {files:,} files" for commits, files in SIZES[kind])
        print(f"| Command | {small} | {large} | Growth | Peak memory |\n|---|--:|--:|--:|--:|")
        for command, before, after in zip(COMMANDS, *timings, strict=True):
            name = " ".join(word for word in command if word == command[0] or word.startswith("--"))
            growth = after.seconds / before.seconds
            print(f"| `{name}` | {seconds(before)} | {seconds(after)} | {growth:.1f}x | {after.megabytes:.0f} MB |")
        print(flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(SIZES))
