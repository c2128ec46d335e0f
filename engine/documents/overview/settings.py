"""Where a project's settings live: the types that hold them, its own files of them, and the environment."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.outline import VALUES
from repotell.engine.documents.overview.type_map import TypeMap
from repotell.engine.git.objects import source_text
from repotell.engine.text.paths import Role, within

_HOLDER = re.compile(r"(?:Config|Configuration|Settings|Options|Opts|Preferences)$")
_MODULE = re.compile(
    r"(?i)(?:^|/)_?(?:config|configuration|settings|options|defaults)(?:/(?:index|mod|__init__|base))?\.(?!d\.)\w+$"
)
_FILE = re.compile(
    r"(?:(?:.*/)?src/main/resources/application|config/(?:application|settings|default|database|app)"
    r"|(?:[^/.]+/)?appsettings)\.(?:properties|ya?ml|toml|json|ini)|\.env\.(?:example|sample|template)"
)
_READ = re.compile(
    r"""(?:\b(?:[gG]et_?[eE]nv(?:ironmentVariable)?|LookupEnv|environ\.get|env::var(?:_os)?|ENV\.fetch|env\.get)\(\s*["']"""
    r"""|(?:\benviron|\bENV|process\.env|\$_ENV)\[["']|\bprocess\.env\.|_getenv\(")"""
    r"""(_?[A-Z][A-Z0-9_]{2,})(?![\w{$#])(?!["']?\]? *=[^=])(?!["'] *\+)"""
)
_MAY_READ = re.compile(rb"etenv|etEnv|upEnv|environ|env[.:]|ENV")
_WRITE = re.compile(r"""(?:environ\[|ENV\[|[sS]etenv\(|set_var\()["'](\w+)["'](?:\] *=[^=]|,)""")
_NAMED = re.compile(r"""= *(["'][A-Z][A-Z0-9_]+["'])$""")
_COMMENT = re.compile(r"\s*(?:#|//|/?\*|>>>|\.\.\.)|.*`[^`]*$")
_BLOCK_COMMENT = re.compile(r"(?ms)^[ \t]*/\*.*?\*/|^=begin.*?^=end")
_OF_THE_SYSTEM = re.compile(
    r"HOME|PATH|PATHEXT|PWD|USER\w*|SHELL|TERM\w*|COLORTERM|LANG|LC_\w+|TMP\w*|TEMP|XDG_\w+|\w*APPDATA|COLUMNS|LINES|CI"
    r"|CARGO_\w+|OUT_DIR|GITHUB_\w+|SYSTEMROOT|COMSPEC|MSYSTEM|HOME(?:DRIVE|PATH)|DISPLAY|\w*TEST\w*"
)
_MOST_PAGES, _SHARED_BY, _WIDELY = 1000, 3, 0.1
_FEWEST_MEMBERS, _MOST_PLACES, _FAR_BEHIND = 4, 3, 0.25


@dataclass(frozen=True)
class Setting:
    """`kind` is `type`, `module`, `file` or `variable`, for one of the environment."""

    kind: str
    name: str
    path: str
    line: int | None = None


def find_settings(types: TypeMap, files: Collection[str], path: str | None, project: str) -> list[Setting]:
    graph = types.graph
    is_package = any("exports" in manifest.data and not manifest.folder for manifest in graph.sources.manifests())
    shipped = (
        Setting("file", file, file)
        for file, found in graph.snapshot.files.items()
        if found.role is Role.CONFIG and within(file, path) and _FILE.fullmatch(file)
        if not (is_package and file.startswith(".env"))  # there, it serves the tests
    )
    return [*_in_code(types, files, project), *list(shipped)[:_MOST_PLACES], *_variables(graph, files, project)]


def _in_code(types: TypeMap, files: Collection[str], project: str) -> list[Setting]:
    """The options of one function or one corner are not the project's settings."""
    graph, weights = types.graph, dict[Setting, float]()
    for kind in (kind for kind in types.all if not kind.is_nested):
        if (holder := _HOLDER.search(kind.name)) and len(kind.members) >= _FEWEST_MEMBERS and kind.definition.public:
            users = graph.used_names.get(kind.path, {}).get(kind.definition.qualified, 0)
            is_general = kind.name[: holder.start()].lower() in ("", "app", "user", "global", project.lower())
            is_product = kind.name.lower() == project.lower()
            is_enum = kind.definition.kind == "enum" or any("Enum" in base for base in kind.definition.bases)
            if ((is_general and users) or _MODULE.search(kind.path)) and not is_enum and not is_product:
                setting = Setting("type", kind.name, kind.path, kind.definition.line)
                weights[setting] = (1 + users) * len(kind.members) ** 0.5
    typed = {setting.path for setting in weights}
    for file in filter(_MODULE.search, files):
        is_local = "options" in file.rpartition("/")[2].lower() and len(graph.importers.get(file, ())) < _SHARED_BY
        if (
            file not in typed
            and not is_local
            and not file.rpartition("/")[2].startswith(f"{project}.")
            and file in graph.outlines
            and graph.outlines[file].definitions
        ):
            weights[Setting("module", file, file)] = (1 + len(graph.importers[file])) * graph.outlines[
                file
            ].lines ** 0.25
    top = min((file.count("/") for file in files), default=0)

    def is_shared(path: str) -> bool:
        users = sum(path in graph.uses.get(file, ()) for file in files)
        is_internal = "/internal/" in path and not path.endswith(".go")
        return not is_internal and (path.count("/") <= top + 1 or users >= _WIDELY * len(files))

    weights = {one: weight for one, weight in weights.items() if is_shared(one.path)}
    ranked = sorted(weights, key=lambda setting: -weights[setting])
    leading = [setting for setting in ranked if weights[setting] >= _FAR_BEHIND * weights[ranked[0]]]
    return leading[:_MOST_PLACES]


def _variables(graph: CodeGraph, files: Collection[str], project: str) -> list[Setting]:
    """Those that its manual tells of, if it tells of any. Those named after the project come first."""
    texts = {
        path: source_text(content) for path, content in graph.snapshot.contents(files) if _MAY_READ.search(content)
    }
    passed_on = {name for text in texts.values() for name in _WRITE.findall(text)}
    reads = [read for path, text in texts.items() if path in graph.outlines for read in _reads(graph, path, text)]
    prefix = re.split(r"\W", project.rpartition("/")[2].upper())[0]
    first = {read.name: read for read in reversed(reads)}
    pages = [path for path, file in graph.snapshot.files.items() if file.role is Role.DOCS] if first else []
    manual = b" ".join(content for _, content in graph.snapshot.contents(pages[:_MOST_PAGES]))
    told = {
        name: len(re.findall(rb"%b(?![A-Z0-9_])(?<![A-Z0-9_]%b)" % (2 * (name.encode(),)), manual)) for name in first
    }
    found = [read for read in first.values() if told[read.name]]
    # One that it sets itself, and does not document, only carries a value to a child process.
    found = found or [read for read in first.values() if read.name not in passed_on]
    return sorted(found, key=lambda read: (not read.name.startswith(prefix), -told[read.name], read.name))


def _reads(graph: CodeGraph, path: str, text: str) -> Iterator[Setting]:
    outline = graph.outlines[path]
    named = [
        (found, value)
        for found in outline.definitions
        if found.kind in VALUES and (value := _NAMED.search(found.signature))
    ]
    constants = {found.name: value[1] for found, value in named}
    spelled_at = {value[1][1:-1]: found.line for found, value in named}
    text = _BLOCK_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    has_environ = any(one.module == "os" and "environ" in dict(one.names) for one in outline.imports)
    in_long_string = False
    for number, written in enumerate(text.split("\n"), 1):
        in_long_string ^= (written.count('"""') + written.count("'''")) % 2 == 1
        if in_long_string or ("nv" not in written and "NV" not in written):
            continue
        line = re.sub(r"(?<=[(\[])\w+(?=[)\],])", lambda name: constants.get(name[0], name[0]), written)
        for match in _READ.finditer(line):
            around = outline.enclosing(number)
            # A WSGI request is called `environ` too.
            is_request = (
                match[0].startswith("environ") and not line[: match.start()].endswith("os.") and not has_environ
            )
            is_quoted = _is_in_string(line[: match.start()])
            is_tested = around is not None and around.qualified.startswith("tests.")
            if not (
                _COMMENT.match(line[: match.start()])
                or is_quoted
                or is_request
                or is_tested
                or _OF_THE_SYSTEM.fullmatch(match[1])
            ):
                yield Setting("variable", match[1], path, number if match[1] in written else spelled_at[match[1]])


def _is_in_string(before: str) -> bool:
    return bool(before.count('"') % 2 or before.count("'") % 2)
