"""Files that someone brought in whole, under another's copyright. They hold the lines, but need not know them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from repotell.engine.history.spellings import fold
from repotell.engine.ownership.inventory import AuthoredFile, contents
from repotell.engine.ownership.knowledge import Knowledge
from repotell.engine.repository import Repository
from repotell.job import Job

_NOTICE = re.compile(rb"(?i)copyright\W+(?:\(?c\)\W*)?\d{4}[^a-z\n]*([^\n<(]*)")
_LICENCE = re.compile(r"(?i)(?:LICEN[CS]E|COPYING|NOTICE)[^/]*")
_HEAD = 1500
_FEWEST_LINES, _WHOLE = 300, 0.7
_COMPARED, _USUAL = 100, 4
"""A notice that several files have is the project's own."""


def copied_files(
    repository: Repository, files: Mapping[str, AuthoredFile], knowledge: Knowledge, names: Iterable[str], job: Job
) -> frozenset[str]:
    """`names` are those whose copyright is no sign of it."""
    whole = [
        path
        for path, stakes in knowledge.stakes.items()
        if any(stake.lines >= max(_FEWEST_LINES, files[path].lines * _WHOLE) for stake in stakes)
    ]
    if not whole:
        return frozenset()
    licences = list(filter(_LICENCE.fullmatch, files))
    others = list(files)[:: len(files) // _COMPARED + 1]
    holders = {
        path: fold(notice[1].decode(errors="replace"))
        for path, content in contents(repository, (files[path] for path in {*whole, *licences, *others}), job)
        if (notice := _NOTICE.search(content[:_HEAD]))
    }
    own = {word for name in (*names, *(holders.get(path, "") for path in licences)) for word in fold(name).split()}
    uses = Counter(holders.values())
    foreign = (path for path in whole if holders.get(path) and own.isdisjoint(holders[path].split()))
    return frozenset(path for path in foreign if uses[holders[path]] < _USUAL)
