"""Reads a project's earlier releases beside its changelog, to learn what its maintainers list."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from repotell.engine.documents.notes.accounting import account, net_work
from repotell.engine.documents.notes.changelogs.reader import ChangelogText, read_changelog
from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.precedent import Choice, Precedent, learnt
from repotell.engine.documents.notes.sorting import first_verdict, unsized_blobs
from repotell.engine.documents.notes.written import Written, changelog_paths
from repotell.engine.git.objects import blob_sizes, read_file
from repotell.engine.history.graph import ordered
from repotell.engine.history.subjects import parse_subject
from repotell.engine.repository import Repository
from repotell.engine.text.paths import ROLE_RULES
from repotell.indexes.cache import digest
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit
from repotell.job import Job

_MOST_COMMITS = 500
_MOST_ITEMS = 1000
_LATEST_ITEMS = 40
_LEAST_SHARE_CITING = 0.4
_MIXED = re.compile("(?i)enhancement")
"""Such a heading holds changes of every kind."""
_MAKERS = ("repotell.engine.documents.notes", "repotell.engine.documents.notes.changelogs", "repotell.engine.history")


def precedent_of(repository: Repository, base: str, target: str, folder: str | None, job: Job) -> Precedent:
    """From the work up to `base`, and the changelog at `target`. Empty unless that usually cites pull requests."""
    history = repository.history
    commits = history.commits(history.rev_list([base], limit=_MOST_COMMITS, job=job), job)
    paths = changelog_paths(commits, folder)
    if not paths or not (text := read_file(repository.git, target, paths[0])):
        return Precedent()

    def learn() -> Precedent:
        changelog = read_changelog(text, paths[0])
        cited = _cited(changelog) if _usually_cites(changelog) else {}
        return learnt(_choices(repository, commits, cited, folder, job)) if cited else Precedent()

    cache = repository.cache("precedent", Precedent, fingerprint(*_MAKERS, "notes/", *ROLE_RULES))
    return cache.fetch(digest(base, text, folder, history.shape(), history.team.skip), learn)


def _choices(
    repository: Repository, commits: Sequence[Commit], cited: Mapping[str, str | None], folder: str | None, job: Job
) -> list[Choice]:
    history = repository.history
    graph = ordered({commit.sha: commit for commit in commits})
    net = net_work(history.git, graph, (), (), folder, history.team.skip)
    drafts = [draft for draft in account(net, {}, Written(), {}).drafts if draft.entry.requests]
    return choices_among(drafts, cited, blob_sizes(repository.git, unsized_blobs(drafts), job))


def choices_among(drafts: Sequence[Draft], cited: Mapping[str, str | None], sizes: Mapping[str, int]) -> list[Choice]:
    choices = []
    for draft in drafts:
        numbers = [number for number in (*draft.entry.requests, *draft.entry.references) if number in cited]
        under = cited[numbers[0]] if numbers else None
        listed = bool(numbers) and (under not in BACKGROUND or (under == "docs" and not draft.files.ships))
        verdict = first_verdict(draft, sizes)
        choices.append(Choice(draft, verdict.odds, verdict.addition, listed, under))
    # Work since the changelog was last written, or from before it cited any, was not passed over.
    written = [at for at, choice in enumerate(choices) if choice.listed]
    return choices[written[0] : written[-1] + 1] if written else []


def _usually_cites(changelog: ChangelogText) -> bool:
    """If not, work whose number is missing may well be listed."""
    items = (item for release in changelog.newest_first for section in release.sections for item in section.items)
    citing = [bool(item.numbers) for item in islice(items, _LATEST_ITEMS)]
    return sum(citing) >= _LEAST_SHARE_CITING * len(citing)


def _cited(changelog: ChangelogText) -> dict[str, str | None]:
    """The numbers in its latest releases, each with the section that it is under, if that is known."""
    cited: dict[str, str | None] = {}
    items = 0
    for release in changelog.newest_first:
        for section in release.sections:
            items += len(section.items)
            for item in section.items:
                under = section.kind or parse_subject(item.text[:80]).declared
                if _MIXED.search(f"{section.title} {item.text[:15]}"):
                    under = None
                for number in item.numbers:
                    cited.setdefault(number, under)
        if items > _MOST_ITEMS:
            break
    return cited
