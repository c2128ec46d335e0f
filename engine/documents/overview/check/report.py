"""The check of one document."""

from dataclasses import dataclass, replace
from pathlib import Path

from repotell.engine.code.sources import Sources
from repotell.engine.documents.overview.check.mentions import Mention, mentions_in
from repotell.engine.documents.overview.check.names import lost_names, name_in
from repotell.engine.documents.overview.check.places import Places
from repotell.engine.documents.overview.check.stale import Stale
from repotell.engine.documents.overview.check.tree import Fate, Tree
from repotell.engine.forges.citations import SHORT_HASH
from repotell.engine.git.objects import MAX_FILE_BYTES, source_text
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.engine.text.paths import Role, classify, sniff
from repotell.engine.text.templates import render
from repotell.errors import RequestError
from repotell.job import Job


@dataclass(frozen=True, kw_only=True)
class DocumentCheck(Document):
    file: str
    stale: tuple[Stale, ...]


def check_document(repository: Repository, job: Job, file: Path) -> DocumentCheck:
    """`file` is taken from the repository's root if it is not found from the current folder."""
    file = _found(repository, file.expanduser())
    path = file.relative_to(repository.root).as_posix() if file.is_relative_to(repository.root) else ""
    mentions = list(mentions_in(_text(file)))
    if path and classify(path) is Role.CHANGELOG:
        mentions = [replace(mention, of_the_past=True) for mention in mentions]
    history = repository.history
    head = history.head()
    if history.shallow or history.partial:
        job.warn("This clone lacks part of its history, so a name that went before then is not noticed.")
    job.progress("Checking the document")
    written = history.rev_list([head], path=path, merges=False, job=job) if path else []
    stale = _stale(Tree(repository, job), mentions, path, written)
    name = path or str(file)
    markdown = render("overview_check", file=name, stale=stale, short=SHORT_HASH)
    warnings = tuple(job.warnings)
    return DocumentCheck(title=f"Check of {name}", markdown=markdown, warnings=warnings, file=name, stale=tuple(stale))


def _found(repository: Repository, file: Path) -> Path:
    places = [file, repository.root / file]
    if not Path.cwd().is_relative_to(repository.root):  # `--repo other --check README.md` means the other's
        places.reverse()
    if place := next((place for place in places if place.is_file()), None):
        return place.resolve()
    raise RequestError(f"There is no file {file}.", "Give the Markdown file to check.")


def _text(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise RequestError(f"{file} cannot be read: {error.strerror}.", "Give the Markdown file to check.") from error
    if len(content) > MAX_FILE_BYTES or sniff(content) is Role.BINARY:
        raise RequestError(f"{file} is not a text file of at most 2 MB.", "Give the Markdown file to check.")
    return source_text(content)


def _stale(tree: Tree, mentions: list[Mention], path: str, written: list[str]) -> list[Stale]:
    sources = Sources(tree.repository, tree.snapshot, tree.job)
    places = Places(tree, sources, path, written[0] if written else None, mentions)
    found: dict[Mention, Stale] = {}
    names: dict[Mention, str] = {}
    for mention in mentions:
        tree.job.check()
        if stale := places.link(mention) if mention.form == "link" else places.path(mention):
            found[mention] = stale
        if mention.form != "command" and not mention.of_the_past and (not stale or stale.kind == "symbol"):
            if mention.form == "span":
                names[mention] = name_in(mention.text)
            elif "://" not in mention.text:
                names[mention] = name_in(mention.label)
    lost = lost_names(tree, sources, set(filter(None, names.values())), written)
    found |= {mention: _lost(mention, lost[name]) for mention, name in names.items() if name in lost}
    return sorted(dict.fromkeys(found.values()), key=lambda stale: stale.line)


def _lost(mention: Mention, fate: Fate) -> Stale:
    problem = "was renamed" if fate.now else "was removed"
    return Stale(mention.line, "symbol", mention.label or mention.text, problem, *fate)
