"""The changelog lines and news fragments that commits add: their authors' own words for users."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from repotell.engine.documents.notes.changelogs.items import PLACEHOLDER, Item
from repotell.engine.documents.notes.item_text import cited_in, is_generated, plain_words
from repotell.engine.git.diffs import headed_patches
from repotell.engine.git.objects import read_blobs, source_text
from repotell.engine.history.vocabulary import section_of_heading
from repotell.engine.repository import Repository
from repotell.engine.text.paths import ROLE_RULES, Role, classify, is_news_fragment
from repotell.engine.text.redaction import redact
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Change, Commit
from repotell.job import Job

MOST_LINES = 6
"""A commit that adds more is writing up a release, not describing itself."""

_BULLET = re.compile(r"( {0,4})[-*+o] +(\S.*)")
_HEADING = r"^(#+ .*|[A-Z0-9\[].{0,40})$"
_NEW_FILE = re.compile(r"(?m)\n\+\+\+ b/(.*?)\t?$")
_RELEASE = re.compile(rb"(?im)^(?:#+ .{0,40}?|.{0,40}?(?=.*\r?\n[=~-]{3})|\[?v?)(?:\d\.\d|\d{4}-\d\d|unreleased)")
_RENO = re.compile(r"^(\w+):\n *- +(?:[|>]-?\n)?(.+(?:\n +[^\s-].*)*)", re.MULTILINE)
_CHANGIE = re.compile(r"^kind: (.+)\nbody: (?:[|>]-?\n)?(.+(?:\n +\S.*)*)", re.MULTILINE)


class Note(Struct, frozen=True):
    """`origin` tells a later version of the same note from a new one. `section` is from its heading or file name."""

    text: str
    section: str | None
    issues: tuple[str, ...]
    origin: str
    file: str = ""
    details: tuple[str, ...] = ()
    generated: bool = False

    @property
    def name(self) -> str:
        return self.origin.partition(" ")[2]

    @property
    def is_new(self) -> bool:
        return self.origin.startswith("new ")

    @property
    def is_fragment(self) -> bool:
        return self.name == self.file


def added_notes(repository: Repository, commits: Iterable[Commit], job: Job) -> dict[str, list[Note]]:
    """By commit. Kept once read, since diffs cost far more than the rest of a commit."""
    edits = defaultdict(list)
    for commit in commits:
        for change in commit.changes:
            if change.new_blob and classify(change.path) is Role.CHANGELOG:
                edits[commit.sha].append(change)
    touching = {sha: logs for sha, logs in edits.items() if len(logs) <= MOST_LINES}
    rules = fingerprint(__name__, plain_words.__module__, Item.__module__, "notes/vocabulary.toml", *ROLE_RULES)
    cache = repository.cache("news", list[Note], rules + repository.history.shape())
    notes = cache.get_many(touching)
    if unread := {sha: logs for sha, logs in touching.items() if sha not in notes}:
        found: dict[str, list[Note]] = {sha: [] for sha in unread}
        for sha, note in (*_fragments(repository, unread, job), *_changelog_lines(repository, unread, job)):
            found[sha].append(note)
        cache.put_many(found)
        notes |= found
    return notes


def _fragments(repository: Repository, logs: dict[str, list[Change]], job: Job) -> Iterator[tuple[str, Note]]:
    holders = defaultdict(list)
    for sha, changes in logs.items():
        for change in changes:
            if change.new_blob and is_news_fragment(change.path):
                holders[change.new_blob].append((sha, change))
    for blob, content in read_blobs(repository.git, holders, job):
        for sha, change in holders[blob]:
            if note := fragment_note(
                change.path, source_text(content[:4000]), "new" if change.status == "A" else "edit"
            ):
                yield sha, note


def fragment_note(path: str, content: str, state: str) -> Note | None:
    front, text = re.fullmatch(r"(?s)(---\n.*?\n---\n)?(.*)", content).groups("")  # type: ignore[union-attr]
    *_, folder, name = f"/{path}".split("/")
    number, *kinds = name.split(".")
    level = "major" if re.search(r": *['\"]?major", front) else ""
    headings = [*kinds, level, folder.replace("changes", "")]
    words = text.strip().partition("\n\n")[0]
    if name.endswith((".yaml", ".yml")):
        kind, words = _from_yaml(front + text)
        headings.insert(0, kind)
    section = next(filter(None, map(section_of_heading, headings)), None)
    note = note_of(words, section, f"{state} {path}", [f"#{number}"] if number.isdigit() else [])
    return note and replace(note, file=path)


def _from_yaml(text: str) -> tuple[str, str]:
    """The kind and first paragraph of a note as reno keeps it, or as changie does. Anything else has no words."""
    if match := _RENO.search(text) or _CHANGIE.search(text):
        return match[1], match[2].strip().strip("'\"")
    return "", ""


def _changelog_lines(repository: Repository, logs: dict[str, list[Change]], job: Job) -> Iterator[tuple[str, Note]]:
    edits = [(sha, change) for sha, changes in logs.items() for change in changes if not is_news_fragment(change.path)]
    # In a folder, release-notes.md may be a page about them. A log names its releases.
    nested = {change.path: change.new_blob or "" for _, change in edits if "/" in change.path}
    listing = {blob for blob, content in read_blobs(repository.git, nested.values(), job) if _RELEASE.search(content)}
    edits = [(sha, change) for sha, change in edits if change.path not in nested or nested[change.path] in listing]
    if not edits:
        return
    # git names the heading above each hunk, which saves reading the files.
    paths = list({change.path for _, change in edits})[:200]
    for sha, diff in headed_patches(repository.git, dict(edits), paths, _HEADING, job).items():
        _, *parts = _NEW_FILE.split(diff)
        for path, hunks in zip(parts[::2], parts[1::2], strict=True):
            yield from ((sha, replace(note, file=path)) for note in bullet_notes(hunks))


def bullet_notes(diff: str) -> Iterator[Note]:
    if len(bullets := new_bullets(diff)) <= MOST_LINES:
        for heading, text in bullets:
            origin = f"new {redact(text)[:40]}"
            if note := note_of(text, section_of_heading(heading.strip("#*[ ")), origin, ()):
                yield note


def new_bullets(diff: str) -> list[tuple[str, str]]:
    """Each list item that a diff without context adds, with its heading. Edited and moved items are not new."""
    bullets: list[list[str]] = []
    removed = set()
    for header, hunk in re.findall(r"(?m)^@@ [^@]+@@(.*)\n((?:[-+\\].*\n?)*)", diff):
        lines, heading, indent = hunk.split("\n"), header.strip(), None
        gone = [match[2][:30] for line in lines if line[:1] == "-" and (match := _BULLET.match(line[1:]))]
        removed.update(gone)
        for line in (line[1:] for line in lines if line[:1] == "+"):
            match = _BULLET.match(line)
            if match and (indent is None or len(match[1]) <= indent):
                indent = len(match[1])
                bullets.append([heading, match[2], "edited" if gone else "open"])
            elif line[:1] == " " and line.strip() and not match and indent is not None and bullets[-1][2] == "open":
                bullets[-1][1] += f" {line.strip()}"
            else:
                if indent is not None and bullets[-1][2] == "open":
                    bullets[-1][2] = "closed"
                if re.match(r"#+ |[A-Z0-9\[].{0,40}$", line):
                    heading, indent = line, None
    return [(heading, text) for heading, text, state in bullets if state != "edited" and text[:30] not in removed]


def note_of(
    written: str, section: str | None, origin: str, issues: Sequence[str], points: Sequence[str] = ()
) -> Note | None:
    """`points` are those listed beneath it."""
    whole = " ".join(redact(written[:2000]).split()).removeprefix("- ").removeprefix("* ")
    details = tuple(filter(None, (plain_words(redact(point[:2000])) for point in points)))
    text = plain_words(whole.removesuffix(":") if details else whole).removesuffix(":")
    if (not text and not section) or (text and PLACEHOLDER.fullmatch(text)):
        return None
    cited = tuple(dict.fromkeys([*issues, *cited_in(whole)]))
    return Note(text, section, cited, origin, details=details, generated=is_generated(whole))
