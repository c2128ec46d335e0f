"""What the model may reply with: one call of one tool, held to that by a schema."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from repotell.engine.agent.tools.registry import ToolInfo
from repotell.engine.text.redaction import redact

FINISH = "finish"

_FINISH_PARAMETERS: dict[str, Any] = {
    "properties": {"summary": {"type": "string"}, "success": {"type": "boolean"}},
    "required": ["summary", "success"],
}
_TITLE_CHARACTERS = 120
_DEEPEST_SCHEMA = 6


@dataclass(frozen=True, kw_only=True)
class Action:
    thought: str = ""
    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def key(self) -> bytes:
        """The same for the same call, whatever the thought."""
        return msgspec.json.encode([self.tool, self.arguments], order="sorted")

    @property
    def title(self) -> str:
        subject = "" if self.tool == FINISH else next(iter(self.arguments.values()), "")
        line = " ".join(redact(f"{self.tool} {self.arguments.get('path') or subject}").split())
        return line if len(line) <= _TITLE_CHARACTERS else f"{line[: _TITLE_CHARACTERS - 1]}…"


def action_schema(tools: Sequence[ToolInfo]) -> dict[str, Any]:
    choices = {info.name: info.parameters for info in tools} | {FINISH: _FINISH_PARAMETERS}
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {
                    "thought": {"type": "string", "maxLength": 200},
                    "tool": {"enum": [name]},
                    "arguments": _for_grammar({"type": "object", **parameters}, parameters.get("$defs", {}), 0),
                },
                "required": ["thought", "tool", "arguments"],
                "additionalProperties": False,
            }
            for name, parameters in choices.items()
        ]
    }


def _for_grammar(schema: Mapping[str, Any], definitions: Mapping[str, Any], depth: int) -> dict[str, Any]:
    """Only the shape: patterns and long bounds crash the back ends. The registry checks the rest."""
    if depth > _DEEPEST_SCHEMA:
        return {}
    if "$ref" in schema:
        return _for_grammar(definitions[schema["$ref"].rpartition("/")[2]], definitions, depth + 1)
    kept = {key: schema[key] for key in ("type", "enum", "required") if key in schema}
    if "anyOf" in schema:
        kept["anyOf"] = [_for_grammar(choice, definitions, depth + 1) for choice in schema["anyOf"]]
    if isinstance(schema.get("items"), dict):
        kept["items"] = _for_grammar(schema["items"], definitions, depth + 1)
    if "properties" in schema:
        members = schema["properties"].items()
        kept["properties"] = {name: _for_grammar(member, definitions, depth + 1) for name, member in members}
        kept["additionalProperties"] = False
    return kept
