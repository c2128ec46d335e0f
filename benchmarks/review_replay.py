"""Replays merged changes through `review`, to count false alarms, and with one caller's update withheld, misses.

usage: python benchmarks/review_replay.py [--changes N] [--renames N] CLONE...

A merged change is a commit on the first-parent line, against its first parent; bots' commits are passed over. Each
finding is printed, so that it can be checked against git.

A rename is told from the patch alone: a line that defines OLD becomes the same line with NEW, OLD is left nowhere in
that language, and other lines of code changed from OLD to NEW. One file's uses (in the defining file, one line) are
then put back, and the rename is caught if a `broken-caller` in that file names OLD.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness import empty_home, git

from repotell import Job, Workspace
from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.changes.past import recent_past
from repotell.engine.changes.reading import change_between
from repotell.engine.documents.review.checks import broken_callers, find_faults
from repotell.engine.documents.review.code_change import code_changes
from repotell.engine.history.bots import is_bot
from repotell.engine.repository import Repository

SOURCES = ("*.py", "*.ts", "*.tsx", "*.go", "*.rs", ":!vendor")
SEARCHED_COMMITS = 2500
DEFINING = re.compile(
    r"\b(?:def|class|function|fn|struct|enum|trait|interface|type|func(?: \([^)]*\))?|export const) $"
)
NOT_CODE = re.compile(r"""^\s*(?:\*|>>>|\.\.|:)|//|#(?!\[)|`|^[^"]*(?:"[^"]*"[^"]*)*"[^"]*$|^[^']*'[^']*$""")


class Use(NamedTuple):
    path: str
    line: str


def false_alarms(repository: Repository, wanted: int) -> Counter[str]:
    """For each kind of finding, how many changes got one."""
    counts = Counter[str]()
    shas = git(repository.root, "rev-list", "--first-parent", "--min-parents=1", f"-{wanted * 10}", "HEAD").split()
    for commit in repository.history.commits(shas, Job()):
        if counts["changes"] < wanted and not is_bot(commit.author) and "dependabot" not in commit.subject:
            change = change_between(repository, Job(), commit.parents[0], commit.sha)
            findings = find_faults(change, [], recent_past(change))
            counts.update({"changes", *(finding.kind.value for finding in findings)})
            for finding in findings:
                print(f"  {commit.sha[:9]} {finding.kind} {finding.path}:{finding.line} {finding.text}")
    return counts


def renames(clone: Path) -> Iterator[tuple[str, str, str, str, list[Use]]]:
    """Each as its commit, the defining file, the old name, the new name, and the uses that were updated."""
    options = ("--no-merges", "--min-parents=1", f"-{SEARCHED_COMMITS}", "-U0", "-M", "--format=%x00%H")
    for entry in git(clone, "log", *options, "--", *SOURCES).split("\0")[1:]:
        sha, defined, uses = entry[:40], {}, dict[tuple[str, str], list[Use]]()
        for path, line, before, old, new in swapped_words(entry):
            if DEFINING.search(before):
                defined[old, new] = path
            elif not NOT_CODE.search(before):
                uses.setdefault((old, new), []).append(Use(path, line))
        for (old, new), path in defined.items():
            if (old, new) in uses and not git(
                clone, "grep", "-lwF", old, sha, "--", f"*{Path(path).suffix}", check=False
            ):
                yield sha, path, old, new, uses[old, new]
                break


def swapped_words(patch: str) -> Iterator[tuple[str, str, str, str, str]]:
    """For each line in which one word was swapped: its file, the line, what precedes the word, and both words."""
    for part in patch.split("\n+++ b/")[1:]:
        path = part.partition("\n")[0].strip()
        for hunk in part.partition("\ndiff --git")[0].split("\n@@")[1:]:
            removed, added = ([line[1:] for line in hunk.split("\n")[1:] if line[:1] == sign] for sign in "-+")
            for old_line, new_line in zip(removed, added, strict=True) if len(removed) == len(added) else ():
                old, new = re.split(r"(\w+)", old_line), re.split(r"(\w+)", new_line)
                places = [at for at, word in enumerate(old) if word != new[at]] if len(old) == len(new) else []
                if len({(old[at], new[at]) for at in places}) == 1 and old[places[0]].isidentifier():
                    yield path, new_line, "".join(old[: places[0]]), old[places[0]], new[places[0]]


def catches(repository: Repository, wanted: int) -> Counter[str]:
    counts, clone = Counter[str](), repository.root
    for sha, defining, old, new, uses in renames(clone) if wanted else ():
        use = random.Random(sha).choice(uses)
        text = git(clone, "show", f"{sha}:{use.path}", check=False)
        if re.search(rf"\bas {new}\b", text):  # the file's own alias, which it may spell as it likes
            continue
        undone = use.line if use.path == defining else text
        withheld = text.replace(undone, re.sub(rf"\b{new}\b", old, undone), 1)
        blob = git(clone, "hash-object", "-w", "--stdin", stdin=withheld).strip()
        whole = change_between(repository, Job(), git(clone, "rev-parse", f"{sha}^").strip(), sha)
        files = [replace(file, new_blob=blob) if file.path == use.path else file for file in whole.files]
        change = ChangeSet(
            repository, Job(), whole.start, [f for f in files if f.old_blob != f.new_blob or f.old_path != f.path]
        )
        findings = [finding for code in code_changes(change) for finding in broken_callers(code)]
        caught = any(finding.path == use.path and re.search(rf"\b{old}`", finding.text) for finding in findings)
        counts.update(renames=1, caught=caught)
        if not caught:
            print(f"  {sha[:9]} missed {old} -> {new} of {defining} in {use.path}: {use.line.strip()}")
        if counts["renames"] == wanted:
            break
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--changes", type=int, default=75)
    parser.add_argument("--renames", type=int, default=30)
    options, total = parser.parse_args(), Counter[str]()
    for clone in options.clones:
        with empty_home(), tempfile.TemporaryDirectory() as folder:
            git(Path(folder), "clone", "--quiet", "--shared", "--bare", str(clone.resolve()), ".")
            with Workspace(folder, model=None) as workspace:
                counts = false_alarms(workspace.repository, options.changes)
                counts += catches(workspace.repository, options.renames)
        print(f"{clone.name}: {dict(counts)}", flush=True)
        total += counts
    print(f"all: {dict(total)}")


if __name__ == "__main__":
    main()
