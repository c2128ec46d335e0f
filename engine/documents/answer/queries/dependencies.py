"""What the project depends on, as its manifests say."""

import re
from collections.abc import Sequence

from repotell.engine.code.catalogs import resolved
from repotell.engine.code.manifests import Manifest, is_unpublished, strings, table
from repotell.engine.code.requirements import Dependency
from repotell.engine.code.sources import Sources
from repotell.engine.documents.answer.queries.result import Result, bold, some
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.forges.citations import Source
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.text.markdown import code
from repotell.engine.text.paths import Role, classify, is_tooling, within
from repotell.engine.text.templates import counted

_SHOWN = 30
_ASIDE = (Role.TEST, Role.EXAMPLE, Role.DOCS, Role.BENCHMARK, Role.CI, Role.VENDORED)
_RUNTIME, _OPTIONAL, _DEVELOPMENT = "runtime", "optional", "development"
_ASKED = re.compile(r"(?i)(?:\bdepend on|\bversion of|^is) [`'\"]?(?!at\b|it\b|for\b|there\b|in\b)([\w@/.-]*\w)")


def own_manifests(scope: Scope) -> list[Manifest]:
    """Those in the project's main folder: the one asked for, its namesake package, or else the top."""
    every = resolved(Sources(scope.repository, scope.snapshot, scope.job).manifests())
    every = [
        one for one in every if not one.folder or not (classify(f"{one.folder}/x.py") in _ASIDE or is_tooling(one.path))
    ]
    every.sort(key=lambda one: (one.path.count("/"), not one.name, one.path))
    if path := scope.query.subject.path:
        every = [one for one in every if within(one.path, path)] or every
    namesakes = [
        one
        for one in every
        if scope.names.project in (one.name.rpartition("/")[2].lower(), one.folder.rpartition("/")[2].lower())
        if not is_unpublished(one)
    ]
    # A parent that only gathers the modules often has the project's name too.
    needing = [one for one in namesakes if any(not item.development for item in one.dependencies)]
    main = next(iter(needing or namesakes or every), None)
    return [one for one in every if main and one.folder == main.folder]


def _standing(manifest: Manifest, item: Dependency) -> str:
    if item.development:
        return _DEVELOPMENT
    data = manifest.data
    is_optional = (
        table(data, "dependencies", item.name).get("optional")
        or table(data, "peerDependenciesMeta", item.name).get("optional")
        or table(data, "tool", "poetry", "dependencies", item.name).get("optional")
        or item.name in table(data, "optionalDependencies")
        or (manifest.ecosystem == "cargo" and item.name not in table(data, "dependencies") and "target" in data)
    )
    is_for_building = item.name in table(data, "build-dependencies") and item.name not in table(data, "dependencies")
    if is_for_building:
        return _DEVELOPMENT
    return _OPTIONAL if item.optional or is_optional else _RUNTIME


def _listed(items: Sequence[Dependency]) -> str:
    return some([code(item.name if item.version == "*" else f"{item.name} {item.version}") for item in items], _SHOWN)


def answer(scope: Scope) -> Result | None:
    manifests = own_manifests(scope)
    # A package states its own needs. A list of requirements beside it is for those who work on it.
    stating = [one for one in manifests if one.name or one.ecosystem == "maven"] or manifests
    if any(one.name.lower() == scope.names.project for one in stating):
        stating = [one for one in stating if one.name.lower() in ("", scope.names.project)]
    if not stating:
        return None
    groups: dict[str, dict[str, Dependency]] = {_RUNTIME: {}, _OPTIONAL: {}, _DEVELOPMENT: {}}
    for manifest in (*stating, *(one for one in manifests if not one.name and one not in stating)):
        for item in (
            item for item in manifest.dependencies if not item.indirect and not _is_no_package(manifest, item)
        ):
            if not any(item.name in group for group in groups.values()):
                groups[_standing(manifest, item) if manifest in stating else _DEVELOPMENT][item.name] = item
    files = some([scope.links.file(one.path) for one in stating], 3)
    sources, read_as = [Source(one.path) for one in stating], f"the direct dependencies that are declared in {files}"
    if (asked := _asked_about(scope, groups)) and (result := _of_one(scope, asked, groups, read_as, sources)):
        return result
    kind = next((kind for kind in (_DEVELOPMENT, _OPTIONAL) if scope.query.says(kind)), _RUNTIME)
    items = list(groups.pop(kind).values())
    lead = f"It declares {bold(f'no {kind} dependencies')}."
    if items:
        lead = f"It has {bold(counted(len(items), f'{kind} dependency', f'{kind} dependencies'))}: {_listed(items)}."
    blocks = [
        f"{other.capitalize()}: {some(list(map(code, group)), _SHOWN // 2)}."
        for other, group in groups.items()
        if group
    ]
    if inner := _own_packages(stating):
        blocks.insert(0, f"From this repository, it also uses {some(list(map(code, inner)), _SHOWN)}.")
    if is_partial := any(one.in_part for one in stating):
        blocks.append("Its build computes further dependencies, which only running it would tell.")
    return Result(lead, read_as, blocks, sources, found=bool(items) or not is_partial)


def _asked_about(scope: Scope, groups: dict[str, dict[str, Dependency]]) -> str:
    """A package that is named as one, or else a declared one whose name is no common word."""
    if asked := _ASKED.search(scope.query.text):
        return asked[1]
    declared = {name for group in groups.values() for item in group.values() for name in _names_of(item)}
    said = (word for word in re.findall(r"[\w@/.-]*\w", scope.query.text[:2000].lower()) if word in declared)
    return next((word for word in said if word != scope.names.project and not _is_common(word)), "")


def _is_common(word: str) -> bool:
    return vocabulary().is_ordinary(word) and vocabulary().topic(word) != "technology"


def _names_of(item: Dependency) -> list[str]:
    return [item.name.lower(), *re.split("[/:]", item.name.lower())[1:]]


def _is_no_package(manifest: Manifest, item: Dependency) -> bool:
    return item.name == manifest.name or (manifest.ecosystem == "composer" and item.name == "php")


def _own_packages(manifests: Sequence[Manifest]) -> list[str]:
    listed = [pair for manifest in manifests for pair in table(manifest.data, "dependencies").items()]
    return [
        name for name, value in listed if "path" in table(value) or "".join(strings(value)).startswith("workspace:")
    ]


def _of_one(
    scope: Scope, name: str, groups: dict[str, dict[str, Dependency]], read_as: str, sources: Sequence[Source]
) -> Result | None:
    for kind, group in groups.items():
        for item in group.values():
            if name.lower() in _names_of(item):
                version = "any version" if item.version == "*" else bold(item.version)
                return Result(
                    f"{code(item.name)} is among its {kind} dependencies, at {version}.", read_as, (), sources
                )
    if name.lower() == scope.names.project or vocabulary().is_ordinary(name.lower()):
        return None
    runtime = list(groups[_RUNTIME].values())
    nearest = f"At runtime it needs {_listed(runtime)}." if runtime else ""
    return Result(f"{code(name)} is not among its direct dependencies.", read_as, [nearest], sources)
