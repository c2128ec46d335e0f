"""To change a thing, start here: the subjects that commits name, and the file that most of those commits touch."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from repotell import resources
from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.overview.activity import Activity, Work
from repotell.engine.history.change_kinds import is_cosmetic, is_reshuffle, is_upkeep
from repotell.engine.history.subjects import parse_subject
from repotell.engine.retrieval.terms import fold, parts, stem
from repotell.engine.text.paths import Role

_MOST_ROWS, _MOST_TOPICS, _FEWEST_ROWS = 4, 2, 2
_FOCUSED = 6
"""A commit that changes more source files is about no one of them."""

_FEWEST_COMMITS, _CONCENTRATION, _LIFT = 4, 0.65, 2.0
_MANY_COMMITS, _MOSTLY = 7, 0.6
_NAMED_KINDS = CALLABLE | TYPES | {"field", "constant"}
_COMPANION = 0.5
_NO_BEHAVIOUR = ("docs", "internal", "dependencies")


@dataclass(frozen=True)
class StartingPoint:
    """Of `commits` whose subjects name one of the `topics`, `touching` changed `path`."""

    topics: tuple[str, ...]
    path: str
    touching: int
    commits: int
    companions: tuple[str, ...]
    """The source file and the test that those commits often change too."""
    ask: tuple[str, ...]


def starting_points(graph: CodeGraph, files: Collection[str], activity: Activity, project: str) -> list[StartingPoint]:
    work = [
        one
        for one in activity.work
        if 0 < sum(path in files for path in one.paths) <= _FOCUSED and _changes_behaviour(one)
    ]
    overall = Counter(path for one in work for path in one.paths)
    named, spellings = defaultdict[str, list[Work]](list), defaultdict[str, Counter[str]](Counter)
    for one in work:
        for topic, spelling in dict(_topics(one.commit.subject)).items():
            named[topic].append(one)
            spellings[topic][spelling] += 1
    by_file = defaultdict[str, list[tuple[float, str]]](list)
    for topic, commits in named.items():
        if len(commits) >= _FEWEST_COMMITS:
            touched = Counter(path for one in commits for path in one.paths if path in files)
            path, count = min(touched.items(), key=lambda item: (-item[1], overall[item[0]], item[0]))
            share, usual = count / len(commits), overall[path] / len(work)
            if count >= _FEWEST_COMMITS and share >= max(_CONCENTRATION, min(_LIFT * usual, 0.95)):
                by_file[path].append((count * (share - usual), topic))
    rows = []
    for path, scored in by_file.items():
        vocabulary = _vocabulary(graph, path, _NAMED_KINDS) - {stem(project.rpartition("/")[2].lower())}
        known = [topic for _, topic in sorted(scored, reverse=True) if vocabulary.issuperset(topic.split())]
        plain = _vocabulary(graph, path, TYPES)
        # One common word says little, unless the file or a type is named after it, or many commits agree.
        known = [topic for topic in known if " " in topic or topic in plain or len(named[topic]) >= _MANY_COMMITS]
        # That the client is changed in `client.py` is no news.
        evident = set(map(stem, parts(path)))
        topics = [topic for topic in _distinct(known, named) if not evident.issuperset(topic.split())]
        words = [spellings[topic].most_common(1)[0][0] for topic in topics]
        # What the page states is counted over every commit, so that `git log` bears it out.
        naming = {word: [one for one in activity.work if _mentions(one.commit.subject, word)] for word in words}
        if words := [word for word in words if fold(word) not in fold(path) and _mostly_touch(naming[word], path)]:
            commits = list(dict.fromkeys(one for word in words for one in naming[word]))
            rows.append(_row(graph, files, activity, path, tuple(words), commits))
    rows.sort(key=lambda row: (-row.touching, row.path))
    return rows[:_MOST_ROWS] if len(rows) >= _FEWEST_ROWS else []


def _mentions(subject: str, word: str) -> bool:
    """A lease is in `fix leases` and `ExtendLease`, but not in `release`."""
    return word.lower() in subject.lower() and bool(
        re.search(rf"(?<![A-Za-z])(?i:{re.escape(word)})|(?=[A-Z])(?i:{re.escape(word)})", subject)
    )


def _mostly_touch(commits: Sequence[Work], path: str) -> bool:
    return sum(path in one.paths for one in commits) >= max(_FEWEST_COMMITS, _MOSTLY * len(commits))


def _changes_behaviour(work: Work) -> bool:
    commit = work.commit
    if parse_subject(commit.subject).declared in _NO_BEHAVIOUR:
        return False
    return not (is_cosmetic(commit) or is_upkeep(commit) or is_reshuffle(commit))


@cache
def _empty_stems() -> frozenset[str]:
    lines = resources.text("words/no_topic.txt").splitlines()
    return frozenset(stem(word) for line in lines if not line.startswith("#") for word in line.split())


def _topics(subject: str) -> Iterator[tuple[str, str]]:
    """Each telling word, and each pair of them, as stems and as written."""
    parsed = parse_subject(subject)
    for phrase in re.split(r"[,:;()/]| - ", f"{parsed.component}: {parsed.text[:1].lower()}{parsed.text[1:]}"):
        before = None
        for word in re.findall(r"[A-Za-z]\w*(?:-[a-z]+)?", phrase):
            stems = " ".join(map(stem, parts(word)))
            if len(word) < 3 or stems in _empty_stems() or re.search(r"(?<!e)ed$|ly$", word):
                before = None
                continue
            yield stems, word
            if before:
                yield f"{before[0]} {stems}", f"{before[1]} {word}"
            before = stems, word


def _vocabulary(graph: CodeGraph, path: str, kinds: Collection[str]) -> set[str]:
    """The words of a file's path and of what it defines. A topic that is none of them is only a turn of phrase."""
    definitions = graph.outlines[path].definitions if path in graph.outlines else ()
    return {
        stem(word)
        for name in {path, *(found.name for found in definitions if found.kind in kinds)}
        for word in parts(name)
    }


def _distinct(topics: Sequence[str], named: dict[str, list[Work]]) -> list[str]:
    """A pair of words stands for one of them that mostly comes in it. No topic repeats another's words or commits."""
    kept: list[str] = []
    for topic in topics:
        longer = (t for t in topics if f" {topic} " in f" {t} " and len(named[t]) >= _CONCENTRATION * len(named[topic]))
        fullest = max(longer, key=len)
        covered = {one for other in kept for one in named[other]}
        is_new = 2 * len(covered.intersection(named[fullest])) <= len(named[fullest])
        if is_new and set(fullest.split()).isdisjoint(" ".join(kept).split()):
            kept.append(fullest)
    return kept[:_MOST_TOPICS]


def _row(
    graph: CodeGraph,
    files: Collection[str],
    activity: Activity,
    path: str,
    topics: tuple[str, ...],
    commits: list[Work],
) -> StartingPoint:
    touching = [one for one in commits if path in one.paths]
    beside = Counter(
        other for one in touching for other in one.paths if other != path and other in graph.snapshot.files
    )
    often = [(other, count / len(touching)) for other, count in beside.most_common() if count > 2]
    source = [other for other, share in often if other in files and share >= _COMPANION]
    tests = [
        other
        for other, share in often
        if graph.snapshot.files[other].role is Role.TEST and other in graph.rank and share >= _COMPANION
    ]
    companions = (*source[:1], *tests[:1])
    return StartingPoint(topics, path, len(touching), len(commits), companions, activity.main_author(path))
