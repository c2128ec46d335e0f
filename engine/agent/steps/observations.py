"""A tool's result as the model is shown it: plain text, cut to what matters."""

import json
import re
from typing import Any

from repotell.engine.agent.steps.actions import Action
from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import redact
from repotell.engine.text.tokens import clip, count_tokens

_TROUBLE = re.compile(r"^E {2,}|error|fail|exception|panic|assert|not ok|traceback", re.IGNORECASE)
_LINE_CHARACTERS = 300
_GAP_TOKENS = 10
_HINTS = {
    r"No module named|Cannot find module|command not found|an internal or external command": (
        "If a package is really missing, use install."
    ),
    r"not a git repository": "There is no .git here: use the log and blame tools.",
    r"Temporary failure in name resolution|Could not resolve host|Network is unreachable": "run has no network.",
}


def observed(action: Action, result: Any, tokens: int) -> str:
    match result:
        case {"exit_code": int(code), "output": str(output)}:
            hint = next((hint for sign, hint in _HINTS.items() if code and re.search(sign, output[-2000:])), "")
            return "\n".join(filter(None, [f"exit code {code}", command_excerpt(output, tokens), hint]))
        case str(text) if action.tool == "read_file":
            shown = clip(whole := _clean(text), tokens)
            if shown == whole:
                return whole or "(the file is empty)"
            start = action.arguments.get("start_line")
            following = max(start if isinstance(start, int) else 1, 1) + shown.count("\n") + 1
            return f"{shown}\n[Cut here. Read on with start_line={following}, or use view_symbol.]"
        case str(text):
            return excerpt(text, tokens) or "(nothing)"
        case list(items):
            return excerpt("\n".join(map(_line, items)), tokens) or "(nothing found)"
        case _:
            return excerpt(_line(result), tokens)


def excerpt(text: str, tokens: int) -> str:
    shown = clip(whole := _clean(text), tokens)
    return shown if shown == whole else f"{shown}\n[{whole[len(shown) :].count(chr(10)) or 1} more lines]"


def command_excerpt(output: str, tokens: int) -> str:
    """The end, where tools sum up, then lines that name a fault, then the start."""
    lines = [line.rstrip().rpartition("\r")[2] for line in redact(output).rstrip().split("\n")]
    lines = [printable(f"{line[:_LINE_CHARACTERS]}…" if len(line) > _LINE_CHARACTERS else line) for line in lines]
    numbers = range(len(lines))
    trouble = [near for at in numbers if _TROUBLE.search(lines[at]) for near in (at, at - 1) if near >= 0]
    kept: set[int] = set()
    for at in [*numbers[:-9:-1], *trouble[:40], *numbers[:5], *numbers[::-1]]:
        if at in kept:
            continue
        tokens -= count_tokens(lines[at]) + (1 if kept & {at - 1, at + 1} else _GAP_TOKENS)
        if tokens < 0 and kept:
            break
        kept.add(at)
    shown, previous = [], -1
    for at in sorted(kept):
        if at > previous + 1:
            shown.append(f"[{at - previous - 1} lines left out]")
        shown.append(lines[at])
        previous = at
    return "\n".join(shown)


def _clean(text: str) -> str:
    return printable(redact(text))


def _line(item: Any) -> str:
    match item:
        case str(text):
            return text
        case {"path": path, "start_line": start, "end_line": end, "text": text}:
            return f"{path}:{start}-{end}: {text}"
        case _:
            return json.dumps(item, ensure_ascii=False, default=str, skipkeys=True)
