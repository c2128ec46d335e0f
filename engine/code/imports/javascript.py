"""JavaScript and TypeScript: relative paths, `tsconfig.json` paths, and the packages of a workspace."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from repotell.engine.code.imports.base import Resolver, Target, imported_from
from repotell.engine.code.manifests import Manifest, read_json, strings, table
from repotell.engine.code.outline import Import
from repotell.engine.code.sources import folder_of, folders_above, join
from repotell.engine.git.objects import source_text
from repotell.engine.text.paths import Role

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue")
_ENDING = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
# Those that Vue's tools, Nuxt and SvelteKit set up outside the repository's own tsconfig.json.
_USUAL_ALIASES = {"@": ("src", "app", ""), "~": ("src", "app", ""), "$lib": ("src/lib",)}
_BUILT = re.compile(r"^(?:dist|build|lib|out|esm|cjs|es)/(?:(?:esm|cjs|es|types|src)/)?")


def _substitute(patterns: dict[str, Any], wanted: str) -> Iterator[str]:
    """What a table of patterns with one `*` makes of a name, the most exact pattern first."""
    for pattern in sorted(patterns, key=lambda pattern: ("*" in pattern, -len(pattern))):
        start, star, end = pattern.partition("*")
        if wanted == pattern or (star and wanted.startswith(start) and wanted.endswith(end)):
            middle = wanted[len(start) : len(wanted) - len(end)]
            yield from (target.replace("*", middle) for target in strings(patterns[pattern]))


class JavaScriptResolver(Resolver):
    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        module = self.module_file(path, imported.module)
        if not imported.names:
            yield imported.alias, Target(module) if module else None
        for name, local in imported.names:
            yield local, imported_from(module, name)

    def exported(self, path: str, name: str) -> Target | None:
        exports = dict(self.sources.outline(path).exports or ())
        if name in exports:
            return self.lookup(path, exports[name])
        if name == "default" and name not in self.bindings(path):
            return Target(path)  # `require` gives the module itself
        if found := self.lookup(path, name):
            return found
        inner = f"{exports.get('default')}.{name}"
        return Target(path, inner) if inner in self.defined(path) else None

    def member(self, owner: Target | None, name: str) -> Target | None:
        return super().member(owner, name) or (owner and owner.name and self._beside_default(owner, name)) or None

    def _beside_default(self, owner: Target, name: str) -> Target | None:
        exports = dict(self.sources.outline(owner.path).exports or ())
        return self.exported(owner.path, name) if exports.get("default") == owner.name and name in exports else None

    def module_file(self, path: str, module: str) -> str | None:
        return next(filter(None, self._candidates(path, module.partition("?")[0])), None)

    def _candidates(self, path: str, module: str) -> Iterator[str | None]:
        if module.startswith("."):
            if module.rpartition("/")[2] in ("", ".", ".."):  # a folder, even beside a file of its name
                yield self.file(join(folder_of(path), f"{module}/index"))
            yield self.file(join(folder_of(path), module))
            return
        if (folder := next((f for f in folders_above(path) if f in self._settings), None)) is not None:
            base, patterns, has_base_url = self._settings[folder]
            yield from (self.file(join(base, target)) for target in _substitute(patterns, module))
            yield self.file(join(base, module)) if has_base_url else None
        first, _, rest = module.partition("/")
        if first in _USUAL_ALIASES and (app := self.package_of(path)):
            yield from (self.file(join(app.folder, join(folder, rest))) for folder in _USUAL_ALIASES[first])
        if module.startswith("#") and (own := self.package_of(path)):
            yield from (self.source(own, target) for target in _substitute(table(own.data, "imports"), module))
        name = "/".join(module.split("/")[: 1 + module.startswith("@")])
        if package := self._by_name.get(name):
            yield from self.entries(package, "." + module[len(name) :])

    def file(self, stem: str) -> str | None:
        files = self.sources.files
        if stem in files:
            return stem if _ENDING.search(stem) or stem.endswith((".vue", ".svelte")) else None
        forms = (form + suffix for form in (_ENDING.sub("", stem), join(stem, "index")) for suffix in _SUFFIXES)
        found = next((form for form in forms if form in files), None)
        if not found and (package := self._by_folder.get(stem)):
            found = next(
                (path for main in strings(package.data.get("main")) if (path := join(stem, main)) in files), None
            )
        return found

    def source(self, package: Manifest, target: str) -> str | None:
        """The source of a file that a manifest names, which is often built and not in the repository."""
        plain = join("", target)
        forms = (plain, _BUILT.sub("src/", plain), _BUILT.sub("", plain), f"src/{plain}")
        return next(filter(None, (self.file(join(package.folder, form)) for form in forms)), None)

    def entries(self, package: Manifest, subpath: str = ".") -> list[str]:
        """The files behind one of a package's import paths."""
        exports = package.data.get("exports")
        paths = exports if any(key.startswith(".") for key in table(exports)) else {".": exports}
        targets = list(_substitute(table(paths), subpath))
        if subpath == ".":
            targets += strings([package.data.get(key) for key in ("source", "main", "module", "types", "typings")])
        found = [path for target in targets if (path := self.source(package, target))]
        if not found and (guess := self.source(package, "index" if subpath == "." else subpath)):
            return [guess]
        return list(dict.fromkeys(found))

    def package_of(self, path: str) -> Manifest | None:
        return next((self._by_folder[folder] for folder in folders_above(path) if folder in self._by_folder), None)

    @cached_property
    def _by_folder(self) -> dict[str, Manifest]:
        return {manifest.folder: manifest for manifest in self.sources.manifests("npm")}

    @cached_property
    def _by_name(self) -> dict[str, Manifest]:
        own = (m for m in reversed(self.sources.manifests("npm")) if self.sources.files[m.path].role is Role.BUILD)
        return {manifest.name: manifest for manifest in own}

    @cached_property
    def _settings(self) -> dict[str, tuple[str, dict[str, Any], bool]]:
        """By the folder of each `tsconfig.json`: where its paths start, its patterns, whether it has a `baseUrl`."""
        paths = (path for path in self.sources.files if path.endswith(".json") and "sconfig" in path.rpartition("/")[2])
        configs = {}
        for path, content in self.sources.snapshot.contents(paths):
            try:
                configs[path] = read_json(source_text(content))
            except (ValueError, RecursionError):
                continue
        found = {}
        for path in sorted(configs, key=len, reverse=True):
            chain = [path]
            for config in chain:
                parents = (join(folder_of(config), name) for name in strings(configs[config].get("extends")))
                names = (parent.removesuffix(".json") + ".json" for parent in parents)
                chain += [name for name in names if name in configs and name not in chain]
            options = [(folder_of(config), table(configs[config], "compilerOptions")) for config in chain]
            base = next((join(at, url) for at, given in options for url in strings(given.get("baseUrl"))), None)
            at, patterns = next(((at, table(given, "paths")) for at, given in options if "paths" in given), ("", {}))
            if patterns or base is not None:
                found[folder_of(path)] = (at if base is None else base, patterns, base is not None)
        return found
