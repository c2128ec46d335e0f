"""A repository's history. git decides what is reachable, and the index saves reading any commit twice."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from repotell.engine.git.config import check_repository, is_partial
from repotell.engine.git.log import Signature, read_commits, read_signatures
from repotell.engine.git.refs import Tag, read_refs, read_tags
from repotell.engine.git.revisions import Revisions
from repotell.engine.git.runner import Checkout, Git
from repotell.engine.git.search import LogSearch
from repotell.engine.history.deployments import REFS, Apart, apart_from, deployment_refs
from repotell.engine.history.people import People, Person, merge_signatures
from repotell.engine.team import Team, read_team
from repotell.errors import GitError, RequestError
from repotell.indexes.cache import Cache, digest
from repotell.indexes.database import Database, rows_a_transaction
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit, HistoryIndex
from repotell.job import Job

_BATCH = 1500
_READERS = min(4, os.cpu_count() or 1)
_LATEST = "latest"
_REPLACE = "refs/replace"
_JOINERS = ("repotell.engine.history", "repotell.engine.text.folding")


class History(Revisions):
    def __init__(self, checkout: Checkout, index: HistoryIndex, results: Database) -> None:
        super().__init__(Git(checkout.root))
        self._checkout = checkout
        self._index = index
        self.results = results
        self._tags = Cache(results, "tags", list[Tag])
        self._signatures = Cache(results, "signatures", list[Signature])
        self._everyone = Cache(results, "everyone", tuple[list[str], list[Signature]])
        self._deployments = Cache(results, "deployments", Apart, fingerprint("repotell.engine.history.deployments"))
        self._people: tuple[str, People] | None = None

    def head(self) -> str:
        if head := self.resolve("HEAD"):
            return head
        check_repository(self.git)
        raise RequestError(f"{self._checkout.root} has no commits yet.", "Make a commit, or check out a branch.")

    def tips(self) -> list[str]:
        """What HEAD and every branch and tag name. It changes whenever the history does."""
        refs = read_refs(self.git, *REFS)
        return sorted({self.head(), *refs.values()})

    def own_tips(self, job: Job) -> list[str]:
        """Those of `tips` that are no deployment branch's."""
        return self._own_tips(self.head(), read_refs(self.git, *REFS), self.shape(), job)

    def _own_tips(self, head: str, refs: dict[str, str], shape: str, job: Job) -> list[str]:
        earlier = self._deployments.get(shape)
        apart = apart_from(self, head, set(refs.values()), self.shallow, earlier, job)
        if apart != earlier:
            self._deployments.put(shape, apart)
        deployments = deployment_refs(refs, apart)
        return sorted({head, *(tip for ref, tip in refs.items() if ref not in deployments)})

    @property
    def team(self) -> Team:
        return read_team(self.git)

    def tags(self) -> list[Tag]:
        refs = read_refs(self.git, "refs/tags")
        return self._tags.fetch(digest(refs), lambda: read_tags(self.git, refs))

    @property
    def shallow(self) -> frozenset[str]:
        """The commits at which a shallow clone is cut; empty for a whole one."""
        file = self._checkout.common_dir / "shallow"
        return frozenset(file.read_text("ascii").split()) if file.exists() else frozenset()

    @cached_property
    def partial(self) -> bool:
        return is_partial(self.git)

    def search(self, job: Job) -> LogSearch:
        return LogSearch(self.git, job, self.partial, self.shallow)

    def shape(self) -> str:
        """Changes when the same hashes start to show other parents or files. Keys of cached history hold it."""
        packs = (
            sorted(pack.name for pack in self._checkout.common_dir.glob("objects/pack/*.pack")) if self.partial else []
        )
        return digest(sorted(self.shallow), self._replacements(), packs)

    def _replacements(self) -> dict[str, str]:
        """Asked for at every reading of commits. That there are none, the files show sooner than git does."""
        folder = self._checkout.common_dir
        packed = folder / "packed-refs"
        is_possible = (folder / "reftable").exists() or (folder / _REPLACE).exists()
        if is_possible or (packed.exists() and _REPLACE.encode() in packed.read_bytes()):
            return read_refs(self.git, _REPLACE)
        return {}

    def warn_if_incomplete(self, job: Job) -> None:
        if self.shallow:
            job.warn("This is a shallow clone, so its history is incomplete. Run `git fetch --unshallow` for the rest.")
        if self.partial:
            job.warn("This is a partial clone, so old file contents may be missing. A full clone gives whole results.")

    def commits(self, shas: Sequence[str], job: Job, *, keep: bool = True) -> list[Commit]:
        """The commits of these whole hashes, in their order. Only those not yet indexed are read from git.

        Without `keep` they are not indexed, which is quicker where they will not be asked for again.
        """
        self._index.reshape(self.shape())
        found = self._index.load(shas)
        for batch in self._read([sha for sha in dict.fromkeys(shas) if sha not in found], job, keep=keep):
            found.update((commit.sha, commit) for commit in batch)
        return [found[sha] for sha in shas]

    def sync(self, job: Job) -> int:
        """Index every reachable commit, forget the rest, and return how many there are."""
        self._index.reshape(self.shape())
        stored = self._index.hashes()
        reachable = self.rev_list(self.tips(), job=job)
        if unreachable := stored.difference(reachable):
            self._index.remove(unreachable)
        for _ in self._read([sha for sha in reachable if sha not in stored], job):
            pass
        return len(reachable)

    def _read(self, shas: Sequence[str], job: Job, *, keep: bool = True) -> Iterator[list[Commit]]:
        """They are stored as they come, so an interrupted run resumes from there."""

        def read(start: int) -> list[Commit]:
            return read_commits(self.git, shas[start : start + _BATCH], job, partial=self.partial)

        starts = range(0, len(shas), _BATCH)
        unstored: list[Commit] = []
        with ThreadPoolExecutor(_READERS) as pool:
            reading = [pool.submit(read, start) for start in starts[:_READERS]]
            for start in starts:
                job.progress("Reading commits", start, len(shas))
                batch = reading.pop(0).result()
                if (later := start + _READERS * _BATCH) < len(shas):
                    reading.append(pool.submit(read, later))
                unstored += batch if keep else []
                if unstored and (start == starts[-1] or len(unstored) >= rows_a_transaction(len(shas), _BATCH)):
                    self._index.add(unstored)
                    unstored = []
                yield batch

    def signatures(self, commit: str, job: Job) -> list[Signature]:
        """Every author in the history of one commit."""
        return self._signatures.fetch(digest(commit, self.shape()), lambda: read_signatures(self.git, [commit], job))

    def people(self, job: Job) -> People:
        """Every author on any branch or tag."""
        head, refs, shape = self.head(), read_refs(self.git, *REFS), self.shape()
        key = digest(head, refs, shape, People.mailmap_state(self._checkout))
        if not self._people or self._people[0] != key:
            kept = Cache(self.results, "people", tuple[str, list[Person], list[Signature]], fingerprint(*_JOINERS))
            stored = kept.get(_LATEST)
            if not stored or stored[0] != key:
                joined = self._joined_people(head, refs, shape, job)
                stored = key, joined.all, list(joined.signatures.values())
                kept.put(_LATEST, stored)
            self._people = key, People(stored[1], {signature.identity: signature for signature in stored[2]})
        return self._people[1]

    def _joined_people(self, head: str, refs: dict[str, str], shape: str, job: Job) -> People:
        tips, own_tips = sorted({head, *refs.values()}), self._own_tips(head, refs, shape, job)
        own = self._all_signatures(own_tips, shape, job)
        deployed = [*set(tips).difference(own_tips), *(f"^{tip}" for tip in own_tips)]
        others = []
        if tips != own_tips:
            others = self._signatures.fetch(
                digest(tips, own_tips, shape), lambda: read_signatures(self.git, deployed, job)
            )
        return People.of_signatures(self._checkout, [*own, *others], own)

    def _all_signatures(self, tips: list[str], shape: str, job: Job) -> list[Signature]:
        earlier_tips, signatures = self._everyone.get(shape) or ([], [])
        if earlier_tips != tips:
            if not self._grew(earlier_tips, tips):
                earlier_tips, signatures = [], []
            added = read_signatures(self.git, [*tips, *(f"^{tip}" for tip in earlier_tips)], job)
            signatures = merge_signatures([*signatures, *added])
            self._everyone.put(shape, (tips, signatures))
        return signatures

    def _grew(self, earlier_tips: list[str], tips: list[str]) -> bool:
        """Whether history was only added to."""
        try:
            return bool(earlier_tips) and not self.rev_list([*earlier_tips, *(f"^{tip}" for tip in tips)], limit=1)
        except GitError:  # an earlier tip has been pruned
            return False
