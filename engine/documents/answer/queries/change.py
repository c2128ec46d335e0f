"""One commit or pull request: what it did, who made it and which release has it."""

from collections.abc import Sequence

from repotell.engine.documents.answer.queries.result import Result, bold, bullets, some, titled
from repotell.engine.documents.answer.queries.scope import Scope, release_words, sources_of
from repotell.engine.documents.answer.queries.telling import whether_in
from repotell.engine.documents.explain.fate import fate_of
from repotell.engine.documents.explain.things import Commits, find_thing
from repotell.engine.documents.explain.told import Teller
from repotell.engine.history.trailers import credited_reviewers
from repotell.engine.text.markdown import code, quotation
from repotell.engine.text.paths import Role, classify
from repotell.engine.text.templates import counted, day
from repotell.errors import UnknownName
from repotell.indexes.history import Commit

_QUOTED = 600
_SHOWN = 6


def answer(scope: Scope) -> Result | None:
    reference = scope.query.subject.reference
    read_as = f"what {code(reference[:12])} is, who made it and when it shipped"
    try:
        thing = find_thing(scope.repository, scope.job, reference)
    except UnknownName as error:
        return Result(quotation(str(error))[2:], read_as, found=False)
    if not isinstance(thing, Commits):
        return None
    teller, named = Teller(scope.repository, scope.job), scope.load(thing.shas)
    tip, members = named[-1], named
    if tip.is_merge:
        members = scope.load(scope.history.rev_list([tip.sha, f"^{tip.parents[0]}"], merges=False)[::-1]) or named
    fate, first = fate_of(scope.repository, scope.job, tip, members), teller.told(named[0], _QUOTED)
    tag = fate.first_release
    label: str = scope.links.commit(tip.sha)
    if thing.number:
        label = f"{scope.links.pull_request(thing.number)} ({label})"
    authors = some([bold(name) for name in dict.fromkeys(teller.name(commit.author) for commit in members)], 3)
    shipped = f"was first released in {release_words(tag)}" if tag else "is in no release yet"
    lead = f"{label} is {titled(first.title)}, by {authors} on {bold(day(tip.authored))}. It {shipped}."
    for revert in scope.load(sequel.commit for sequel in fate.sequels if sequel.relation == "revert"):
        lead += f" It was reverted on {day(revert.authored)}, by {scope.links.commit(revert.sha)}."
    paths = list(dict.fromkeys(change.path for commit in members for change in commit.changes))
    paths.sort(key=lambda path: classify(path) is not Role.SOURCE)
    blocks = [first.words, *(f"It added to the changelog:\n\n{quotation(note)}" for note in first.logged[:1])]
    if paths:
        blocks.append(f"It changed {counted(len(paths), 'file')}: {some(list(map(code, paths)), _SHOWN)}.")
    if members != [tip]:
        blocks.append(bullets(map(scope.cited, members[:_SHOWN]), len(members) - _SHOWN))
    if scope.query.says("reviewed") and scope.query.says("who"):
        said, is_recorded = _reviewers([tip, *members])
        read_as = f"who reviewed {code(reference[:12])}, by the trailers of its messages"
        return Result(f"{said} {lead}", read_as, blocks, sources_of(named), found=is_recorded)
    return Result(whether_in(scope, tag, tip, is_released=bool(tag)) + lead, read_as, blocks, sources_of(named))


def _reviewers(commits: Sequence[Commit]) -> tuple[str, bool]:
    names = dict.fromkeys(reviewer.name for commit in commits for reviewer in credited_reviewers(commit.body))
    if not names:
        return "Its messages name no reviewer, and a clone does not hold a forge's reviews.", False
    return f"It was reviewed by {some(list(map(bold, names)), _SHOWN)}.", True
