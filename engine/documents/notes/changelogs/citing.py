"""How a changelog's items cite pull requests, issues and commits."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from repotell.engine.documents.notes.changelogs.outline import Markup
from repotell.engine.documents.notes.draft import Reference

_NUMBER = re.compile(
    r"\[(?:PR |GH-)?[#!]?\d+\]\((?![^)]*/commits?/\w+\))http[^)\s]+\)|"
    r"\[#\d+\](?:\[\])?|`(?:PR |issue )?#?\d+ ?<http[^>]+>`__?|"
    r"(?::[a-z]+:|\{[a-z]+\})`#?\d+`|(?<![\w&/])(?:#|GH-|gh-)\d+\b|https://\S+/(?:pull|issues|merge_requests)/\d+"
)
_COMMIT = re.compile(r"\(?\[`?[0-9a-f]{7,40}`?\]\(http[^)\s]+\)\)?|\(`?[0-9a-f]{7,40}`?\)")
_ADDRESS = re.compile(r"http[^)>\s]+")
_CREDIT = re.compile(r",? \(?(?:by |thanks (?:to )?|from )?[\[`]?@[\w-]+`?(?:\]\([^)]*\)|\]\[\]|\])?\)?", re.IGNORECASE)
_TRAILING = re.compile(r"(?P<before>[,:]? (?:- )?[(\[]?)\0(?:(?P<between>,? |, and | and )\0)*(?P<after>[)\]]?\.?)$")
_LEADING = re.compile(r"(?P<before>[(\[]?)\0(?:(?P<between>,? )\0)*(?P<after>[)\]]?(?::| -)? )")
_OF_REQUEST = re.compile(r"(?i)^\W*(?:gh)?(?:pr|pull)\b")
_OF_ISSUE = re.compile(r"(?i)^\W*(?:gh)?issue\b")
_USUAL_SHARE = 0.2
_ENOUGH_ITEMS = 3
_DEFAULT_FORMS = {Markup.MARKDOWN: "[#{number}]({url})", Markup.RST: "`#{number} <{url}>`__", Markup.TEXT: "#{number}"}


@dataclass(frozen=True)
class Citing:
    """A form has `{number}` and perhaps `{url}`, and is empty where nothing is cited. `stop` ends the words."""

    request: str
    issue: str
    commit: str = ""
    leading: bool = False
    before: str = " ("
    between: str = ", "
    after: str = ")"
    stop: str = ""
    final_stop: str = ""
    """What ends an item that cites nothing."""

    @classmethod
    def learnt(cls, texts: Sequence[str], markup: Markup) -> Self:
        """From the newest items."""
        texts = [_CREDIT.sub("", text) for text in texts]
        commits = [found[0] for text in texts if (found := _COMMIT.search(text))]
        commit = _form(commits[0], "[0-9a-f]{7,40}") if len(commits) > len(texts) / 2 else ""
        if commit:
            texts = [_COMMIT.split(text)[0].rstrip() for text in texts]
        shapes = [_NUMBER.sub("\0", text) for text in texts]
        bare = [_LEADING.sub("", _TRAILING.sub("", shape)) for shape in shapes]
        stop = "." if sum(text.endswith(".") for text in bare) > len(bare) / 2 else ""
        ends = "." if stop or sum(shape.endswith(".") for shape in shapes) > len(shapes) / 2 else ""
        forms = Counter(_form(found, r"\d+") for text in texts for found in _NUMBER.findall(text))
        if sum("\0" in shape for shape in shapes) < _USUAL_SHARE * len(shapes) or not forms:
            form = _DEFAULT_FORMS[markup] if len(texts) < _ENOUGH_ITEMS else ""
            return cls(form, form, commit, after=f"){ends}", final_stop=ends)
        ranked = [form for form, _ in forms.most_common()]
        request = next((form for form in ranked if not _OF_ISSUE.match(form)), ranked[0])
        issue = next((form for form in ranked if not _OF_REQUEST.match(form)), "")
        places = [place for shape in shapes if (place := _LEADING.match(shape) or _TRAILING.search(shape))]
        if not places:
            return cls(request, issue, commit, after=f"){ends}", final_stop=ends)
        usual = Counter((place.re is _LEADING, place["before"], place["after"]) for place in places)
        leading, before, after = usual.most_common(1)[0][0]
        between = next((place["between"] for place in places if place["between"] in (" ", ", ")), ", ")
        return cls(request, issue, commit, leading, before, between, after, "" if "." in after else stop, ends)

    def cite(self, text: str, references: Sequence[Reference], commit: Reference | None = None) -> str:
        cited = self.between.join(filter(None, map(self._spelled, references)))
        if not cited:
            text = _ended(text, self.final_stop)
        elif self.leading:
            text = f"{self.before}{cited}{self.after}{_ended(text, self.final_stop)}"
        else:
            text = f"{_ended(text, self.stop)}{self.before}{cited}{self.after}"
        if self.commit and commit and (commit.url or "{url}" not in self.commit):
            text += f" {_filled(self.commit, commit.label, commit.url)}"
        return text

    def definition(self, reference: Reference) -> str:
        """What must stand at the foot of the file, where items cite as [#12]."""
        spelled = self._spelled(reference)
        return f"[{reference.label}]: {reference.url}" if re.fullmatch(r"\[#\d+\](?:\[\])?", spelled) else ""

    def _spelled(self, reference: Reference) -> str:
        if reference.is_commit:
            return ""
        if reference.label.startswith(("CVE-", "GHSA-")):
            return reference.label
        form = self.request if reference.request else self.issue
        if not form:
            return ""
        needs_address = "{url}" in form or form.startswith("[")
        if not reference.label.startswith("#") or (needs_address and not reference.url):
            return reference.markdown if "]({url})" in form else reference.label
        return _filled(form, reference.label[1:], reference.url)


def uncited(text: str) -> str:
    return _NUMBER.sub("", _COMMIT.sub("", _CREDIT.sub("", text)))


def _form(example: str, number: str) -> str:
    return re.sub(number, "{number}", _ADDRESS.sub("{url}", example), count=1)


def _filled(form: str, number: str, url: str) -> str:
    return form.replace("{number}", number).replace("{url}", url)


def _ended(text: str, stop: str) -> str:
    return text if text.endswith((".", "!", "?", ":")) else text + stop
