"""Files that someone brought in whole from elsewhere. They hold the lines, but need not know them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from repotell.engine.code.sources import folder_of
from repotell.engine.history.spellings import fold
from repotell.engine.ownership.inventory import AuthoredFile, contents
from repotell.engine.ownership.knowledge import Knowledge
from repotell.engine.repository import Repository
from repotell.job import Job

_NOTICE = re.compile(rb"(?i)(?:copyright\W+(?:c\)|\d{4})|licensed to\b)[^a-z\n]*(?:the )?([^\n<(]*)")
_LICENCE = re.compile(r"(?i)(?:LICEN[CS]E|COPYING|NOTICE)[^/]*")
_README = re.compile(r"(?i)(?:^|/)README(?:\.\w+)?$")
_ORIGIN = re.compile(
    rb"(?i)(?:^|\n)(?:(?:this|these|the) [\w ]{0,40}?\b(?:is|are|was|were) )?"
    rb"(?:(?:copied|vendored|forked|taken|imported) from|an? (?:vendored )?(?:copy|fork) of)\s+\S*(?:https?://|\.(?:com|org)/)"
)
_HEAD = 1500
_FEWEST_LINES, _WHOLE = 300, 0.7
_COMPARED, _USUAL = 100, 4
"""A notice that several files have is the project's own."""


def copied_files(
    repository: Repository, files: Mapping[str, AuthoredFile], knowledge: Knowledge, names: Iterable[str], job: Job
) -> frozenset[str]:
    """`names` are those whose copyright is no sign of it."""
    largest = {path: max((stake.lines for stake in stakes), default=0) for path, stakes in knowledge.stakes.items()}
    whole = [path for path, lines in largest.items() if lines >= files[path].lines * _WHOLE]
    large = [path for path in whole if largest[path] >= _FEWEST_LINES]
    return _said_to_be_copies(repository, files, whole, job) | under_foreign_copyright(
        repository, files, large, names, job
    )


def _said_to_be_copies(
    repository: Repository, files: Mapping[str, AuthoredFile], whole: Collection[str], job: Job
) -> frozenset[str]:
    """By the README beside them. The one at the top tells of the whole project, which a fork has made its own."""
    folders = set(map(folder_of, whole)) - {""}
    readmes = (file for path, file in files.items() if folder_of(path) in folders and _README.search(path))
    copies = {folder_of(path) for path, text in contents(repository, readmes, job) if _ORIGIN.search(text[:_HEAD])}
    return frozenset(path for path in whole if folder_of(path) in copies)


def under_foreign_copyright(
    repository: Repository, files: Mapping[str, AuthoredFile], whole: Collection[str], names: Iterable[str], job: Job
) -> frozenset[str]:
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
