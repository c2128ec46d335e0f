"""The prose in a README or a doc comment, without its markup."""

import html
import re
from collections.abc import Iterator

from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import excerpt

_NOT_PROSE = re.compile(
    r"\s{4}|\s*(#|\.\. |[|>=~:+-]|\* |\d+\. |\[[^\]]*\]:|copyright|spdx|(dual.)?licen[cs]ed under)", re.IGNORECASE
)
_NOTE_TO_SELF = re.compile(r"(TODO|FIXME|HACK|XXX|NOTE)\b")
_CODE = re.compile(r"[\w.]+ = |>>> |import .*;$")
_ESCAPE = re.compile(r"`[^`]*`|\\([!-/:-@\[-_{-~])")
_TAG = r"</?(?:a|abbr|b|i|p|br|em|img|div|span|strong|code|picture|source|su[bp]|see|c)\b[^>]*>"
_RUBY_NAME = re.compile(r"`[^`]*`|(?<!\S)(?:\{([A-Z]\w*[a-z]\w*(?:(?:::|[#.])\w+[?!]?)*)\}|\+([\w:]+)\+)(?!\w)")
_LINK = re.compile(r"`[^`]*`|(?<!\w)(?!\[\w+, \w+\](?![(\[]))\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])?")
_TITLE = re.compile(r"\A.+\n\s*[=~]{3,}\s*\n(?=\s*\w)")
_OPENING_END = re.compile(r"\n\s*\n|(?:^|\n)\s*(?:@\w|:(?:param|type|return|raise|meta)|[=-]{3})")


def plain(text: str) -> str:
    """Without the markup of Markdown, reStructuredText, Javadoc and HTML. Code spans stay."""
    text = re.sub(r"\{@link\w*\s+[\w.#]+(?:\([^)]*\))?\s+([^}\s][^}]*)\}", r"\1", text)
    text = _RUBY_NAME.sub(lambda m: f"`{m[1] or m[2]}`" if m[1] or m[2] else m[0], text)
    text = re.sub(r"\{@(?:code|link\w*)\s+#?([^}]*)\}", r"`\1`", text)
    text = re.sub(r"""<(?:see|paramref|typeparamref) \w+="(?:\w:)?([^"]*)" */>""", _unescaped_code, text)
    text = re.sub(r"`([^`<]+?)\s*(?:<[^>]*>)?`__?", r"\1", text)
    text = re.sub(r":[\w:]+:`\w+\s+<[\w.]*?(\w+)>`", r"`\1`", text)  # its label may not be its name
    text = re.sub(r":[\w:]+:`~?\.?([^`<]+?)(?: *<[^>]*>)?`", r"`\1`", text).replace("``", "`")
    text = re.sub(r"<(tt|code|c)>([^<`]+)</\1>", _unescaped_code, text)
    text = re.sub(r"`\\+ ?(?=\w)", "`", text)
    text = re.sub(r"!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])", "", text)
    text = _LINK.sub(lambda m: m[0] if m[1] is None else m[1], text)
    text = re.sub(rf"(`[^`]*`)|{_TAG}|\*\*", lambda m: m[1] or "", text)
    text = re.sub(
        r"`[^`]*`|(?<![\w*])([_*])(?=[^\W_]|[(\"])([^_*`\n]+)(?<=\S)\1(?![\w*])", lambda m: m[2] or m[0], text
    )
    text = re.sub(r"`[^`]*`|(&#?\w+;)", lambda m: html.unescape(m[1]) if m[1] else m[0], text)
    return " ".join(redact(text).split())


def _unescaped_code(match: re.Match[str]) -> str:
    return f"`{html.unescape(match.groups()[-1])}`"


def opening(doc: str) -> str:
    """The first paragraph of a doc comment, after its title if it has one."""
    return plain(_OPENING_END.split(_TITLE.sub("", doc.strip()).lstrip("#> \n"), maxsplit=1)[0])


def first_sentence(doc: str, limit: int = 160) -> str:
    """Empty if the comment opens with a single word, a drawing, code or a note to its authors."""
    text = excerpt(opening(doc), limit, sentences=1).rstrip(":")
    is_prose = re.search(r"\w \S", text) and 2 * sum(map(str.isalpha, text)) > len(text)
    return text if is_prose and not _NOTE_TO_SELF.match(text) and not _CODE.match(text) else ""


def paragraphs(text: str) -> Iterator[str]:
    text = re.sub(r"(?s)<!--.*?-->|```.*?```|\A---\n.*?\n---\n|<h\d.*?</h\d>", "", text[:20_000])
    text = re.sub(r"(?m)^#.*$|^.+\n[=~-]{3,}$", "", text)
    text = re.sub(r"\A\s*> (?!\[!)(.*\n\s*\n)", r"\1", text)  # a motto under the title
    for block in re.split(r"\n\s*\n", text):
        # As an entity, what is escaped is not taken for markup.
        prose = plain(_ESCAPE.sub(lambda m: f"&#{ord(m[1])};" if m[1] else m[0], block))
        mostly_links = len(re.sub(r"\[[^\]]*\]\([^)]*\)|<a\b.*?</a>|\W", "", block, flags=re.DOTALL)) < 10
        if not _NOT_PROSE.match(block.strip("\n")) and len(prose.split()) >= 3 and not mostly_links:
            yield prose
