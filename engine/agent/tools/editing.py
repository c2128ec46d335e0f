"""Edits that forgive a model's whitespace, keep a file's line endings, and leave it parsing."""

import ast
import json
import re
import tomllib
import warnings

from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.code.languages import language_of
from repotell.engine.text.paths import suffix

BOM = "\ufeff"

_DEFINITION = re.compile(r"@|(?:async|def|class|func|function|fn|pub|export) ")


def in_style_of(existing: str, text: str) -> str:
    """New content for a file, with its byte order mark and line endings."""
    if existing.startswith(BOM):
        text = BOM + text.removeprefix(BOM)
    return _with_endings(existing, text)


def replace_once(content: str, old: str, new: str) -> str:
    """Replace the one place that reads `old`: exactly, or else but for whitespace, which `new` then follows."""
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    if not old.strip():
        raise ToolError("`old` is empty.", "Give lines that are in the file; to add some, repeat those in `new`.")
    found = list(re.finditer(r"\r?\n".join(map(re.escape, old.split("\n"))), content))
    # A match inside the indentation means that the lines were given at another depth.
    if len(found) == 1 and not ("\n" in new.strip("\n") and _indentation_before(content, found[0].start())):
        return content[: found[0].start()] + _with_endings(content, new) + content[found[0].end() :]
    if len(found) < 2:
        found = list(re.finditer(_loosely(old), content))
    if not found:
        raise ToolError("`old` is not in the file.", _nearest(content, old))
    if len(found) > 1:
        lines = ", ".join(str(content.count("\n", 0, match.start()) + 1) for match in found[:8])
        raise ToolError(f"`old` occurs {len(found)} times, at lines {lines}.", "Add the lines around the one you mean.")
    start, end = found[0].span()
    start -= len(_indentation_before(content, start))
    if not new.strip() and content[start - 1 : start] in ("", "\n") and (ending := re.match(r"\r?\n", content[end:])):
        return content[:start] + content[end + ending.end() :]
    fitted = _reindented(new.strip("\n").rstrip(), old.strip("\n"), content[start:end])
    return content[:start] + _with_endings(content, fitted) + content[end:]


def syntax_problem(path: str, before: bytes | None, after: bytes) -> str | None:
    """Why a file does not parse, unless it did not parse before either."""
    for check in (_strict_problem, _grammar_problem):
        if not (problem := check(path, after)):
            if check is _strict_problem and suffix(path) in (".py", ".pyi"):
                return None
        elif before is None or not check(path, before):
            return problem
    return None


def _strict_problem(path: str, content: bytes) -> str | None:
    try:
        match suffix(path):
            case ".py" | ".pyi":
                with warnings.catch_warnings(action="ignore"):
                    ast.parse(content)
            case ".json" if not re.search(rb"(?m)^\s*/[/*]", content):  # some tools allow comments
                json.loads(content)
            case ".toml":
                tomllib.loads(content.decode("utf-8-sig"))
    except SyntaxError as error:
        return f"{error.msg}, at line {error.lineno}: {(error.text or '').strip()[:120]}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"
    return None


def _grammar_problem(path: str, content: bytes) -> str | None:
    from repotell.engine.code.extract import extract

    language = language_of(path)
    return "a bracket, quote or separator is wrong" if language and extract(language, content).broken else None


def _with_endings(content: str, text: str) -> str:
    return re.sub(r"\r?\n", "\r\n", text) if content.count("\r\n") * 2 > content.count("\n") else text


def _indentation_before(content: str, position: int) -> str:
    before = content[content.rfind("\n", 0, position) + 1 : position].removeprefix(BOM)
    return before if before.isspace() else ""


def _loosely(old: str) -> str:
    """A pattern for the same words and signs, however they are spaced."""
    pieces = re.findall(r"\w+|\S", old)
    gaps = [r"\s+" if re.match(r"\w\w", a[-1] + b[0]) else r"\s*" for a, b in zip(pieces, pieces[1:], strict=False)]  # noqa: RUF007
    body = "".join(re.escape(piece) + gap for piece, gap in zip(pieces, [*gaps, ""], strict=True))
    return (
        (r"(?<!\w)" if re.match(r"\w", pieces[0]) else "") + body + (r"(?!\w)" if re.match(r"\w", pieces[-1]) else "")
    )


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _reindented(new: str, old: str, actual: str) -> str:
    """`new`, moved as `old` would have to be moved to become `actual`."""
    given, real = ([margin_of(line) for line in text.split("\n") if line.strip()] for text in (old, actual))
    first, *rest = new.split("\n")
    depths = {given[0]: real[0]}
    if len(given) == len(real) > 1:
        depths |= dict(zip(given[1:], real[1:], strict=True))
    elif not given[0] and real[0] and _has_real_depths(first, rest, real[0]):
        return "\n".join([real[0] + first.lstrip(), *rest])
    tabbed = "\t" in "".join(real) and "\t" not in "".join(given)

    def moved(line: str, depths: dict[str, str]) -> str:
        known = max((depth for depth in depths if margin_of(line).startswith(depth)), key=len, default=None)
        if not line.strip():
            return ""
        if known is None:
            return real[0][: max(0, len(real[0]) - len(given[0]) + len(margin_of(line)))] + line.lstrip()
        extra = margin_of(line)[len(known) :]
        return depths[known] + (extra.replace("    ", "\t") if tabbed else extra) + line.lstrip()

    opening = real[0] + first.lstrip() if margin_of(first) == real[0] else moved(first, {given[0]: real[0]})
    return "\n".join([opening, *(moved(line, depths) for line in rest)])


def _has_real_depths(first: str, rest: list[str], depth: str) -> bool:
    """Whether only the first line lacks its indentation, as when it is copied from its first word."""
    second = next((line for line in rest if line.strip()), "")
    if margin_of(first):
        return margin_of(first) == depth
    if first.rstrip().endswith((":", "{", "(", "[")):
        return margin_of(second).startswith(depth) and margin_of(second) != depth
    return bool(margin_of(second) or (rest and not rest[0].strip() and _DEFINITION.match(second)))


def _nearest(content: str, old: str) -> str:
    from rapidfuzz import fuzz, process

    lines, size = content.replace("\r\n", "\n").split("\n"), min(old.strip().count("\n") + 1, 12)
    windows = ["\n".join(lines[start : start + size]) for start in range(len(lines))]
    if best := process.extractOne(old.strip()[:1500], windows, scorer=fuzz.ratio, score_cutoff=50):
        return f"The nearest text starts at line {best[2] + 1}; copy from it exactly:\n{best[0]}"
    return "Read the file, and copy the lines exactly."
