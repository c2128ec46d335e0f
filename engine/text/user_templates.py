"""A template of the user's own, rendered where it can reach no file, run no program and not run forever."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from repotell.engine.text.markdown import Markdown, printable
from repotell.engine.text.templates import FILTERS, OPTIONS, tidy
from repotell.errors import RequestError

if TYPE_CHECKING:
    from jinja2 import Environment, Template

MAX_TEMPLATE_BYTES = 1_000_000
MAX_OUTPUT_CHARACTERS = 20_000_000
MAX_SECONDS = 10
_LARGEST_FACTOR = 1000


class UserTemplate:
    def __init__(self, file: Path) -> None:
        import jinja2

        self._file = file
        self._deadline = 0.0
        try:
            with file.open("rb") as stream:
                source = stream.read(MAX_TEMPLATE_BYTES + 1)
            if len(source) > MAX_TEMPLATE_BYTES:
                raise RequestError(f"The template {file} is larger than 1 MB.", "Choose a Jinja template.")
            self._template = self._compiled(source.decode("utf-8-sig"))
        except OSError as error:
            raise RequestError(f"The template {file} cannot be read: {error.strerror}.", "Check its path.") from error
        except UnicodeDecodeError as error:
            raise RequestError(f"The template {file} is not UTF-8.", "Save it as UTF-8.") from error
        except jinja2.TemplateSyntaxError as error:
            raise self._fault(f"{error.message} (line {error.lineno})") from error

    def _compiled(self, source: str) -> "Template":
        from jinja2 import nodes

        sandbox = self._sandbox()
        tree = sandbox.parse(source)
        for loop in list(tree.find_all(nodes.For)):  # a loop may run long without making any call
            call = nodes.Call(nodes.Name("_check_time", "load"), [], [], None, None)
            loop.body.insert(0, nodes.ExprStmt(call).set_lineno(loop.lineno))
        tree.set_environment(sandbox)
        return sandbox.from_string(tree, {"_check_time": self._check_time})

    def _sandbox(self) -> "Environment":
        from jinja2 import StrictUndefined
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        check_time = self._check_time

        class Sandbox(ImmutableSandboxedEnvironment):
            intercepted_binops = frozenset(("*", "**"))

            def call(self, /, *args: Any, **kwargs: Any) -> Any:
                check_time()
                return super().call(*args, **kwargs)

            def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
                sizes = (abs(side) if isinstance(side, int | float) else len(side) for side in (left, right))
                if max(sizes) > _LARGEST_FACTOR:
                    raise OverflowError(f"`{operator}` takes sizes up to {_LARGEST_FACTOR}")
                return super().call_binop(context, operator, left, right)

        environment = Sandbox(undefined=StrictUndefined, **OPTIONS)
        environment.filters.update(FILTERS)
        return environment

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError(f"it ran for more than {MAX_SECONDS} seconds")

    def render(self, values: Mapping[str, object]) -> Markdown:
        self._deadline = time.monotonic() + MAX_SECONDS
        parts, size = [], 0
        try:
            for part in self._template.generate(values):
                parts.append(part)
                if (size := size + len(part)) > MAX_OUTPUT_CHARACTERS:
                    raise OverflowError("its output is too large")
        except Exception as error:  # a template's expressions can raise anything
            raise self._fault(str(error)) from error
        return tidy(printable("".join(parts)))

    def _fault(self, reason: str) -> RequestError:
        return RequestError(f"The template {self._file} failed: {reason.rstrip('.')}.", "See docs/release-notes.md.")
