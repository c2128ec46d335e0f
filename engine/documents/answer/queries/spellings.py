"""Where a name stands in the files of any commit, and the commit at which that began or ended. Nothing is indexed."""

import re
from bisect import bisect_left
from collections.abc import Callable

from repotell.engine.code.extract import extract
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import Definition
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.git.grep import lines_with
from repotell.engine.git.objects import read_blobs
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, within

_MOST_PARSED = 12
_DEEPEST_MERGE = 8
_COMMENT = re.compile(r"\s*(?:#(?!\[|define)|//|/?\*|--\s|\.\. |:\w+ )")
_HOMES = (Role.SOURCE, Role.CONFIG, Role.BUILD)
_DEFINING = r"\b(?:def|class|func|fn|function|type|struct|enum|trait|interface|module|const|let|var)\b.*"


def last_part(name: str) -> str:
    return name if name.startswith("-") else re.split(r"\.|::|#|->", name)[-1]


def spelled(scope: Scope, commit: str, word: str, *, anywhere: bool = False) -> list[tuple[str, str]]:
    """Each path and line of code that has the word, comments aside. `anywhere` takes in the docs."""
    whole = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])" if word.startswith("-") else re.escape(word))
    found = []
    for path, line in lines_with(scope.git, commit, [word], job=scope.job) or ():
        role = classify(path)
        counts = (
            role not in (*NOT_AUTHORED, Role.CHANGELOG) if anywhere else role in _HOMES and not _COMMENT.match(line)
        )
        if counts and whole.search(line):
            found.append((path, line))
    return found


def definitions(scope: Scope, commit: str, name: str, folder: str = "") -> list[tuple[str, Definition]]:
    """The likeliest first. `name` may be qualified by a class or a module."""
    word, qualifiers = last_part(name), re.findall(r"\w+", name)[:-1]
    if not re.fullmatch(r"[\w$]+[?!]?", word):
        return []
    defining = re.compile(_DEFINING + re.escape(word))
    lines = [(path, line) for path, line in spelled(scope, commit, word) if language_of(path) and within(path, folder)]
    lines.sort(key=lambda pair: (not defining.search(pair[1]), f".{word}" in pair[1]))
    paths = list(dict.fromkeys(path for path, _ in lines))[:_MOST_PARSED]
    found = []
    for blob, content in read_blobs(scope.git, [f"{commit}:{path}" for path in paths], scope.job):
        path = blob.partition(":")[2]
        outline = extract(language_of(path) or "", content)
        found += [(path, one) for one in outline.definitions if one.name == word and one.kind != "impl"]

    def likelihood(pair: tuple[str, Definition]) -> tuple[int, bool, int]:
        path, one = pair
        around = re.findall(r"\w+", f"{path} {one.owner}".lower())
        is_minor = one.declaration or one.kind == "field" or path.endswith((".d.ts", ".d.cts", ".pyi"))
        return sum(part.lower() in around for part in qualifiers), not is_minor, one.end_line - one.line

    return sorted(found, key=likelihood, reverse=True)


def turning_point(scope: Scope, holds: Callable[[str], bool], tip: str, base: str | None = None) -> str:
    """The commit from which something holds that holds at `tip`. A merge is searched for the commit that it brought."""
    outside = [f"^{base}"] if base else []
    for _ in range(_DEEPEST_MERGE):
        line = scope.history.first_parents([tip, *outside], scope.job)[::-1] or [tip]
        (commit,) = scope.load([line[bisect_left(line, True, hi=len(line) - 1, key=holds)]])
        if not (side := next(filter(holds, commit.parents[1:]), None)):
            return commit.sha
        tip, outside = side, [f"^{commit.parents[0]}"]
    return commit.sha
