"""Who holds which code: people, areas and the bus factor."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from repotell.engine.documents.owners.kind import OwnersParameters
from repotell.engine.documents.owners.sketch import sketch
from repotell.engine.forges.citations import Links
from repotell.engine.ownership.areas import areas_of
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.inventory import inventory
from repotell.engine.ownership.knowledge import Holdings, read_knowledge
from repotell.engine.ownership.ledger import blame_files, count_traced
from repotell.engine.ownership.risk import KEEPER_LINES, KEEPER_SHARE, Risk, bus_factor, keepers, risk
from repotell.engine.ownership.roster import member_of
from repotell.engine.ownership.sketch import WORTH_A_SKETCH
from repotell.engine.ownership.team import Team
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.engine.text.templates import render
from repotell.job import Job

_TOP_HOLDERS = 3
_SHOWN_PEOPLE = 15


@dataclass(frozen=True)
class Holder:
    """`active`: no bot, and committed in the year before the newest commit."""

    name: str
    email: str
    lines: int
    share: float
    active: bool
    bot: bool


@dataclass(frozen=True)
class Holding:
    """An area or a file. `holders` are its three largest; `keepers` name the active people who know it."""

    path: str
    area: str
    lines: int
    bus_factor: int
    risk: Risk
    holders: tuple[Holder, ...]
    keepers: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Owners(Document):
    """Everything is ordered by lines, most first. `mailmap` has the lines with which git would join the same people."""

    path: str | None
    lines: int
    bus_factor: int
    people: tuple[Holder, ...]
    areas: tuple[Holding, ...]
    files: tuple[Holding, ...]
    mailmap: tuple[str, ...]


def gather(repository: Repository, job: Job, asked: OwnersParameters) -> Owners:
    head, path = repository.history.head(), asked.path
    repository.history.warn_if_incomplete(job)
    files = inventory(repository, head, path, job)
    title, blamer = f"Code ownership of {path or repository.name}", blamer_at(repository, head)
    if job.wants_drafts and len(files) - count_traced(repository, blamer, files) >= WORTH_A_SKETCH:
        sketch(repository, files, path, title, job)
    with ThreadPoolExecutor(1) as pool:  # blame leaves a core idle while it prepares
        gathering = pool.submit(Team.of_repository, repository, head, job)
        stakes = blame_files(repository, blamer, list(files.values()), job)
        team = gathering.result()
    knowledge = read_knowledge(repository, files.values(), stakes, team, job)
    area_of, members = areas_of({name: file.lines for name, file in files.items()}, path), defaultdict(list)
    for name, holdings in knowledge.files.items():
        members[area_of[name]].append(holdings)
    by_area = {area: Holdings.sum(parts) for area, parts in members.items()}
    whole = Holdings.sum(by_area.values())
    people, factor = _holders(whole, team), bus_factor(whole.held.values())
    areas = _largest_first([_holding(area, area, holdings, team) for area, holdings in by_area.items()])
    by_file = _largest_first([_holding(name, area_of[name], part, team) for name, part in knowledge.files.items()])
    joined = [member_of(team.people, person) for person, _ in whole.ranked() if person.links and person.unmapped]
    mailmap = tuple(line for member in joined for line in member.mailmap)
    markdown = render(
        "owners",
        title=title,
        head=head,
        newest=team.newest,
        links=Links.of(repository.git),
        notices=job.warnings,
        lines=whole.lines,
        untraced=whole.lines - whole.held.total(),
        bus_factor=factor,
        people=people,
        shown=_SHOWN_PEOPLE,
        areas=areas,
        divided={area for area in by_area if any(other.startswith(f"{area}/") for other in by_area)},
        files=by_file,
        roles={name: file.role for name, file in files.items()},
        imports=sorted(knowledge.imports),
        joined=joined,
        keeper_share=KEEPER_SHARE,
        keeper_lines=KEEPER_LINES,
    )
    return Owners(
        title=title,
        markdown=markdown,
        path=path,
        lines=whole.lines,
        bus_factor=factor,
        people=people,
        areas=areas,
        files=by_file,
        mailmap=mailmap,
    )


def _holders(holdings: Holdings, team: Team, limit: int | None = None) -> tuple[Holder, ...]:
    return tuple(
        Holder(person.name, person.email, lines, lines / holdings.lines, team.is_active(person), person.bot)
        for person, lines in holdings.ranked()[:limit]
    )


def _holding(path: str, area: str, holdings: Holdings, team: Team) -> Holding:
    return Holding(
        path,
        area,
        holdings.lines,
        bus_factor(holdings.held.values()),
        risk(holdings, team),
        _holders(holdings, team, _TOP_HOLDERS),
        tuple(person.name for person in keepers(holdings, team)),
    )


def _largest_first(holdings: list[Holding]) -> tuple[Holding, ...]:
    return tuple(sorted(holdings, key=lambda holding: (-holding.lines, holding.path)))
