"""Which comments a page may quote: those that say what a thing is or does, and more than its name has said."""

import re
from itertools import pairwise

from repotell.engine.code.languages import family_of
from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.retrieval.terms import parts, stem
from repotell.engine.text.descriptions import first_sentence

_LONGEST_SENTENCE, _SHORT_LINE = 190, 60
_DOCUMENTS_FILES = ("python", "rust", "elixir")
"""In other languages, a file's first comment is as often a remark on whatever follows it."""

_FILE_TAG = re.compile(r"\A@(?:file(?:overview)?|overview|module)\b[ \t]*")
_ASIDE = re.compile(
    r"(?i)(?:i|we|you|it|there|here|if|when|while|since|because|but|so|and|or|also|as|in|on|by|for|from|with|to|unlike"
    r"|(?:al)?though|unless|until|after|before|once|however|otherwise|instead|now|currently|our|my|let's"
    r"|please|do not|don't|never|must|should|need|only|just|unfortunately|why|not|no|see|cf|same as|like|similar to"
    r"|note|nb|n\.b|warning|caution|important|todo|fixme|workaround|deprecated|obsolete|experimental|examples?:|usage:"
    r"|(?:this \w+ (?:is|was) )?(?:\w+ly )?(?:part of|based (?:on|off)"
    r"|(?:adapt|copi|port|borrow|deriv|lift|vendor)ed from"
    r"|taken from|inspired|(?:auto-?)?generated|(?:created|written|contributed) (?:by|on)|deprecated"
    r"|(?:exported|exposed|visible|public) for|(?:for )?internal use)|authors?:|source:|credits?:)(?![\w-])"
)
"""How a warning, a reason, a cross-reference or a credit opens."""

_NO_SENTENCE = re.compile(
    r"`|^\"|\b(?:we|I)(?:'\w+)? |^[\w@]+[:-](?:disable|enable|ignore|nocheck|next)"
    r"|^(?:noinspection|nolint|pylint|mypy|ruff|flake8|MARK|region)\b"
    r"|^\W*@|\w:: |[-=*#/~]{3}|\{@|</?[a-z]+[ />]|:\w+:|[;{]$|=>|\?$|\bthe following\b|\bas follows\b|https?://"
)
"""Directives to tools, banners, markup that is left over, addresses, code, questions, and the openings of lists."""

_LEADS_ON = re.compile(r"(?i)(?:\W|\b(?:an?|the|of|to|for|and|or|in|on|by|with|from|is|as|that|this|into|using))$")
_OPENER = r"(?:The|This|These|All|It|If|When|You|We|See|Note|Returns) "
_OF_A_NAME = re.compile(r"The ['`](\w+)['`] (?:struct|class|type)|`?([\w.]+[a-z][A-Z]\w*)`? (?:is|[a-z]+[^s ]s) ")
_OWN_NAME = (
    r"(?:(?:An?|The) )?`?(?:\w+::)*{}`? (?:is (?=an? |the )|(?=[a-z]+[^s ]s,? (?!for|of)(?<!objects )(?<!instances )))"
)
_FILLER = frozenset(
    map(
        stem,
        re.findall(
            r"\w+",
            "a an the of for to from and this is its given specified new create get return instance class interface"
            " type object struct method function module file package represent implementation implement define"
            " definition construct constructor initialize slice list internal",
        ),
    )
)


def whole_sentence(doc: str) -> str:
    """A comment's first sentence, if that is a description and short enough to quote whole."""
    sentence = first_sentence(_first_thought(doc), _LONGEST_SENTENCE * 2)
    sentence = re.split(r"(?<=[a-z]{3}\.)(?<!etc\.) ", sentence)[0]  # the next may open with a name in lower case
    prose = re.sub(r"`[^`]*`", "x", sentence)
    if len(re.findall(r"[^\W\d]+", prose)) < 2:  # as "Step 5."
        return ""
    is_whole = (
        len(sentence) <= _LONGEST_SENTENCE and not sentence.endswith("…") and prose.count("(") <= prose.count(")")
    )
    return sentence if is_whole and not (_ASIDE.match(prose) or _NO_SENTENCE.search(prose)) else ""


def _first_thought(doc: str) -> str:
    """A sentence with no full stop ends where a short line is followed by a capital, or by a list."""
    lines = [line.strip() for line in doc.strip().split("\n")[:8]]
    for count, (line, following) in enumerate(pairwise(lines), 1):
        is_capital = re.match(r"[A-Z][a-z]* |http" if len(line) < _SHORT_LINE else _OPENER, following)
        starts_anew = is_capital and not _LEADS_ON.search(line)
        if starts_anew or re.match(r"(?:[-*]|1[.)]) ", following):
            return "" if line.endswith(":") else "\n".join(lines[:count])
    return doc


def summary_of(definition: Definition) -> str:
    """Without its own name in front, which the page has just given."""
    sentence = whole_sentence(definition.doc)
    subject = _OF_A_NAME.match(sentence)
    if (
        subject and (subject[1] or subject[2]).rpartition(".")[2].lower() != definition.name.lower()
    ):  # the comment of another
        return ""
    if _only_repeats(sentence, definition.qualified):
        return ""
    opening = re.match(_OWN_NAME.format(re.escape(definition.name)), sentence)
    # In "Parse arguments into target", the name is the verb.
    is_verb = definition.kind in CALLABLE and len(parts(definition.name)) == 1
    if opening and is_verb and not sentence[opening.end() :].startswith(definition.name.lower()):
        return sentence
    rest = sentence[opening.end() :] if opening else sentence
    return rest[:1].upper() + rest[1:] if opening else rest


def file_summary(path: str, doc: str) -> str:
    """A file's opening comment, if it is about the file. In Go, it is about the whole package."""
    name = re.sub(r"/(?:index|mod|__init__|package-info)$", "", path.rpartition(".")[0]).rpartition("/")[2]
    sentence = whole_sentence(_FILE_TAG.sub("", doc))
    is_label = sentence[:1].islower() and not sentence.endswith(".")  # as over a group of imports
    if path.endswith(".go") or is_label or _only_repeats(sentence, name):
        return ""
    is_declared = family_of(path) in _DOCUMENTS_FILES or path.endswith("package-info.java") or _FILE_TAG.match(doc)
    is_about_it = re.match(r"This (?:file|module|script)\b", sentence) or _words(name) & _words(sentence) - _FILLER
    return sentence if is_declared or is_about_it else ""


def is_said_in(sentence: str, other: str) -> bool:
    """Whether it adds hardly a word to the other."""
    own = _words(sentence) - _FILLER
    return 4 * len(own - _words(other)) <= len(own)


def _only_repeats(sentence: str, name: str) -> bool:
    return _words(sentence) <= _FILLER | _words(name)


def _words(text: str) -> set[str]:
    return {stem(part) for word in re.findall(r"\w+", text) for part in parts(word)}
