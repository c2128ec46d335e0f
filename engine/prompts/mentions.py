"""The releases, days, paths and people that a prompt names in one repository."""

import re
from datetime import datetime

from repotell.engine.prompts.dates import find_period
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.persons import PersonMention, find_people
from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.tags import TagMention, find_tags
from repotell.engine.prompts.things import split_location
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.job import Job

_FILE = re.compile(r"[^@]*\w\.[a-z]\w{0,4}|[^@:]*[/\\][^@]*")
_DATA = re.compile(r".*\.(?:csv|tsv|xlsx?|pdf|png|jpe?g|mp[34]|wav|parquet|docx?|zip|log|txt|jsonl?)")


class Mentions:
    """With no `names`, there is no repository."""

    def __init__(self, prompt: str, names: Names | None, job: Job, now: datetime | None = None) -> None:
        self.names, self.job = names, job
        self.sentence = Sentence(prompt, names)
        self.tags: list[TagMention] = find_tags(self.sentence, names) if names else []
        is_name = self.sentence.says(vocabulary().slots["person"]["month"])
        self.now = now or datetime.now()
        self.period = None if is_name else find_period(self.sentence, self.now)
        self.commits = self._mark_commits()
        self.paths: dict[Word, str] = {}
        self._mark_paths()
        self.people: list[PersonMention] = find_people(self.sentence, names, job) if names else []
        self.concepts = {phrase.concept for phrase in vocabulary().find([word.text for word in self.sentence.words])}

    @property
    def names_something(self) -> bool:
        return bool(self.tags or self.people or self.paths)

    def _mark_commits(self) -> int | None:
        """As in "the last 20 commits", which is a period too."""
        if match := self.sentence.search(vocabulary().slots["scope"]["commits"]):
            self.sentence.mark(*self.sentence.span(match), "date")
        return match and int(match[1])

    def _mark_paths(self) -> None:
        for at, word in enumerate(self.sentence.words):
            written = split_location(word.written)[0]
            if word.placeholder or vocabulary().topic(word.text):
                continue
            looks = _FILE.fullmatch(written.lower()) or written.startswith(".") or word.quoted
            if self.names and (looks or written.isupper()) and written.strip("."):
                found = self.names.paths_like(written)
                if found and (looks or found[0].endswith(written)):
                    self.paths[self.sentence.mark(at, at + 1, "path")] = found[0]
                    continue
            if _DATA.fullmatch(word.text):
                self.sentence.mark(at, at + 1, "data")
