"""Fit the weights that sort commits with no prefix, from projects whose authors write conventional commits.

usage: python benchmarks/train_sections.py CLONE...        (needs the `train` extra)
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from repotell import Job, Workspace, resources
from repotell.engine.documents.notes.footprint import Footprint, footprint
from repotell.engine.documents.notes.scorer import KINDS, WEIGHTS_FILE, features
from repotell.engine.git.objects import blob_sizes
from repotell.engine.history.bots import is_bot
from repotell.engine.history.subjects import parse_subject

COMMITS_A_PROJECT = 2500
# A feature must occur in several projects, so that none of one project's own words is learnt.
FEWEST_PROJECTS = 4
LABELLED = re.compile(r"(feat|fix|docs|test|ci|chore|refactor|build|style)(?:\([^)]*\))?: (.+)")


@dataclass(frozen=True)
class Example:
    project: str
    kind: str
    subject: str
    footprint: Footprint
    features: set[str]


def examples(clone: Path) -> Iterator[Example]:
    with Workspace(clone, model=None) as workspace:
        history = workspace.repository.history
        commits = history.commits(history.rev_list([history.head()], "--no-merges", "-8000"), Job())
        labelled = [
            (parse_subject(commit.subject).declared, match[2], footprint([commit]))
            for commit in commits
            if (match := LABELLED.fullmatch(commit.subject)) and not is_bot(commit.author)
            if not re.search(r"\bdeps\b|\bbump\b|\): release|: release", commit.subject.lower())
        ][:COMMITS_A_PROJECT]
        sizes = blob_sizes(workspace.repository.git, (blob for _, _, files in labelled for blob in files.blobs()))
    for kind, subject, files in labelled:
        if kind in KINDS:
            yield Example(str(clone), kind, subject, files, features(parse_subject(subject).text, files, sizes))


def fit(cases: Sequence[Example]) -> dict[str, list[float]]:
    projects, counts = defaultdict(set), Counter[str]()
    for case in cases:
        counts.update(case.features)
        for name in case.features:
            projects[name].add(case.project)
    kept = {name for name in counts if len(projects[name]) >= FEWEST_PROJECTS and counts[name] >= 8}
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(dict.fromkeys(sorted(case.features & kept), 1) for case in cases)
    model = LogisticRegression(C=0.2, max_iter=500, fit_intercept=False, class_weight="balanced")
    model.fit(table, [KINDS.index(case.kind) for case in cases])
    columns = zip(vectorizer.feature_names_, model.coef_.T.round(2).tolist(), strict=True)
    return {name: column for name, column in columns if max(map(abs, column)) >= 0.1 or name == "bias"}


if __name__ == "__main__":
    cases = [case for clone in sys.argv[1:] for case in examples(Path(clone))]
    weights = fit(cases)
    resources.path(WEIGHTS_FILE).write_text(json.dumps(weights, separators=(",", ":")) + "\n")
    print(f"{len(weights)} weights from {len(cases)} commits")
