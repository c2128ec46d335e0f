"""The project's platform, its licence, and how to build and test it."""

import re
import tomllib
from collections.abc import Sequence

from repotell import resources
from repotell.engine.code.manifests import Manifest, table
from repotell.engine.code.minimums import declared_minimums
from repotell.engine.documents.answer.queries.dependencies import own_manifests
from repotell.engine.documents.answer.queries.result import Result, bold, bullets, some
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.forges.citations import Source
from repotell.engine.text.markdown import code, quotation, text
from repotell.engine.text.templates import listing

_SHOWN = 8
_OPENING = 3000
_LICENCE_FILE = re.compile(r"(?i)(?:licenses/[^/]+|(?:\w+-)?(?:un)?licen[cs]e[^/]*|copying[^/]*)")
_COPYRIGHT = re.compile(r"(?im)^\W*(copyright (?:\(c\)|©|\d).*)")
_PLATFORMS = {"node": "Node.js", "jdk": "Java", "msrv": "Rust", "golang": "Go", "rustc": "Rust"}
_OPEN_QUESTION = frozenset(("what", "whats", "which", "how", "too", "or"))
_PURPOSES = {"test": "Test", "lint": "Check", "build": "Build", "setup": "Set up", "run": "Run"}
_AIMS = {"Test": "run the tests", "Check": "check it", "Build": "build it", "Set up": "set it up", "Run": "run it"}


def _known(name: str) -> dict[str, str]:
    known: dict[str, str] = tomllib.loads(resources.text("languages/projects.toml"))[name]
    return known


def platform(scope: Scope) -> Result | None:
    said = re.findall(r"[a-z]+", scope.query.text.lower())
    folders = [manifest.folder for manifest in own_manifests(scope)[:1]]
    found = sorted(declared_minimums(scope.snapshot), key=lambda one: one.path.rpartition("/")[0] not in folders)
    asked = [one for one in found if one.platform.lower() in said or one.platform in map(_PLATFORMS.get, said)]
    if not (asked or found):
        return None
    first = (asked or found)[0]
    link = scope.links.file(first.path, first.line)
    lead = f"It needs {bold(f'{first.platform} {first.version}')} or later, as {link} declares: {code(first.written)}."
    is_open = not scope.query.says("whether") and not _OPEN_QUESTION.isdisjoint(said)
    if asked and (version := re.search(r"(?<![\w.])\d+(?:\.\d+)?\b", scope.query.text)) and not is_open:
        lead = f"{'Not by its own account. ' if first.excludes(version[0]) else 'Yes. '}{lead}"
    others = {(one.platform, one.version): one for one in reversed(found) if one.version != first.version}
    lines = [
        f"{text(one.platform)} {text(one.version)} in {scope.links.file(one.path, one.line)}" for one in others.values()
    ]
    listed = re.findall(
        rf"Programming Language :: {re.escape(first.platform)} :: (\d+\.\d+)", scope.snapshot.read(first.path) or ""
    )
    blocks = [f"Its classifiers list {listing(listed)}." if listed else "", bullets(lines[:_SHOWN])]
    sources = [Source(first.path, first.line, first.line)]
    return Result(lead, "the oldest version of its language that a manifest accepts", blocks, sources)


def licence(scope: Scope) -> Result:
    read_as = "the licence that its manifest and its licence files state"
    files = {path: (scope.snapshot.read(path) or "") for path in scope.snapshot.files if _LICENCE_FILE.fullmatch(path)}
    recognised = {path: _licence_in(content) for path, content in files.items()}
    declared = {one.path: stated for one in own_manifests(scope) if (stated := _stated_licence(one))}
    names = list(dict.fromkeys(declared.values())) or list(dict.fromkeys(filter(None, recognised.values())))
    sources = [Source(path) for path in (*declared, *files)]
    if not files and not names:
        return Result("It states no licence: it has no licence file, and no manifest names one.", read_as, found=False)
    lines = [f"{scope.links.file(path)} declares {text(name)}" for path, name in declared.items()]
    for path, name in list(recognised.items())[:_SHOWN]:
        holder = _COPYRIGHT.search(files[path][: _OPENING // 6])
        notice = f": “{text(holder[1].strip())}”" if holder else ""
        lines.append(f"{scope.links.file(path)}{f' has the text of {text(name)}' if name else ''}{notice}")
    if not names:
        path = next(iter(files))
        lead = f"Its licence is in {scope.links.file(path)}, in words of its own or of a licence not known here:"
        return Result(lead, read_as, [quotation(files[path][: _OPENING // 6] + " …")], sources)
    return Result(f"It is licensed under {listing(list(map(bold, names)))}.", read_as, [bullets(lines)], sources)


def _licence_in(content: str) -> str:
    """The one whose telling words come first, since a licence may go on to name others."""
    opening = " ".join(re.sub(r"[*#>]", " ", content[:_OPENING]).split())
    found = ((re.search(pattern, opening, re.IGNORECASE), name) for name, pattern in _known("licences").items())
    return min(((match.start(), name) for match, name in found if match), key=lambda pair: pair[0], default=(0, ""))[1]


def _stated_licence(manifest: Manifest) -> str:
    places = ((), ("project",), ("package",), ("workspace", "package"), ("tool", "poetry"))
    for stated in (table(manifest.data, *keys).get("license") for keys in places):
        name = table(stated).get("text") or stated
        if isinstance(name, str) and len(name) < 80 and not name.upper().startswith("SEE "):
            return name
    return ""


def commands(scope: Scope) -> Result | None:
    from repotell.engine.code.commands import find_commands
    from repotell.engine.code.graph import code_graph

    query = scope.query
    found = find_commands(code_graph(scope.repository, scope.job), query.subject.path or None)
    purpose = next((purpose for cue, purpose in _PURPOSES.items() if query.says(cue)), "Build")
    manifests = own_manifests(scope)
    tools = _tools(scope, manifests, purpose, [command.command for command in found if command.purpose == purpose])
    own = [command for command in found if command.purpose == purpose]
    own = own or [one for one in found if one.purpose == "In CI" and re.search(_known("in_ci")[purpose], one.command)]
    if not (found or tools):
        return None
    if own and not query.says("tool"):
        tools = [tool for tool in tools if tool.lower() not in f"{own[0].command} {_script(manifests, own[0].command)}"]
    named = f"It uses {some(list(map(bold, tools)), 3)}. " if tools else ""
    lead = f"No manifest, build file or workflow says how to {_AIMS[purpose]}."
    if own:
        script = _script(manifests, own[0].command)
        runs = f", which runs {code(script)}" if script else ""
        lead = f"To {_AIMS[purpose]}, use {code(own[0].command)}{runs}."
    lead = f"{named}{lead}" if query.says("tool") or not own else f"{lead} {named}".strip()
    shown = [*own[1:], *(command for command in found if command not in own)][:_SHOWN]
    lines = [f"{one.purpose}: {code(one.command)} ({scope.links.file(one.path, one.line)})" for one in shown]
    guides = [
        path
        for path in scope.snapshot.files
        if re.fullmatch(r"(?i)(?:\.github/|docs/)?(?:contributing|build|install|hacking)\.\w+", path)
    ]
    see = f"See also {some([scope.links.file(path) for path in guides], 3)}." if guides else ""
    sources = [Source(one.path, one.line, one.line) for one in (*own[:1], *shown)]
    read_as = f"how to {_AIMS[purpose]}, going by its manifests, build files and workflows. Nothing was run"
    return Result(lead, read_as, [bullets(lines), see], list(dict.fromkeys(sources)), found=bool(own or tools))


def _script(manifests: Sequence[Manifest], command: str) -> str:
    """What a script of package.json stands for."""
    scripts = (table(manifest.data, "scripts") for manifest in manifests if manifest.ecosystem == "npm")
    is_script = command.startswith(("npm ", "pnpm ", "yarn ", "bun ")) and not command.endswith(" install")
    return next((str(listed.get(command.split()[-1], ""))[:200] for listed in scripts if is_script), "")


def _tools(scope: Scope, manifests: Sequence[Manifest], purpose: str, commands: Sequence[str]) -> list[str]:
    """The well-known ones for a purpose, among its dependencies, its build backend and its configuration."""
    tops = [manifest for manifest in manifests if manifest.ecosystem == "python"]
    said = [
        *(item.name for manifest in manifests for item in manifest.dependencies if not item.indirect),
        *(str(table(manifest.data, "build-system").get("build-backend", "")) for manifest in tops),
        *(name for manifest in tops for name in table(manifest.data, "tool")),
        *(path for path in scope.snapshot.files if "/" not in path),
        *commands,
    ]
    spelled = re.sub(r"\bmvnw?\b", "maven", " ".join(said).lower().replace("_", " "))
    words = set(re.findall(r"[a-z0-9]+(?:-[a-z]+)*", spelled))
    return [tool for tool in _known("tools")[purpose].split() if tool.lower() in words]
