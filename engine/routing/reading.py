"""What the things that a prompt names mean for each kind."""

import re
from functools import cached_property

from repotell.engine.documents.registry import kind_named
from repotell.engine.prompts.dates import UnclearDate
from repotell.engine.prompts.mentions import Mentions
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.persons import person_slots, with_strangers
from repotell.engine.prompts.sentence import Slots
from repotell.engine.prompts.tags import tag_slots
from repotell.engine.prompts.things import thing_named
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.retrieval.terms import stem
from repotell.engine.routing.my_work import author_slots, base_slots, days_of_releases, occasion_slots
from repotell.engine.routing.route import ACTIONS, UNRELEASED
from repotell.engine.routing.shipping import coming_release, format_asked_for
from repotell.job import Job

_UNKNOWN_START = r"\bsince (?:the )?(?!then|beginning|start|inception|forever|last)(\w+)(?: please)?[ .?!]*$"


class Reading(Mentions):
    def of(self, prompt: str) -> "Reading":
        """Another prompt, against the same repository."""
        return Reading(prompt, self.names, self.job)

    def slots(self, kind: str) -> Slots:
        """What the prompt gives for a destination. A parameter is read by its name, alike for every kind."""
        patterns = vocabulary().slots
        if kind == "coding":
            return {"run": bool(self.sentence.search(patterns["assistant"]["run"]))}
        if kind == "invalid":
            return {"greeting": bool(self.sentence.search(patterns["small_talk"]["only"]))}
        if kind in ACTIONS or self.names is None:
            return {}
        wanted, slots = kind_named(kind).options, Slots()
        if "range" in wanted:
            coming = self._coming_release(self.names) if "next" in wanted else {}
            slots |= coming or self._release(self.names)
        if "format" in wanted and not slots.get("all"):
            slots |= format_asked_for(self.sentence)
        if "person" in wanted:
            self.people = with_strangers(self.sentence, self.names, self.job, self.people)
            slots |= person_slots(self.sentence, self.names, self.job, self.people)
        if "author" in wanted:
            slots |= self._recent_work(self.names)
        if "base" in wanted:
            slots |= base_slots(self.sentence, self.names)
        if "thing" in wanted:
            slots["thing"] = self.thing
        if "path" in wanted:
            slots |= self._path()
        if "feature" in wanted and "path" not in slots:
            slots |= self._feature(self.names)
        if "audience" in wanted:
            slots |= self.audience()
        if "everywhere" in wanted:
            slots["everywhere"] = "repositories" in self.concepts
        return slots

    @cached_property
    def thing(self) -> str | None:
        return thing_named(self.sentence, self.names, self.job, self.paths) if self.names else None

    def _recent_work(self, names: Names) -> Slots:
        slots = self.days() | author_slots(self.sentence, names, self.job, self.people)
        return slots | occasion_slots(self.sentence, self.concepts, slots, self.now)

    def days(self) -> Slots:
        """The period, for a kind that takes no range."""
        if self.period and self._is_about_period():
            goes_on = self.sentence.search(vocabulary().slots["work"]["goes_on"])
            return self._period() | ({"until": None} if goes_on else {})
        return days_of_releases(self.sentence, self.names, self.tags) if self.names and self.tags else {}

    def _coming_release(self, names: Names) -> Slots:
        return coming_release(self.sentence, names, self.tags, self.now.date(), upcoming="unreleased" in self.concepts)

    def _release(self, names: Names) -> Slots:
        upcoming = "unreleased" in self.concepts
        slots = tag_slots(self.sentence, names, self.tags, upcoming=upcoming)
        if slots:  # beside a tag, a date is usually a deadline or the day of the release
            is_open = slots.get("range", "..").endswith("..")
            ends_at_date = is_open and re.search(r"(?i)\b(until|up to)\b", self.sentence.prompt)
            return slots | (self._period() if ends_at_date or self.sentence.search("since <date>") else {})
        if upcoming:
            return {"range": UNRELEASED}
        if self.period and self._is_about_period():
            return self._period()
        if self.commits:
            enough = names.repository.history.resolve(f"HEAD~{self.commits}")
            return {"commits": self.commits} if enough else {"all": True}
        if "every_release" not in self.concepts and (start := self.sentence.search(_UNKNOWN_START)):
            return {"problem": "unknown-tag", "written": self.sentence.written(*self.sentence.span(start, 1))}
        return {"all": "every_release" in self.concepts}

    def _period(self) -> Slots:
        problem = {"problem": "unclear-date"} if isinstance(self.period, UnclearDate) else {}
        return self.period._asdict() | problem if self.period else {}

    def _is_about_period(self) -> bool:
        deadline = r"\b(releas(e|ing)|shipping|due|need (it|them|this)|by|meeting|demo|launch|standup) <date>"
        return not self.sentence.search(deadline)

    def _path(self) -> Slots:
        assert self.names
        # A changelog that is named is where the notes are to go, not what they are about.
        named = [path for path in self.paths.values() if not re.search(r"(?i)(change|news|history)[^/]*$", path)]
        if named:
            return {"path": named[0]}
        for at, word in enumerate(self.sentence.words):
            folders = [path for path in self.names.paths_like(word.written) if path in self.names.folders]
            if folders and word.text[0].isalpha() and self.sentence.fits(vocabulary().slots["scope"]["folder"], at):
                return {"path": folders[0]}
        return {}

    def audience(self) -> Slots:
        scope = vocabulary().slots["scope"]
        return next(({"audience": name} for name in ("users", "developers") if self.sentence.says(scope[name])), {})

    def _feature(self, names: Names) -> Slots:
        scope = vocabulary().slots["scope"]
        for pattern in (scope["owned"], scope["feature"]):
            if match := self.sentence.search(pattern):
                feature = self.sentence.written(*self.sentence.span(match, 1))
                if is_feature(names, self.job, feature):
                    return {"feature": feature}
        return {}


def is_feature(names: Names, job: Job, text: str) -> bool:
    """Whether the words name something in the repository's paths or code."""
    known, words = vocabulary(), re.findall(r"[^\W_]+", text.lower())
    telling = [words[phrase.start] for phrase in known.find(words) if not phrase.concept]
    if any(stem(word) in names.path_words for word in words if (word,) not in known.grammar):
        return True
    telling = [word for word in telling if known.topic(word) != "everyday" and not word.endswith("day")]
    if not telling:
        return False
    from repotell.engine.retrieval.vocabulary import familiarity

    return not familiarity(names.repository, job, " ".join(telling)).unknown
