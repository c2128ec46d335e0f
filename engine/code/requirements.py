"""Python requirements as people write them, and the literal arguments of `setup.py`, which is never run."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

# `packaging` parses these too, but importing it would take a tenth of the time that release notes may.
_REQUIREMENT = re.compile(
    r"(?P<name>[A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*"
    r"(?:@\s*(?P<address>\S+)|\(?\s*(?P<versions>[<>=!~][^;)]*)\)?)?\s*(?:;.*)?"
)
_DEVELOPMENT = re.compile(
    r"(?<![a-z])(dev|devel|develop|development|tests?|testing|docs?|mkdocs|sphinx|documentation|lint|linting|style|typing|types|mypy"
    r"|checks?|ci|build|release|coverage|bench|benchmarks?|tox|qa)(?![a-z])"
)


@dataclass(frozen=True)
class Dependency:
    name: str
    version: str
    """As written; `*` if any will do."""
    development: bool
    optional: bool = False
    indirect: bool = False


def is_development(label: str) -> bool:
    """Whether an extra or a file of this name is for those who work on the project."""
    return _DEVELOPMENT.search(label.lower()) is not None


def requirement_lines(texts: Iterable[str], development: bool, optional: bool = False) -> Iterator[Dependency]:
    """Options, comments and lines that name no package are passed over."""
    for line in "\n".join(texts).replace("\\\n", " ").split("\n"):
        if match := _REQUIREMENT.fullmatch(re.sub(r"(^|\s)(#|--?[a-z]).*", "", line).strip()):
            clauses = filter(None, re.sub(r"\s", "", match["versions"] or "").split(","))
            bounds = ",".join(sorted(clauses, key=lambda clause: (clause[0] in "<!", clause)))
            yield Dependency(match["name"], match["address"] or bounds or "*", development, optional)


def setup_arguments(text: str) -> dict[str, Any]:
    """The keyword arguments of `setup(...)`, as far as they are literals or names of literals."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    names: dict[str, Any] = {}
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            names[statement.targets[0].id] = _literal(statement.value, names)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "setup":
            return {keyword.arg: _literal(keyword.value, names) for keyword in node.keywords if keyword.arg}
    return {}


def _literal(node: ast.expr, names: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return names.get(name)
        case ast.List(items) | ast.Tuple(items):
            return [_literal(item, names) for item in items]
        case ast.BinOp(left, ast.Add(), right):
            parts = [_literal(left, names), _literal(right, names)]
            return [item for part in parts if isinstance(part, list) for item in part]
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {str(key.value): _literal(value, names) for key, value in pairs if isinstance(key, ast.Constant)}
    return None
