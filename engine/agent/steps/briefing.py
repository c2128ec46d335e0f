"""What the model is told before its first step."""

import re
from collections.abc import Mapping, Sequence

from repotell.engine.agent.steps.actions import Action
from repotell.engine.agent.steps.observations import excerpt, observed
from repotell.engine.agent.tools import code_tools, file_tools
from repotell.engine.agent.tools.registry import ToolInfo
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.prose.writer import instruction
from repotell.engine.text.tokens import clip
from repotell.errors import RequestError
from repotell.models.chat import Message

_SEARCHED_CHARACTERS = 500
# What can only be code. A plain word, such as "default", would pull in whatever happens to have that name.
_NAME = re.compile(r"(?<=`)[\w./-]+(?=[`(])|\b\w+(?:[./_-]\w+)+|\b\w+[A-Z]\w*|(?<=[a-z] )[A-Z]\w+|\b\w+(?=\()")


def opening(
    bench: Workbench, tools: Sequence[ToolInfo], task: str, inputs: Mapping[str, str], context: str, window: int
) -> list[Message]:
    """`inputs` gives each input's description by its path in the copy. The shares of `window` leave most for steps."""
    listed = "\n".join(f"- {info.usage}: {info.doc.partition(chr(10))[0][:200]}" for info in tools)
    goal = instruction("agent", outputs=bench.outputs_folder) if bench.repository else instruction("agent_assistant")
    parts = _surroundings(bench, task, window // 8)
    if bench.attached:
        parts.append("Other repositories, read-only:\n" + "\n".join(f"{folder}/" for folder in bench.attached))
    if inputs:
        named = "\n".join(f"{path}: {description}" if description else path for path, description in inputs.items())
        parts.append(f"Input files, read-only:\n{excerpt(named, window // 12)}")
    if context.strip():
        latest = clip(context[::-1], window // 12)[::-1]
        parts.append(f"The conversation so far:\n{latest}")
    system = instruction("agent_steps", goal=goal, tools=listed)
    shown = bench.secrets.hide(parts)
    return [Message("system", system), Message("user", "\n\n".join([*shown, f"Task: {task}"]))]


def _surroundings(bench: Workbench, task: str, tokens: int) -> list[str]:
    if not bench.repository:
        return []
    from repotell.engine.code.graph import code_graph
    from repotell.engine.code.repo_map import repository_map

    try:
        hits = code_tools.search(bench, task[:_SEARCHED_CHARACTERS], limit=5)
    except RequestError:  # the task has no word to search for
        hits = []
    focus = [*(hit["path"] for hit in hits), *_NAME.findall(task[:_SEARCHED_CHARACTERS])]
    parts = [f"Files:\n{excerpt(file_tools.tree(bench), tokens // 3)}"]
    if outline := repository_map(code_graph(bench.repository, bench.job), tokens * 2 // 3, focus):
        parts.append(f"Main definitions:\n{outline}")
    if hits:
        parts.append(f"Search results for the task:\n{observed(Action(tool='search'), hits, tokens // 3)}")
    return parts
