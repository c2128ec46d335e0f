"""The resolver for each family of languages."""

from collections.abc import Callable

from repotell.engine.code.imports.base import Resolver
from repotell.engine.code.imports.go import GoResolver
from repotell.engine.code.imports.includes import IncludeResolver
from repotell.engine.code.imports.javascript import JavaScriptResolver
from repotell.engine.code.imports.modules import ElixirResolver, LuaResolver
from repotell.engine.code.imports.namespaces import NamespaceResolver
from repotell.engine.code.imports.python import PythonResolver
from repotell.engine.code.imports.ruby import RubyResolver
from repotell.engine.code.imports.rust import RustResolver
from repotell.engine.code.languages import families, family_of
from repotell.engine.code.sources import Sources


class Resolvers:
    def __init__(self, sources: Sources) -> None:
        self.python = PythonResolver(sources)
        self.javascript = JavaScriptResolver(sources)
        self.go = GoResolver(sources)
        self.rust = RustResolver(sources)
        own = {"python": self.python, "javascript": self.javascript, "go": self.go, "rust": self.rust}
        shared: dict[str, Callable[[Sources, str], Resolver]] = {
            "namespaces": NamespaceResolver,
            "includes": IncludeResolver,
            "ruby": RubyResolver,
            "lua": LuaResolver,
            "elixir": ElixirResolver,
        }
        # An import can lead to a file that is not parsed, such as a style sheet. It defines and imports nothing.
        self._by_family: dict[str | None, Resolver] = {None: Resolver(sources)}
        for name, family in families().items():
            self._by_family[name] = own.get(family.resolver) or shared[family.resolver](sources, name)

    def of(self, path: str) -> Resolver:
        return self._by_family[family_of(path)]
