"""What a project and its folders say about themselves."""

import re
from collections.abc import Iterator

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.sources import folder_of, join
from repotell.engine.text.redaction import redact

_NOT_PROSE = re.compile(
    r"\s{4}|\s*(#|\.\. |[|>=~:+-]|\* |\d+\. |\[[^\]]*\]:|copyright|spdx|(dual.)?licen[cs]ed under)", re.IGNORECASE
)
_NOTE_TO_SELF = re.compile(r"(TODO|FIXME|HACK|XXX|NOTE)\b")
_FRONT_FILES = ("__init__.py", "mod.rs", "lib.rs", "src/lib.rs", "doc.go", "package-info.java", "index.ts", "index.js")
_OPENING_END = re.compile(r"\n\s*\n|(?:^|\n)\s*(?:@\w|:(?:param|type|return|raise|meta)|[=-]{3})")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)[.!?](?= [A-Z`]|$)")


def _plain(text: str) -> str:
    """Without the markup of Markdown, reStructuredText, Javadoc and HTML. Code spans stay."""
    text = re.sub(r"\{@(?:code|link\w*)\s+#?([^}]*)\}", r"`\1`", text)
    text = re.sub(r"`([^`<]+?)\s*(?:<[^>]*>)?`__?", r"\1", text)
    text = re.sub(r":[\w:]+:`~?\.?([^`<]+?)(?: *<[^>]*>)?`", r"`\1`", text).replace("``", "`")
    text = re.sub(r"!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])", "", text)
    text = re.sub(r"(?<!\w)\[([^\]]*)\](\([^)]*\)|\[[^\]]*\])?", r"\1", text)
    text = re.sub(r"</?(?:a|b|i|p|br|em|img|div|span|strong|code|picture|source|su[bp]|see|c)\b[^>]*>|\*\*", "", text)
    return " ".join(redact(text).split())


def first_sentence(doc: str, limit: int = 160) -> str:
    """Empty if the comment opens with a single word, a drawing or a note to its authors."""
    text = _plain(_OPENING_END.split(doc.strip().lstrip("#> "), maxsplit=1)[0])
    text = text[: end.end()] if (end := _SENTENCE_END.search(text)) else text.rstrip(":")
    if len(text) > limit:
        text = text[:limit].rpartition(" ")[0]
        text = (text.rpartition("`")[0] if text.count("`") % 2 else text).rstrip(" ,;") + "…"
    is_prose = re.search(r"\w \S", text) and 2 * sum(map(str.isalpha, text)) > len(text)
    return text if is_prose and not _NOTE_TO_SELF.match(text) else ""


def paragraphs(text: str) -> Iterator[str]:
    text = re.sub(r"(?s)<!--.*?-->|```.*?```|\A---\n.*?\n---\n|<h\d.*?</h\d>", "", text[:20_000])
    text = re.sub(r"(?m)^#.*$|^.+\n[=~-]{3,}$", "", text)
    text = re.sub(r"\A\s*> (?!\[!)(.*\n\s*\n)", r"\1", text)  # a motto under the title
    for block in re.split(r"\n\s*\n", text):
        plain = _plain(block)
        mostly_links = len(re.sub(r"\[[^\]]*\]\([^)]*\)|<a\b.*?</a>|\W", "", block, flags=re.DOTALL)) < 10
        if not _NOT_PROSE.match(block.strip("\n")) and len(plain.split()) >= 3 and not mostly_links:
            yield plain


def readme(graph: CodeGraph, folder: str) -> str | None:
    names = (
        f"{stem}{end}"
        for end in (".md", ".rst", ".markdown", ".adoc", ".txt", "")
        for stem in ("README", "Readme", "readme")
    )
    return next((path for name in names if (path := join(folder, name)) in graph.snapshot.files), None)


def introduction(graph: CodeGraph, folder: str, name: str) -> tuple[str, str | None]:
    """The opening of the README, or else a manifest's description, with the file that it comes from."""
    # The README at the top of a workspace is often a link to that of its main package.
    path = readme(graph, folder) or readme(graph, join(folder, name))
    found = list(paragraphs(graph.snapshot.read(path) or ""))[:4] if path else []
    defining = re.compile(rf"(?i)^(?:the )?`?{re.escape(name)}\b.{{0,120}}\b(is|are|makes|provides|lets|helps)\b")
    if text := next(filter(defining.search, found), None) or next(iter(found), None):
        return text if len(text) < 700 else first_sentence(text, 700), path
    manifest = next((m for m in graph.sources.manifests() if m.folder == folder and m.description), None)
    return (redact(manifest.description), manifest.path) if manifest else (folder_summary(graph, folder), None)


def folder_summary(graph: CodeGraph, folder: str) -> str:
    """From its manifest, the comment of its front file, or its README."""
    homes = (folder, folder_of(folder)) if folder.rpartition("/")[2] == "src" else (folder,)
    said = [
        manifest.description for manifest in graph.sources.manifests() if manifest.folder in homes and manifest.folder
    ]
    fronts = [f"{folder}.rs", *(join(folder, name) for name in (*_FRONT_FILES, f"{folder.rpartition('/')[2]}.go"))]
    said += [graph.outlines[path].doc for path in fronts if path in graph.outlines]
    if folder and (path := readme(graph, folder)):
        opening = (graph.snapshot.read(path) or "").split("\n## ")[0]
        said.append(next(paragraphs(opening), ""))
    return next(filter(None, map(first_sentence, said)), "")
