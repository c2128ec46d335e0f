"""Fit the weights that say whether a change is listed, and under what, to the changelogs that maintainers wrote.

usage: python benchmarks/train_listing.py CLONE...        (needs the `train` extra)
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from repotell import Job, Workspace, resources
from repotell.engine.documents.notes.accounting import account, net_work
from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.listing import WEIGHTS_FILE, clues
from repotell.engine.documents.notes.news import Note, added_notes
from repotell.engine.documents.notes.written import Written, changelog_at, changelog_paths
from repotell.engine.git.objects import blob_sizes
from repotell.engine.history.graph import ordered
from repotell.engine.history.subjects import parse_subject
from repotell.engine.history.vocabulary import section_of_heading

COMMITS, EXAMPLES = 1500, 900
NEIGHBOURS = 30
# A clue must occur in several projects, so that none of one project's own words is learnt.
FEWEST_PROJECTS = 4
LEAST_WEIGHT = 0.06
PROJECT_STRENGTH = 5.0
"""Large, so that little of what sets a project apart is put down to its language or its paths."""
KINDS = ("added", "fixed", "changed")
Citation = tuple[str, str | None, str]
"""The title and the kind of a changelog's section, and the start of an item in it."""


@dataclass(frozen=True)
class Project:
    """Its pull requests, oldest first, with the changelog's items by number and by the commit that added them."""

    drafts: Sequence[Draft]
    cited: Mapping[str, Citation]
    notes: Mapping[str, Sequence[Note]]
    sizes: Mapping[str, int]


@dataclass(frozen=True)
class Example:
    clues: dict[str, float]
    listed: bool
    kind: str | None


def read(clone: Path) -> Project:
    with Workspace(clone, model=None) as workspace:
        repository, job = workspace.repository, Job()
        history = repository.history
        commits = history.commits(history.rev_list([history.head()], limit=COMMITS), job)
        cited: dict[str, Citation] = {}
        for path in changelog_paths(commits, None):
            changelog = changelog_at(history.git, history.head(), path)
            for section in (s for release in (changelog.newest_first if changelog else ()) for s in release.sections):
                for item in section.items:
                    for number in item.numbers:
                        cited.setdefault(number, (section.title, section.kind, item.text[:80]))
        net = net_work(history.git, ordered({c.sha: c for c in commits}), (), (), None, history.team.skip)
        found = account(net, {}, Written(), {}).drafts
        drafts = [draft for draft in found if draft.entry.requests]
        sizes = blob_sizes(history.git, (blob for draft in drafts for blob in draft.files.blobs()))
        return Project(drafts, cited, added_notes(repository, commits, job), sizes)


def label(draft: Draft, project: Project) -> tuple[bool, str | None]:
    """Whether it was listed for users, and as which of `KINDS`, if the heading tells."""
    citations = [project.cited[n] for n in (*draft.entry.requests, *draft.entry.references) if n in project.cited]
    own = [note for sha in draft.entry.commits for note in project.notes.get(sha, ()) if note.is_new]
    if draft.files.ships and len(own) < 3:
        citations += [("", note.section, note.text) for note in own]
    if not citations:
        return False, None
    title, kind, text = citations[0]
    if boxed := re.match(r"\W*\[([A-Za-z]+)\]", text):
        title, kind = boxed[1], section_of_heading(boxed[1])
    kind = kind or parse_subject(text).declared
    if kind in BACKGROUND or re.search("(?i)refactor|development", title):
        return False, None
    if kind in (None, "security") or re.search("(?i)enhanc|improv", title):
        return True, None
    return True, kind if kind in KINDS else "changed"


def examples(project: Project) -> Iterator[Example]:
    """From the stretches in which the changelog was kept."""
    labels = [label(draft, project) for draft in project.drafts]
    listed = [was for was, _ in labels]
    for at in range(len(labels))[-EXAMPLES:]:
        if min(sum(listed[max(0, at - NEIGHBOURS) : at + 1]), sum(listed[at : at + NEIGHBOURS + 1])) >= 2:
            yield Example(clues(project.drafts[at], project.sizes), *labels[at])


def fit(projects: Sequence[Sequence[Example]]) -> dict[str, list[float]]:
    """Each project has a column of its own, which takes up how much it lists and is then dropped."""
    projects = [own for own in projects if own and 0.1 < mean(example.listed for example in own) < 0.85]
    spread = Counter(name for own in projects for name in {name for example in own for name in example.clues})
    common = {name for name, count in spread.items() if count >= FEWEST_PROJECTS}
    cases = [(f"project {number}", example) for number, own in enumerate(projects) for example in own]
    vectorizer = DictVectorizer()
    rows = [{name: case.clues[name] for name in case.clues.keys() & common} for _, case in cases]
    for row, (project, _) in zip(rows, cases, strict=True):
        row[project] = PROJECT_STRENGTH
    table = vectorizer.fit_transform(rows)
    news = LogisticRegression(C=0.1, max_iter=500).fit(table, [case.listed for _, case in cases])
    headed = [at for at, (_, case) in enumerate(cases) if case.kind]
    kinds = LogisticRegression(C=0.03, max_iter=500).fit(
        table[headed], [KINDS.index(cases[at][1].kind) for at in headed]
    )
    weights = {}
    for at, name in enumerate(vectorizer.feature_names_):
        column = [news.coef_[0, at], *kinds.coef_[:, at]]
        if name == "bias":
            column = [own + base for own, base in zip(column, [*news.intercept_, *kinds.intercept_], strict=True)]
        if name in common and max(map(abs, column)) >= LEAST_WEIGHT:
            weights[name] = [round(float(weight), 2) for weight in column]
    print(f"{len(weights)} weights from {len(cases)} pull requests of {len(projects)} projects")
    return weights


def save(weights: Mapping[str, list[float]]) -> None:
    resources.path(WEIGHTS_FILE).write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    save(fit([list(examples(read(Path(clone)))) for clone in sys.argv[1:]]))
