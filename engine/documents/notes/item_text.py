"""A changelog item's words without its markup, citations and thanks."""

import re

_LONGEST = 420
_CITED = "\0"
_THANKED = "\1"

_ISSUES = re.compile(
    r"(?=[:{`\[#<h])(?:"  # spares trying every form at every character
    r"(?::(?:issue|pr|gh|pull):?|\{(?:issue|pr)\})`?#?(\d+)[\d, ]*`|`(?:issue ?|PR ?)?#?(\d+)(?: ?<[^>]*>)?`_+|"
    r"\[(?:[A-Z]+ |pull request |GH-|gh-)?#?(\d+)\]\((?![^)]*/commits?/\w+\))[^)]*\)|"
    r"\[#(\d+)\](?:\[[^\]]*\])?|(?<![\w&/])#(\d+)\b|"
    r"<?(?<!\]\()https://[\w./-]+/(?:pull|issues|merge_requests)/(\d+)\b>?)"
)
_CREDITS = re.compile(
    r"\[`?(?:@[\w-]+(?:\[bot\])?|[0-9a-f]{7,40})`?\](?:\([^)]*\))?|(?<![\w`@])@[\w-]+(?![\w`/(]|\.\w)|:user:`[^`]+`|"
    r"`@[\w-]+ ?<[^>]*>`_+|^[0-9a-f]{7}(?=:)"
)
# Each with a sign that it cannot match without, which is far quicker to look for.
_MARKUP = (
    (":`", r"(?::\w+)*?:(?:ref|doc|term):`([^`<]+?)(?: ?<[^>]*>)?`", r"\1"),
    (":`", r":(pep|rfc):`(\d+)[^`]*`", lambda match: f"{match[1].upper()} {match[2]}"),
    (":`", r":(?:cve|ghsa):`([^`]+)`", lambda match: f"{match[0].split(':')[1].upper()}-{match[1]}"),
    (":`~", r":[\w:+-]+:`~[^`<]*?([\w()]+)`", r"`\1`"),
    (":`", r":[\w:+-]+:`[!.]?([^`<]+?)(?: ?<[^>]*>)?`", r"`\1`"),
    ("`_", r"(?<![`\w])`(?! )([^`<]+?)(?: ?<[^>]*>)?`_+(?!\w)", r"\1"),
    ("``", r"``(.+?)``", r"`\1`"),
    ("](", r"\[((?:[^\[\]`]|`[^`]*`)+)\]\([^)]*\)", r"\1"),
    ("[`", r"\[(`[^`]+`)\](?:\[[^\]]*\])?", r"\1"),
    ("**", r"(?<![\w`])\*\*(\S[^*]*)\*\*", r"\1"),
    # Emphasis. Code is matched first, so that it stays as it is.
    ("*", r"(`[^`]*`)|(?<![\w*\\])\*(\w[^*`]*)(?<![ \\])\*(?![\w*])", r"\1\2"),
    ("_", r"(`[^`]*`)|(?<![^\s(])_([^\W_][^_`]*)(?<![ \\])_(?![^\s,.;:)])", r"\1\2"),
    ("`\\", r"(?<=\w`)\\ ?(?=[a-z])", ""),  # how reStructuredText joins an ending to code
    ("\\", r"\\([_*\[\]<>#])", r"\1"),
)
_FILLER = (
    r"(?i:by|in|to|and|via|from|see|also|thanks|thank you|closes|fixes|refs?|pr|pull|gh|issue|contributed|reported)\b"
)
_MARKS = f"[{_CITED}{_THANKED}]"
_ONLY_CITING = rf"(?:[\s,.;:!&/-]|{_FILLER})*+{_MARKS}(?:[\s,.;:!&/-]|{_FILLER}|{_MARKS})*+"
_BRACKETED = re.compile(rf"\s*[(\[]{_ONLY_CITING}[)\]]")
_NOT_ITS_OBJECT = "".join(f"(?<! {word})(?<! {word} issue)" for word in ("for", "of", "with", "about"))
_NOT_ITS_LAST_WORD = r"(?! \w+\. | (?:issue|fixes|pull)\b)"
_LAST = re.compile(
    rf"(?<=[^\s,.;:-])(?=[\s,.;:-]){_NOT_ITS_OBJECT}{_NOT_ITS_LAST_WORD}{_ONLY_CITING}$|"
    rf"\.? {_CITED} by [^{_CITED}]{{1,60}}$"
)
_FIRST = re.compile(rf"^(?:{_MARKS}(?:[\s,!-]|:(?![\w:+-]+:`))*(?:Thanks )?)+")  # the colon of a role stays
_THANKS = re.compile(r"(?<=[^.\s]{2}\.) (?:Thanks|Thank you),? (?:to )?(?:@|:user:|`[\w-]+` for )(?:[^.]|\.\S)*\.?$")
_BEFORE_AN_ADVISORY = re.compile(r"\.? by @[\w-]+ in (?=[`\[]?(?:GHSA|CVE)-)")
_NUMBERS_AND_NAME = re.compile(r"\[(#\d+(?:, #\d+)*), [\w-]+\](?![(\[])")
_CUT_NUMBER = re.compile(r" \((?:#\d*)?(?= \(\[)")
"""Generators cut a long title, often within its number, and go on with a link."""
_POINTER = re.compile(r"(?i)(?:[\w*]+:?\**:? ){1,5}<?https?://\S+/compare/\S+")
_BY_NAME = re.compile(r"\s*--+ (?:by )?`[\w-]+`(?:(?:,| and) `[\w-]+`)*\.?$")


def is_generated(written: str) -> bool:
    """Whether it is a pull request's title, as a forge lists them all."""
    return re.search(r" by @\S+ in (?:https:|\[?#\d)", written) is not None


def cited_in(text: str) -> list[str]:
    return [f"#{''.join(groups)}" for groups in _ISSUES.findall(_as_rst(text))]


def plain_words(written: str) -> str:
    """Empty if it is no sentence by itself."""
    if _POINTER.fullmatch(written):
        return ""
    text = _THANKS.sub("", re.sub(_MARKS, "", _as_rst(written)))
    text = _CUT_NUMBER.sub("", text)
    text = _NUMBERS_AND_NAME.sub(r"(\1)", text)
    text = _BEFORE_AN_ADVISORY.sub(": ", text)
    if re.search(r"[#@`\[]|http|^\w{7}:", text):
        text = _without_citations(text)
    for sign, pattern, replacement in _MARKUP:
        if sign in text:
            text = re.sub(pattern, replacement, text)
    text = _BY_NAME.sub("", text).strip() if "--" in text else text.strip()
    # A sentence that leads into a list or an example is not whole without it.
    while (len(text) > _LONGEST or text.endswith(":")) and (end := re.match(r"(.{20,}[^.\s]{2}\.) (?=[A-Z`])", text)):
        text = end[1]
    return text if len(text.split()) >= 2 and len(text) <= 2 * _LONGEST else ""


def _as_rst(text: str) -> str:
    """MyST spells a role with braces."""
    return re.sub(r"\{([\w:+-]+)\}(?=`)", r":\1:", text) if "}`" in text else text


def _without_citations(written: str) -> str:
    """Numbers and names go from either end and from brackets of their own. Within the sentence they stay."""
    numbered = _ISSUES.sub(_CITED, written)
    marked = _CREDITS.sub(_THANKED, numbered)
    if marked == written:
        return written
    numbers, names = iter(cited_in(written)), iter(_CREDITS.findall(numbered) if marked != numbered else ())
    said = [next(numbers if mark == _CITED else names, "") for mark in re.findall(_MARKS, marked)]
    for pattern in (_BRACKETED, _LAST, _FIRST):
        for found in reversed(list(pattern.finditer(marked))) if said else ():
            first = len(re.findall(_MARKS, marked[: found.start()]))
            del said[first : first + len(re.findall(_MARKS, found[0]))]
            marked = marked[: found.start()] + marked[found.end() :]
    staying = iter(said)
    return re.sub(_MARKS, lambda _: next(staying, ""), marked)
