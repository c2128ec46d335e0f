"""How far notes written on the eve of a release agree with the changelog that its maintainers then wrote.

usage: python benchmarks/notes_agreement.py [--show] CLONE...

found   of the pull requests that they listed, the share in one of our sections for users
kept    of the pull requests in those sections, the share that they listed
sorted  of their additions and fixes that we found, the share that we call the same, or breaking, or security
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean

from written_releases import Case, Request, cases

from repotell import Workspace
from repotell.engine.documents.notes.facts import BACKGROUND

FIGURES = ("found", "kept", "F1", "sorted")
Verdict = tuple[Request, set[str]]


def verdicts(clone: Path, releases: Iterable[Case]) -> Iterator[Verdict]:
    """Each pull request, with the sections for users that it is in."""
    with Workspace(clone, model=None) as workspace:
        for case in releases:
            entries = workspace.notes(case.range, path=case.folder).entries
            for request in case.requests:
                sections = {entry.section for entry in entries if request.commits.intersection(entry.commits)}
                yield request, sections.difference(BACKGROUND)


def figures(judged: Sequence[Verdict]) -> dict[str, float]:
    """A project whose changelog tells no additions from fixes has no `sorted`."""
    theirs = sum(bool(request.label) for request, _ in judged)
    ours = sum(bool(sections) for _, sections in judged)
    both = [(request.label, sections) for request, sections in judged if request.label and sections]
    scores = {"found": len(both) / theirs, "kept": len(both) / ours, "F1": 2 * len(both) / (theirs + ours)}
    if alike := [bool(found & {label, "breaking", "security"}) for label, found in both if label != "other"]:
        scores["sorted"] = mean(alike)
    return scores


def means(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    columns = {name: [score[name] for score in scores if name in score] for name in FIGURES}
    return {name: mean(column) for name, column in columns.items() if column}


def row(name: str, scores: dict[str, float]) -> str:
    return f"{name:22}" + "  ".join(f"{figure} {value:.3f}" for figure, value in scores.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    asked = parser.parse_args()
    scored = []
    for clone in map(Path.resolve, asked.clones):
        judged = list(verdicts(clone, cases(clone)))
        for request, sections in judged:
            if asked.show and bool(request.label) != bool(sections):
                print(f"  theirs {request.label or '-':6} ours {','.join(sections) or '-':12} {request.title[:110]}")
        scored.append(figures(judged))
        print(row(clone.name, scored[-1]), flush=True)
    print(row("mean", means(scored)))
