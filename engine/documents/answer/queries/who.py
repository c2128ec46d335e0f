"""Who wrote some code, and who can be asked about it today."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.code.grouping import grouped
from repotell.engine.documents.answer.queries.holdings import authored_files, holdings_of, holdings_of_commits
from repotell.engine.documents.answer.queries.result import Result, bold, some, table
from repotell.engine.documents.answer.queries.scope import Scope, sources_of
from repotell.engine.documents.answer.queries.targets import Target, find_target
from repotell.engine.history.change_kinds import is_cosmetic, is_upkeep
from repotell.engine.history.people import Person
from repotell.engine.ownership.codeowners import read_codeowners
from repotell.engine.ownership.knowledge import Holdings
from repotell.engine.ownership.team import YEAR
from repotell.engine.text.markdown import code, text
from repotell.engine.text.templates import counted, day, percent
from repotell.indexes.history import Commit

_SHOWN = 5
_MOST_BLAMED = 150
_MOST_READ = 1000
_SWEEPING_FILES = 50
_RECENT_YEARS = 2
_REAL_SHARE, _REAL_COMMITS = 0.05, 2


@dataclass(frozen=True)
class _Stake:
    """`recent` counts real work in the last years. `score` weighs their lines and their commits alike."""

    person: Person
    lines: int
    commits: int
    recent: int
    last: int
    score: float


def answer(scope: Scope) -> Result | None:
    if not scope.query.subject:
        return _of_project(scope)
    if not (target := find_target(scope)):
        return None
    if not scope.names.paths_like(target.paths[0]) and not scope.entries(target.paths):
        return Result(f"There is no {target.label}, now or in the history.", "who knows a path", found=False)
    holdings, commits, is_whole = _evidence(scope, target)
    wrote = scope.query.says("wrote")
    read_as = f"who {'wrote' if wrote else 'knows'} {target.label}, by blame and by commits, with bots left out"
    if target.guessed:
        read_as += f". That is the code that best fits “{text(scope.query.subject.topic)}”"
    stakes = _stakes(scope, holdings, commits)
    if not stakes or (scope.history.shallow and not holdings.traced):
        return Result(f"This clone does not hold the commits that wrote {target.label}.", read_as, found=False)
    by_lines = sorted(stakes, key=lambda stake: -stake.lines)
    if wrote:
        lead, stakes = _wrote(target, holdings, by_lines), by_lines
    else:
        lead = _to_ask(scope, target, holdings, stakes, by_lines[0])
    rows = [
        (_name(scope, stake.person), stake.lines, stake.commits, day(stake.last) if stake.last else "")
        for stake in stakes[:_SHOWN]
    ]
    blocks = [table(("Person", "Lines today", "Commits", "Last change"), rows), _declared(scope, target)]
    if not is_whole:
        blocks.append(f"Lines are counted in its {_MOST_BLAMED} longest files.")
    return Result(lead, read_as, blocks, [*sources_of(commits[:1]), *target.sources(scope)])


def _evidence(scope: Scope, target: Target) -> tuple[Holdings, list[Commit], bool]:
    if target.lines:
        lines = Counter[str | None]()
        for span in target.blame(scope):
            lines[span.commit] += span.end_line - span.start_line + 1
        return holdings_of_commits(scope, lines), scope.load(filter(None, lines)), True
    files = authored_files(scope, target.paths)
    commits = scope.load(entry.sha for entry in scope.entries(target.paths))
    return Holdings.sum(holdings_of(scope, files[:_MOST_BLAMED]).values()), commits, len(files) <= _MOST_BLAMED


def _is_real(commit: Commit) -> bool:
    is_sweep = len(commit.changes) > _SWEEPING_FILES and all(change.status != "A" for change in commit.changes)
    return not (is_sweep or is_cosmetic(commit) or is_upkeep(commit))


def _stakes(scope: Scope, holdings: Holdings, commits: Sequence[Commit]) -> list[_Stake]:
    """The weightiest first. A commit counts half as much with each year."""
    team = scope.team
    written = grouped((scope.person(commit.author), commit) for commit in commits)
    real = {commit.sha for commit in commits[:_MOST_READ] if _is_real(commit)}
    weights = {c.sha: 0.5 ** (max(team.newest - c.authored, 0) / YEAR) for c in commits if c.sha in real}
    total, stakes = sum(weights.values()) or 1, []
    for person in (person for person in {*holdings.held, *written} if not person.bot):
        own = written.get(person, [])
        recent = sum(commit.sha in real and team.is_recent(commit.authored, _RECENT_YEARS) for commit in own)
        score = holdings.known.get(person, 0) / (holdings.lines or 1) + sum(weights.get(c.sha, 0) for c in own) / total
        last = max((commit.authored for commit in own), default=0)
        stakes.append(_Stake(person, holdings.held[person], len(own), recent, last, score))
    return sorted(stakes, key=lambda stake: (-stake.score, stake.person.name))


def _share(stake: _Stake, holdings: Holdings) -> str:
    return f"{percent(stake.lines / (holdings.lines or 1))} of its {counted(holdings.lines, 'line')}"


def _wrote(target: Target, holdings: Holdings, by_lines: Sequence[_Stake]) -> str:
    first = by_lines[0]
    if first.lines == holdings.lines:
        return f"{bold(first.person.name)} wrote {target.label}: {counted(holdings.lines, 'line')}, by blame."
    most = "most" if first.lines * 2 > holdings.lines else "the largest part"
    return f"{bold(first.person.name)} wrote {most} of {target.label}: {_share(first, holdings)}, by blame."


def _to_ask(scope: Scope, target: Target, holdings: Holdings, stakes: Sequence[_Stake], author: _Stake) -> str:
    able = (
        stake
        for stake in stakes
        if stake.recent >= _REAL_COMMITS or stake.lines >= max(_REAL_SHARE * holdings.lines, 1)
        if scope.team.is_working(stake.person)
    )
    best = next(able, None)
    wrote = f"{bold(author.person.name)} wrote the most, {_share(author, holdings)}"
    if not scope.team.is_active(author.person):
        wrote += f", but has not committed since {day(author.person.last)}"
    if not best:
        return f"Nobody who is still active has done much in {target.label}. {wrote}."
    reasons = [f"wrote {_share(best, holdings)}"] if best.lines else []
    if best.recent:
        recent = sum(stake.recent for stake in stakes)
        made = f"{best.recent:,} of its {recent:,} substantial changes"
        if best.recent == recent:
            made = "its only substantial change" if recent == 1 else f"all {recent:,} of its substantial changes"
        reasons.append(f"made {made} in the last two years")
    lead = f"Ask {bold(best.person.name)} about {target.label}: they {' and '.join(reasons)}."
    return lead if best is author else f"{lead} {wrote}."


def _name(scope: Scope, person: Person) -> str:
    return person.name if scope.team.is_active(person) else f"{person.name} (inactive)"


def _declared(scope: Scope, target: Target) -> str:
    found = read_codeowners(scope.git, scope.head)
    if not found or not (owners := found.of(target.paths[0])):
        return ""
    return f"{scope.links.file(found.path)} names {some(list(map(code, owners)), _SHOWN)}."


def _of_project(scope: Scope) -> Result:
    """Blame of a whole repository is slow, and the ownership report has it."""
    wrote = scope.query.says("wrote")
    entries = [entry for entry in scope.entries() if not entry.is_merge]
    people = (scope.person(entry.author) for entry in entries if wrote or scope.team.is_recent(entry.time))
    counts = Counter(person for person in people if not person.bot)
    when = "" if wrote else " in the year before the newest commit"
    read_as = f"who made the most commits{when}. For surviving lines, ask who owns what"
    if not counts:
        return Result(f"No person committed{when}.", read_as, found=False)
    (first, count), *_ = ranked = counts.most_common(_SHOWN)
    lead = f"{bold(first.name)} did the most: {count:,} of the {counted(counts.total(), 'commit')} by people{when}."
    return Result(lead, read_as, [table(("Person", "Commits"), [(person.name, n) for person, n in ranked])])
