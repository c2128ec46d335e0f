"""The resolver for each family of languages."""

from repotell.engine.code.imports.base import Resolver
from repotell.engine.code.imports.go import GoResolver
from repotell.engine.code.imports.includes import IncludeResolver
from repotell.engine.code.imports.javascript import JavaScriptResolver
from repotell.engine.code.imports.namespaces import NamespaceResolver
from repotell.engine.code.imports.python import PythonResolver
from repotell.engine.code.imports.rust import RustResolver
from repotell.engine.code.languages import family_of
from repotell.engine.code.sources import Sources


class Resolvers:
    def __init__(self, sources: Sources) -> None:
        self.python = PythonResolver(sources)
        self.javascript = JavaScriptResolver(sources)
        self.go = GoResolver(sources)
        self.rust = RustResolver(sources)
        self._by_family: dict[str | None, Resolver] = {
            "python": self.python,
            "javascript": self.javascript,
            "go": self.go,
            "rust": self.rust,
            **{family: NamespaceResolver(sources, family) for family in ("java", "csharp", "php")},
            **{family: IncludeResolver(sources, family) for family in ("c", "ruby")},
        }

    def of(self, path: str) -> Resolver:
        return self._by_family.get(family_of(path), self.javascript)
