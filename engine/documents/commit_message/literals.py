"""What source code gains that users meet: an option, a variable of the environment or a message."""

import re
from collections.abc import Iterator, Sequence

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.documents.commit_message.edits import size_of
from repotell.engine.documents.commit_message.files import may_quote
from repotell.engine.documents.commit_message.statement import named
from repotell.engine.documents.commit_message.swaps import STRING
from repotell.engine.text.paths import Role

_MESSAGE_AND_ITS_CHECK = 12
_OPTION = re.compile(
    r"""(?:(?i:option|add_argument|flag)\w*\(\s*(?:["']-\w["'], *)?|\bcase )["'](?:-\w, )?(--\w[\w-]+)"""
)
_VARIABLE = re.compile(
    r"""(?:(?:(?i:getenv)|environ\.get|env::var(?:_os)?|LookupEnv)\(["']|process\.env\.)([A-Z]\w+)\b(?! *=[^=])"""
)
_MESSAGE = re.compile(
    r"(?:(?P<error>\braise \w+|\bthrow new \w+|\bErrorf|errors\.New|\bbail!|\bfailf)|\b[wW]arn(?:ing|f|!)?)"
    r"""\(\s*(?:\w+, *)?f?(?P<quote>["'`])(?P<text>\w[^"'`\n%{$\\]{8,70}?)\.?(?P=quote)(?=\s*[,)])"""
)


def offers(change: ChangeSet, files: Sequence[FileChange]) -> Iterator[str]:
    """Patterns, some of which have `{}` for the place."""
    sources = [file for file in files if file.role is Role.SOURCE]
    hunks = [hunk for file in sources for hunk in change.hunks(file)]
    old = "\n".join(change.old_text(file) or "" for file in sources)
    removed, added = "\n".join(x for h in hunks for x in h.removed), "\n".join(x for h in hunks for x in h.added)
    for pattern, wording in ((_OPTION, "Add the {} option"), (_VARIABLE, "Read {} from the environment")):
        found = {name for name in pattern.findall(added) if name not in old}
        if len(found) == 1 and set(pattern.findall(removed)) <= set(pattern.findall(added)):
            yield wording.format(named(min(found)))
    messages = [match for match in _MESSAGE.finditer(added) if match["text"] not in old]
    is_all = len(messages) == 1 and size_of(hunks) <= _MESSAGE_AND_ITS_CHECK and not STRING.search(removed)
    if is_all and all(may_quote(change, file, messages[0]["text"]) for file in sources):
        yield f'{"Fail with" if messages[0]["error"] else "Warn"} "{messages[0]["text"]}" in {{}}'
