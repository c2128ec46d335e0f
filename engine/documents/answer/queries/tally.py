"""Counts and rankings: of commits by person, file, folder, release or date, and of today's files and lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.code.languages import language_of, languages
from repotell.engine.documents.answer.queries.holdings import authored_files
from repotell.engine.documents.answer.queries.query import Query, Unit
from repotell.engine.documents.answer.queries.result import Result, bold, table
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.documents.answer.queries.targets import Target, named_after
from repotell.engine.documents.days import day_of
from repotell.engine.git.log import Entry
from repotell.engine.history.pull_requests import pull_request_of
from repotell.engine.text.markdown import Markdown, code, text
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, within_any
from repotell.engine.text.templates import counted, day, listing, percent

_SHOWN = 5
_MOST_PERIODS = 24
_DATE_LENGTHS = {Unit.YEARS: 4, Unit.MONTHS: 7, Unit.DAYS: 10}
_NOUNS = {
    Unit.PEOPLE: "person",
    Unit.FILES: "file",
    Unit.FOLDERS: "folder",
    Unit.RELEASES: "release",
    Unit.YEARS: "year",
    Unit.MONTHS: "month",
    Unit.DAYS: "day",
}


def answer(scope: Scope) -> Result:
    """A topic narrows the count to the code that is named after it. One that cannot is never passed over."""
    query, path = scope.query, scope.query.subject.path
    topic = "" if _language(query) and _is_of_tree(query) else query.subject.topic
    if topic and not path and (target := named_after(scope, topic)):
        return _tally(scope, target)
    result = _tally(scope, Target(scope.place(path), [path]) if path else None)
    if not (topic and result.found):
        return result
    reason = "" if path else " names no file or folder, and"  # beside a path, none was looked for
    lead = f"“{text(topic)}”{reason} was left out of the count. {result.lead}"
    return replace(result, lead=lead, found=False)


def _tally(scope: Scope, target: Target | None) -> Result:
    query, paths = scope.query, target.paths if target else ()
    units = _units(query)
    if _is_uncountable(query):
        lead = "That cannot be counted or ranked here. Commits, people, releases, files and lines can."
        return Result(lead, "a count or a ranking", found=False)
    groups = [unit for unit in units if unit in _NOUNS]
    is_count = query.says("count") and not query.says("rank") and "who" not in query.cues[:2]
    if _is_of_tree(query):
        return _of_tree(scope, target, units, is_count=is_count)
    entries = scope.entries(paths)
    where = (f" to {target.label}" if target else "") + scope.by + scope.span
    if not entries:
        newest = f"The newest commit on this branch is from {day(scope.team.tip.authored)}."
        return Result(f"There are {bold('no commits')}{where}. {newest}", f"a count of the commits{where}")
    if units[0] is Unit.REQUESTS:
        return _requests(scope, entries, where)
    if not groups or (is_count and units[0] in (Unit.COMMITS, Unit.LINES)):
        return _commits(scope, entries, where)
    entries = [entry for entry in entries if not entry.is_merge]
    return _grouped(scope, paths, entries, groups[0], where, is_count=is_count)


def _is_narrowed(query: Query) -> bool:
    return query.filter.is_bounded or bool(query.filter.people)


def _units(query: Query) -> list[Unit]:
    return query.units or [Unit.FILES if query.filter.role and not _is_narrowed(query) else Unit.COMMITS]


def _is_of_tree(query: Query) -> bool:
    units = _units(query)
    is_of_history = Unit.COMMITS in units or query.says("changed") or _is_narrowed(query)
    if query.says("rank") and Unit.LINES not in units:  # files are ranked by length only if that is asked for
        is_of_history = True
    return Unit.LANGUAGES in units or (not is_of_history and units[0] in (Unit.FILES, Unit.LINES))


def _is_uncountable(query: Query) -> bool:
    """Whether it asks how many there are of some other thing, or for an order that is not by size."""
    if query.says("count"):
        return not (query.units or query.filter.role or query.says("changed", "cadence"))
    return query.says("first") and not query.says("rank") and query.units[:1] == [Unit.FILES]


def _commits(scope: Scope, entries: Sequence[Entry], where: str) -> Result:
    merges, people = sum(entry.is_merge for entry in entries), {scope.person(entry.author) for entry in entries}
    lead = f"There {'is' if len(entries) == 1 else 'are'} {bold(counted(len(entries), 'commit'))}{where}"
    if merges:
        lead += f", or {len(entries) - merges:,} without merges"
    first, last = (day(pick(entry.time for entry in entries)) for pick in (min, max))
    made = f"They date from {first} to {last}" + (f", and have {len(people):,} authors." if len(people) > 1 else ".")
    return Result(f"{lead}.", f"a count of the commits{where} in this branch's history", [made] if entries[1:] else ())


def _requests(scope: Scope, entries: Sequence[Entry], where: str) -> Result:
    requests = map(pull_request_of, scope.load(entry.sha for entry in entries))
    numbers = {request.number for request in requests if request and request.number}
    lead = f"The commits{where} name {bold(counted(len(numbers), 'merged pull request'))}."
    caveat = "One that was rebased without its number leaves no trace in git."
    return Result(lead, f"a count of the pull requests merged{where}", [caveat], found=bool(numbers))


def _grouped(
    scope: Scope, paths: Sequence[str], entries: Sequence[Entry], unit: Unit, where: str, *, is_count: bool
) -> Result:
    query, noun = scope.query, _NOUNS[unit]
    if query.filter.role and unit is Unit.FILES:
        noun = f"{query.filter.role} {noun}"
    counts, aside = _counts(scope, paths, entries, unit)
    read_as = f"the commits{where} for each {noun}, merges{' and bots' if unit is Unit.PEOPLE else ''} aside"
    if not counts:
        return Result(f"No {noun} has commits{where}.", read_as, [aside])
    ranked = counts.most_common()[:: -1 if query.says("least") else 1]
    leaders = [Markdown(f"**{name}**") for name, count in ranked if count == ranked[0][1]]
    most = "fewest" if query.says("least") else "most"
    lead = f"{listing(leaders[:_SHOWN])} {'made' if unit is Unit.PEOPLE else 'had'} the {most} commits{where}"
    lead += f"{f' of any {noun}' if unit is Unit.FILES else ''}: {ranked[0][1]:,}{' each' if leaders[1:] else ''}"
    lead += f" of {len(entries):,}."
    if is_count:
        total = bold(counted(len(counts), noun, "people" if unit is Unit.PEOPLE else ""))
        lead = f"{total} {'made' if unit is Unit.PEOPLE else 'had'} commits{where}."
    shown = ranked[: query.limit or _SHOWN]
    if unit in _DATE_LENGTHS and not query.limit and len(ranked) <= _MOST_PERIODS:
        shown = sorted(ranked)
    rows = [(Markdown(name), count) for name, count in shown]
    return Result(lead, read_as, [table((noun.capitalize(), "Commits"), rows), aside])


def _counts(scope: Scope, paths: Sequence[str], entries: Sequence[Entry], unit: Unit) -> tuple[Counter[str], str]:
    """By each group's name in Markdown, with a word on what was set aside."""
    if unit is Unit.PEOPLE:
        people = Counter(scope.person(entry.author) for entry in entries)
        label, bots = scope.names.directory(scope.job).label, sum(n for person, n in people.items() if person.bot)
        namesakes = Counter(person.name for person in people)
        counts = {text(label(p) if namesakes[p.name] > 1 else p.name): n for p, n in people.items() if not p.bot}
        return Counter[str](counts), f"Bots made {bots:,} of the {len(entries):,} commits." if bots else ""
    if unit in _DATE_LENGTHS:
        return Counter(str(day_of(entry.time))[: _DATE_LENGTHS[unit]] for entry in entries), ""
    if unit is Unit.RELEASES:
        return Counter(text(tag.name) for tag in scope.shipped_in(entry.sha for entry in entries).values() if tag), ""
    touched, renamed = Counter[str](), dict[str, str]()
    for commit in scope.load(entry.sha for entry in entries):
        latest = {change: renamed.get(change.path, change.path) for change in commit.changes}
        renamed |= {change.old_path: path for change, path in latest.items() if change.old_path}
        wanted = {path for path in latest.values() if _is_wanted(scope, path) and within_any(path, paths)}
        touched.update(wanted if unit is Unit.FILES else {f"{path.rpartition('/')[0] or '.'}/" for path in wanted})
    return Counter({str(code(path)): count for path, count in touched.items()}), ""


def _is_wanted(scope: Scope, path: str) -> bool:
    role, wanted = classify(path), scope.query.filter.role
    return role is wanted if wanted else role not in NOT_AUTHORED


def _language(query: Query) -> str | None:
    """The one that is named. In lower case, a title such as "go" may be any word, unless it is the topic."""
    named = (
        name
        for name, one in languages().items()
        if f" {one.title} " in query.text or one.title.lower() == query.subject.topic.lower()
    )
    return next(named, None)


def _of_tree(scope: Scope, target: Target | None, units: Sequence[Unit], *, is_count: bool) -> Result:
    query, paths = scope.query, target.paths if target else ()
    role = query.filter.role or (Role.SOURCE if Unit.LANGUAGES in units else None)
    every = authored_files(scope, paths)
    files = [file for file in every if not role or file.role is role]
    where = f" in {target.label}" if target else ""
    noun = f"{role} file" if role else "file"
    if named := _language(query):
        files, noun = [file for file in files if language_of(file.path) == named], f"{languages()[named].title} {noun}"
    read_as = f"the lines of each {noun}{where} at HEAD, with binary, generated, vendored, lock and empty files aside"
    if not files:
        return Result(f"There is no {noun}{where}.", read_as)
    lines, numbers = Counter[str](), Counter[str]()
    for file in files:
        title = languages()[name].title if (name := language_of(file.path)) else "Other"
        lines[title] += file.lines
        numbers[title] += 1
    rows = [(title, numbers[title], count) for title, count in lines.most_common(_SHOWN)]
    by_language = table(("Language", "Files", "Lines"), rows)
    if Unit.LANGUAGES in units:
        title, _, count = rows[0]
        lead = f"It is written mostly in {bold(title)}: {percent(count / lines.total())} of its lines of source."
        return Result(lead, read_as, [by_language], found=title != "Other")
    if query.says("rank") and not is_count:
        lead = (
            f"The longest {noun}{where} is {scope.place(files[0].path)}, with {bold(counted(files[0].lines, 'line'))}."
        )
        longest = [(code(file.path), file.lines) for file in files[: query.limit or _SHOWN]]
        return Result(lead, read_as, [table(("File", "Lines"), longest)])
    number, length = bold(counted(len(files), noun)), bold(counted(lines.total(), "line"))
    lead = f"People wrote {number}{where}, with {length}."
    if not (role or named):
        source = [file.lines for file in files if file.role is Role.SOURCE]
        tracked = sum(within_any(path, paths) for path in scope.names.files)
        lead += f" Of those, {len(source):,} are source, with {counted(sum(source), 'line')}."
        lead += f" Git tracks {counted(tracked, 'file')} in all."
    return Result(lead, read_as, [by_language])
