"""Replays real commits with their messages hidden, and scores the form of ours against each project's convention.

usage: python benchmarks/commit_messages.py [--show] [--commits N] CLONE...

The judge is the pattern for the clone's name in commit_conventions.toml, which shares no code with repotell. Each
message is written from the commit's diff and the log before it. Where a subject names a ticket, the branch is named
after it. Two people's commits in a row, to different source files, are also taken as one change, which is then mixed.
"""

import argparse
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

from harness import empty_home

from repotell import Workspace
from repotell.engine.changes.reading import change_between, commit_change
from repotell.engine.documents.commit_message.gist import Gist, gist_of
from repotell.engine.documents.commit_message.message import compose
from repotell.engine.documents.commit_message.mixing import unrelated_parts
from repotell.engine.documents.commit_message.summary import summarise
from repotell.engine.history.bots import is_bot
from repotell.engine.history.convention import read_convention
from repotell.engine.history.subject_forms import form_of
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, classify
from repotell.indexes.history import Commit
from repotell.job import Job

LONGEST_SUBJECT = 72
PATTERNS = tomllib.loads(Path(__file__).with_name("commit_conventions.toml").read_text("utf-8"))


def newest_by_people(repository: Repository, count: int) -> list[Commit]:
    history = repository.history
    commits = history.commits(history.rev_list([history.head()], limit=20 * count, merges=False), Job())
    return [commit for commit in commits if commit.changes and not is_bot(commit.author)][:count]


def opening(subject: str) -> str:
    """Its type without the scope, its component or its emoji."""
    return match[0] if (match := re.match(r"[\w./-]+(?=(\(.*\))?!?: )|[^\x00-\x7f]", subject)) else ""


def is_only_update(subject: str) -> bool:
    """Whether it says where the change is, and not what. A new version says what."""
    text = form_of(subject).text
    return bool(re.match(r"(?i)update[sd]? ", text)) and not re.search(r" to \W*v?\d", text)


def replay(repository: Repository, count: int, *, show: bool) -> Iterator[dict[str, bool]]:
    pattern = re.compile(PATTERNS[repository.name])
    for commit in newest_by_people(repository, count):
        job, theirs = Job(), re.sub(r" \(#\d+\)$", "", commit.subject)
        change = commit_change(repository, job, commit)
        summary = summarise(change)
        ticket = re.match(r"[A-Z]+-\d+", theirs)
        convention, branch = read_convention(repository.history, change.start, job), ticket[0] if ticket else None
        ours = compose(summary, gist_of(change, summary), convention, branch)
        from_symbols = compose(summary, Gist(), convention, branch)
        parts = unrelated_parts(change, summary)
        fits = bool(pattern.fullmatch(ours.subject)) and len(ours.subject) <= LONGEST_SUBJECT
        if show:
            print(f"\n{commit.sha[:9]} {theirs}\n{'   ours' if fits else '   MISS'}:  {ours.subject}")
            print(*(f"          {line}\n" for line in (*ours.body.splitlines(), *map(str, parts))), sep="", end="")
        labelled = bool(opening(theirs) and opening(ours.subject))
        yield {
            "commits": True,
            "ours fit": fits,
            "only update": is_only_update(ours.subject),
            "only update, from symbols alone": is_only_update(from_symbols.subject),
            "the authors' fit": bool(pattern.fullmatch(theirs)),
            "both labelled": labelled,
            "same label": labelled and opening(theirs) == opening(ours.subject),
            "called mixed": bool(parts),
        }


def joined(repository: Repository, count: int) -> Iterator[dict[str, bool]]:
    for newer, older in pairwise(newest_by_people(repository, 4 * count)):
        first, second = ({x.path for x in c.changes if classify(x.path) is Role.SOURCE} for c in (newer, older))
        if newer.parents == (older.sha,) and newer.author != older.author and first and second and not first & second:
            change = change_between(repository, Job(), older.parents[0], newer.sha)
            yield {"joined": True, "joined called mixed": bool(unrelated_parts(change, summarise(change)))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=25, help="of each clone")
    parser.add_argument("--show", action="store_true", help="print each message beside its author's")
    options = parser.parse_args()
    total = Counter[str]()
    for clone in options.clones:
        scores = Counter[str]()
        with empty_home(), Workspace(clone, model=None) as workspace:
            repository, count = workspace.repository, options.commits
            for result in chain(replay(repository, count, show=options.show), joined(repository, count)):
                scores.update({name: int(value) for name, value in result.items()})
        print(clone.name, dict(scores), flush=True)
        total.update(scores)
    print("all", dict(total))


if __name__ == "__main__":
    main()
