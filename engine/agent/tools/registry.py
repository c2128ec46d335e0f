"""Functions that the agent and `eval` can call, each described by its signature and docstring."""

from __future__ import annotations

import builtins
import inspect
import keyword
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, overload

from repotell.errors import RequestError

F = TypeVar("F", bound=Callable[..., Any])

BUILT_IN, PYTHON = "built-in", "python"
_MARK = "__repotell_tool__"
_RESERVED = "finish"


class ToolError(RequestError):
    """A call that cannot be made as written. Its remedy tells the caller, often a model, how to recover."""


@dataclass(frozen=True)
class _Mark:
    name: str | None = None
    bench: bool = False


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(*, name: str | None = None, bench: bool = False) -> Callable[[F], F]: ...
def tool(function: F | None = None, /, *, name: str | None = None, bench: bool = False) -> F | Callable[[F], F]:
    """Mark a function or method as a tool. With `bench`, its first argument is the `Workbench` of the scratch copy."""

    def mark(marked: F) -> F:
        setattr(getattr(marked, "__func__", marked), _MARK, _Mark(name, bench))
        return marked

    return mark(function) if function else mark


@dataclass(frozen=True)
class ToolInfo:
    name: str
    doc: str
    parameters: dict[str, Any]
    """A JSON schema."""
    origin: str
    """`built-in`, `python`, or the path of a project's tool file."""
    function: Callable[..., Any] = field(repr=False, metadata={"json": False})
    signature: inspect.Signature = field(repr=False, metadata={"json": False})
    bench: bool = field(default=False, repr=False, metadata={"json": False})

    @property
    def usage(self) -> str:
        """Such as `log(path='', limit=10)`."""
        plain = [parameter.replace(annotation=parameter.empty) for parameter in self.signature.parameters.values()]
        return f"{self.name}{inspect.Signature(plain)}"


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any]


Interceptor = Callable[[ToolCall, Callable[[ToolCall], Any]], Any]
"""Gets a call and the function that carries it out, and may change, refuse or record it."""


class ToolRegistry:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._tools: dict[str, ToolInfo] = {}
        self._interceptors: builtins.list[Interceptor] = []

    def register(self, function: Callable[..., Any], name: str | None = None) -> ToolInfo:
        """Add a function or a bound method."""
        return self._add([_describe(function, name, PYTHON)])[0]

    def register_object(self, owner: object, *, origin: str = PYTHON) -> builtins.list[ToolInfo]:
        """Add all the `@tool` members of an object or module, or none if a name is taken."""
        found = []
        for name in dir(owner):
            member = inspect.getattr_static(owner, name, None)  # a property must not run
            if isinstance(inspect.getattr_static(getattr(member, "__func__", member), _MARK, None), _Mark):
                found.append(getattr(owner, name))
        return self._add([_describe(function, None, origin) for function in dict.fromkeys(found)])

    def get(self, name: str) -> ToolInfo:
        with self._lock:
            if name not in self._tools:
                raise ToolError(f"There is no tool named {name}.", f"Choose one of: {', '.join(sorted(self._tools))}.")
            return self._tools[name]

    def __contains__(self, name: str) -> bool:
        return name in self._tools

    def list(self) -> builtins.list[ToolInfo]:
        with self._lock:
            return [self._tools[name] for name in sorted(self._tools)]

    def rename(self, name: str, new_name: str) -> ToolInfo:
        with self._lock:
            if name != new_name:
                self._add([replace(self.get(name), name=new_name)])
                del self._tools[name]
            return self.get(new_name)

    def unregister(self, name: str) -> None:
        with self._lock:
            del self._tools[self.get(name).name]

    def intercept(self, interceptor: Interceptor) -> Callable[[], None]:
        """Wrap every call; the first one added is outermost. Returns a function that removes it."""
        self._interceptors.append(interceptor)
        return partial(self._interceptors.remove, interceptor)

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.invoke(None, name, args, kwargs)

    def invoke(self, bench: object, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Call a tool on a workbench, through the interceptors, with arguments checked against its annotations."""
        from repotell.engine.agent.tools.signatures import bound_arguments

        def bind(info: ToolInfo, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
            try:
                return bound_arguments(info.signature, args, kwargs)
            except TypeError as error:
                raise ToolError(f"Wrong arguments for {info.name}: {error}.", f"Call it as {info.usage}.") from None

        def carry_out(call: ToolCall) -> Any:
            info = self.get(call.name)
            if info.bench and bench is None:
                raise ToolError(f"{info.name} works on a scratch copy.", "Call it through `eval`.")
            bound = inspect.BoundArguments(info.signature, dict(call.arguments))
            bound.apply_defaults()
            return info.function(*([bench] if info.bench else []), *bound.args, **bound.kwargs)

        proceed: Callable[[ToolCall], Any] = carry_out
        for interceptor in self._interceptors[::-1]:
            proceed = partial(_intercepted, interceptor, proceed)
        return proceed(ToolCall(name, bind(self.get(name), args, kwargs)))

    def _add(self, added: builtins.list[ToolInfo]) -> builtins.list[ToolInfo]:
        with self._lock:
            taken = {*self._tools, _RESERVED}
            for info in added:
                if not info.name.isidentifier() or keyword.iskeyword(info.name):
                    raise ToolError(f"{info.name} cannot be a tool's name.", "Give it a name that Python can call.")
                if info.name in taken:
                    raise ToolError(f"There is already a tool named {info.name}.", "Choose another name.")
                taken.add(info.name)
            self._tools |= {info.name: info for info in added}
            return added


def _intercepted(interceptor: Interceptor, proceed: Callable[[ToolCall], Any], call: ToolCall) -> Any:
    return interceptor(call, proceed)


def _describe(function: Callable[..., Any], name: str | None, origin: str) -> ToolInfo:
    from repotell.engine.agent.tools.signatures import parameter_schema, signature_of

    mark = getattr(function, _MARK, _Mark())
    name = name or mark.name or getattr(function, "__name__", type(function).__name__)
    if inspect.iscoroutinefunction(function):
        raise ToolError(f"The tool {name} is async.", "Make it a plain function, which may call asyncio.run.")
    signature = signature_of(function, skip_first=mark.bench)
    doc = inspect.getdoc(function) or ""
    return ToolInfo(name, doc, parameter_schema(signature, doc), origin, function, signature, mark.bench)
