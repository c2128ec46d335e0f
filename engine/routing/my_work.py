"""What a prompt says of someone's recent work: whose it is, over which days, and against which branch."""

from collections.abc import Set
from datetime import datetime

from repotell.engine.documents.days import first_second
from repotell.engine.documents.digest.kind import ME
from repotell.engine.documents.digest.period import last_working_day
from repotell.engine.git.head import read_head
from repotell.engine.prompts.dates import implied_period
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.persons import PersonMention, mentioned_person, with_strangers
from repotell.engine.prompts.sentence import Sentence, Slots
from repotell.engine.prompts.tags import TagMention, tag_slots
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.job import Job

_REMOTES = ("origin/", "upstream/")


def author_slots(sentence: Sentence, names: Names, job: Job, known: list[PersonMention]) -> Slots:
    """Empty for everyone's work. Someone who is only to be told of it is not its author."""
    patterns = vocabulary().slots["work"]
    mentions = with_strangers(sentence, names, job, known)
    doers = [mention for mention in mentions if sentence.fits(patterns["doer"], sentence.index(mention.word))]
    if not doers and sentence.search(patterns["mine"]):
        return {"author": ME}
    if not doers and not sentence.search(patterns["everyone"]):
        doers = [m for m in mentions if m.people and not sentence.fits(patterns["told"], sentence.index(m.word))]
    if len(named := dict.fromkeys(doer.people[0] for doer in doers if len(doer.people) == 1)) > 1:
        return {"problem": "ambiguous-person", "candidates": tuple(map(names.directory(job).label, named))}
    return as_author(mentioned_person(names, job, doers[0])) if doers else {}


def as_author(person: Slots) -> Slots:
    return {"author" if name == "person" else name: value for name, value in person.items()}


def occasion_slots(sentence: Sentence, concepts: Set[str], given: Slots, now: datetime) -> Slots:
    """A standup or a catch-up, and the days that the wording implies if none are `given`."""
    patterns, is_dated = vocabulary().slots["work"], bool(given.get("since") or given.get("until"))
    if "standup" in concepts:
        if not given.get("author") and sentence.search(patterns["everyone"]):
            return {} if is_dated else {"since": first_second(last_working_day(None, now.date()))}
        # "Yesterday" and "today" are what every standup is about.
        is_usual = (given.get("since") or 0) >= first_second(last_working_day(None, now.date()))
        days = {"since": None, "until": None} if is_usual else {}
        return {"standup": True, "author": given.get("author", ME), **days}
    slots = Slots()
    was_away = "catch_up" in concepts or sentence.search(patterns["catching_up"])
    if was_away and given.get("author", ME) == ME and not sentence.search(patterns["own_deeds"]):
        slots |= {"catch_up": True, "author": None}
    if not is_dated and (period := implied_period(sentence, now)):
        slots |= period._asdict()
    return slots


def days_of_releases(sentence: Sentence, names: Names, mentions: list[TagMention]) -> Slots:
    """For a kind that takes days, "since 1.2" is since that commit, and "in 1.2" since the release before."""
    slots = tag_slots(sentence, names, mentions, upcoming=False)
    start, is_range, end = slots.pop("range", "").rpartition("..")
    last = names.releases.lookup(end) if end else None
    first = names.releases.lookup(start) if is_range else last and names.releases.previous(last)
    slots.pop("all", None)
    return slots | {"since": first.time + 1 if first else None, "until": last.time if last else None}


def base_slots(sentence: Sentence, names: Names) -> Slots:
    """A name that is no branch counts only where nothing else could be meant, so that its error can be shown."""
    patterns = vocabulary().slots["work"]
    branches = {*names.branches, *(name.partition("/")[2] for name in names.branches if name.startswith(_REMOTES))}
    for at, word in enumerate(sentence.words):
        is_branch = word.written in branches or word.written.casefold() in names.tag_names
        if is_branch and sentence.fits(patterns["base"], at):
            if word.written != read_head(names.repository.checkout).branch or sentence.fits(patterns["sure_base"], at):
                return {"base": word.written}
        elif sentence.fits(patterns["sure_base"], at) and _could_be_branch(word.text):
            return {"base": word.written}
    return {}


def _could_be_branch(text: str) -> bool:
    return text in ("develop", "<tag>") or not (vocabulary().is_ordinary(text) or text.startswith("<"))
