"""Versions that a workspace states once for its packages: the catalogs of pnpm, Yarn and Bun, Cargo's and Gradle's."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from repotell.engine.code.build_scripts import GRADLE_CATALOG
from repotell.engine.code.manifests import CARGO_WORKSPACE, GRADLE_CATALOG_FILE, Manifest, strings, table, versioned
from repotell.engine.code.requirements import Dependency
from repotell.engine.text.paths import within

_FILES = ("pnpm-workspace.yaml", ".yarnrc.yml", GRADLE_CATALOG_FILE.lstrip("/"))

_Catalog = dict[tuple[str, str], Dependency]
"""By the catalog's name and the name that packages ask for."""


def is_catalog_file(path: str) -> bool:
    return path.rpartition("/")[2] in _FILES


def read_catalog_file(path: str, text: str) -> Manifest | None:
    """None if the file does not parse."""
    import yaml

    try:
        if path.endswith(".toml"):
            return Manifest(path, "maven", data=tomllib.loads(text))
        # The base loader makes nothing but text, so 1.10 does not become 1.1.
        return Manifest(path, "npm", data=table(yaml.load(text, yaml.BaseLoader)))
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        return None


def takes_part(manifest: Manifest) -> bool:
    """Whether it holds a catalog or draws on one."""
    return bool(manifest.shared or _catalog_of(manifest))


def resolved(manifests: Iterable[Manifest]) -> list[Manifest]:
    """Each with the versions that it draws from the nearest catalog above it, as if it stated them itself."""
    manifests = sorted(manifests, key=lambda manifest: -len(manifest.folder))
    catalogs = [(holder, catalog) for holder in manifests if (catalog := _catalog_of(holder))]
    drawn: dict[str, list[Dependency]] = {manifest.path: [] for manifest in manifests}
    used: set[tuple[str, Dependency]] = set()
    for manifest in manifests:
        for wanted in manifest.shared:
            for holder, catalog in catalogs:
                if within(manifest.path, holder.folder) and (found := catalog.get((wanted.version, wanted.name))):
                    drawn[manifest.path].append(replace(found, development=wanted.development))
                    used.add((holder.path, found))
                    break
    return [_with(manifest, drawn[manifest.path], used) for manifest in manifests]


def _with(manifest: Manifest, drawn: list[Dependency], used: set[tuple[str, Dependency]]) -> Manifest:
    """Cargo's catalog counts as its workspace's own dependencies, but those who draw on one know what it is for."""
    own = [item for item in manifest.dependencies if manifest.ecosystem != "cargo" or (manifest.path, item) not in used]
    return replace(manifest, dependencies=(*own, *drawn))


def _catalog_of(manifest: Manifest) -> _Catalog:
    if manifest.ecosystem == "maven":
        return _gradle_entries(manifest.data)
    tables: dict[str, Any] = {}
    if manifest.ecosystem == "cargo":
        tables[CARGO_WORKSPACE] = table(manifest.data, "workspace", "dependencies")
    elif manifest.ecosystem == "npm":
        for holder in (manifest.data, table(manifest.data, "workspaces")):
            tables |= table(holder, "catalogs")
            tables["default"] = table(tables, "default") | table(holder, "catalog")
    return _entries(tables)


def _gradle_entries(data: dict[str, Any]) -> _Catalog:
    """An alias `square-okio` is asked for as `libs.square.okio`."""
    found = {}
    for alias, value in table(data, "libraries").items():
        if isinstance(value, str):
            group, _, rest = value.partition(":")
            name, _, version = rest.partition(":")
            value = {"group": group, "name": name, "version": version}
        facts = table(value)
        module = strings(facts.get("module")) or strings([facts.get("group"), facts.get("name")])
        references = strings(table(facts, "version").get("ref"))
        stated = table(data, "versions").get(references[0]) if references else facts.get("version")
        version = next(filter(None, strings(stated)), "*")
        found[GRADLE_CATALOG, re.sub("[-_]", ".", alias)] = Dependency(":".join(module), version, False)
    return found


def _entries(tables: Mapping[str, Any]) -> _Catalog:
    return {
        (catalog, name): found
        for catalog, listed in tables.items()
        for name, value in table(listed).items()
        for found in versioned({name: value}, False)
    }
