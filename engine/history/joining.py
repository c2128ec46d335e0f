"""Gathers the spellings of authors into people, by the strongest evidence first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from repotell.engine.history.bots import is_bot
from repotell.engine.history.spellings import (
    fold,
    forge_account,
    full_name_keys,
    is_handle,
    is_placeholder_address,
)
from repotell.indexes.history import Identity

_SHARED_BY = 3
"""An address under this many unrelated full names is a team's or a machine's."""
_SETTINGS = "settings"
_SPELLS_A_NAME = 9
"""A shorter login, such as `liwei` or `joanna`, fits too many people."""


class Link(StrEnum):
    """Why two spellings are one person."""

    SETTINGS = "settings"
    MAILMAP = ".mailmap"
    ADDRESS = "address"
    ACCOUNT = "forge account"
    NAME = "full name"


@dataclass(frozen=True)
class Author:
    """`proper` is what the mailmap makes of `identity`, and `entry` is the person whom the settings list it under."""

    identity: Identity
    proper: Identity
    named_by_mailmap: bool = False
    entry: str | None = None


@dataclass(eq=False)
class Group:
    """`claims` are the forges on which it has an account, and the settings if they list it."""

    authors: list[Author]
    claims: set[str]
    links: set[Link] = field(default_factory=set)


def join_authors(authors: Sequence[Author]) -> list[Group]:
    groups = {author: Group([author], _claims(author)) for author in authors}
    shared, handles = _shared_addresses(authors), _handles(authors)
    spelled = _spelled_out(authors, shared)
    for link in Link:
        alike = defaultdict[tuple[str, bool], list[Author]](list)
        for author in authors:
            # Build jobs commit under people's names and addresses, and must not turn them into bots.
            bot = link not in (Link.SETTINGS, Link.MAILMAP) and is_bot(author.proper)
            for key in _keys(author, link, shared, handles):
                alike[key, bot].append(author)
            if link is Link.NAME and author in spelled:
                alike[spelled[author], bot].append(author)
        for _, members in sorted(alike.items(), key=lambda pair: pair[0]):
            if len(members) > 1:
                _merge(groups, _compatible([groups[author] for author in members], link), link)
    return list(dict.fromkeys(groups.values()))


def _claims(author: Author) -> set[str]:
    claims = {_SETTINGS} if author.entry else set()
    if account := forge_account(author.proper.email):
        claims.add(account.forge)
    return claims


def _keys(author: Author, link: Link, shared: set[str], handles: Mapping[str, str]) -> Iterator[str]:
    name, address = author.proper.name, author.proper.email.casefold()
    if link is Link.SETTINGS and author.entry:
        yield author.entry
    elif link is Link.MAILMAP and author.named_by_mailmap:
        yield name
    elif link is Link.ADDRESS:
        yield f"{fold(name)} <{address}>" if address in shared or is_placeholder_address(address) else address
    elif link is Link.ACCOUNT and (account := forge_account(address)) and address not in shared:
        yield f"{account.forge} @{account.login}"
        if account.number:
            yield f"{account.forge} #{account.number}"
    elif link is Link.ACCOUNT and name in handles:
        yield handles[name]
    elif link is Link.NAME:
        yield from full_name_keys(name)


def _handles(authors: Iterable[Author]) -> dict[str, str]:
    """The key of each account, by the names that stand for its login."""
    spellings = sorted(author.proper for author in authors)
    accounts = filter(None, (forge_account(address) for _, address in spellings))
    keys = {account.login.replace("-", ""): f"{account.forge} @{account.login}" for account in accounts}
    alike = ((name, address, keys.get(name.casefold().replace("-", ""))) for name, address in spellings)
    # `Ana-Lima` could be a first name, but not if the account of that login signs as Ana Lima.
    whole = {
        f"{account.forge} @{account.login}"
        for name, address in spellings
        if (account := forge_account(address)) and fold(name) == fold(account.login) and full_name_keys(name)
    }
    return {name: key for name, address, key in alike if key and (is_handle(name, address) or key in whole)}


def _spelled_out(authors: Sequence[Author], shared: set[str]) -> dict[Author, str]:
    """One key for someone who signs with no full name, and for those whose full name their login spells."""
    named = {one: f"@{fold(one.proper.name).replace(' ', '')}" for one in authors if full_name_keys(one.proper.name)}
    logins = {
        author: f"@{account.login.replace('-', '')}"
        for author in authors
        if author not in named and author.proper.email.casefold() not in shared
        if (account := forge_account(author.proper.email)) and len(account.login) >= _SPELLS_A_NAME
    }
    keys = set(logins.values())
    return logins | {author: key for author, key in named.items() if key in keys}


def _shared_addresses(authors: Iterable[Author]) -> set[str]:
    """Names that have a word in common are taken for forms of one name."""
    names = defaultdict[str, list[set[str]]](list)
    for author in authors:
        words, seen = set(fold(author.proper.name).split()), names[author.proper.email.casefold()]
        if len(seen) < _SHARED_BY and full_name_keys(author.proper.name) and all(map(words.isdisjoint, seen)):
            seen.append(words)
    return {address for address, seen in names.items() if len(seen) >= _SHARED_BY}


def _compatible(alike: list[Group], link: Link) -> list[Group]:
    """People who are listed apart stay apart, as do namesakes on one forge. The rest could then be either of them."""
    alike = list(dict.fromkeys(alike))
    if link is Link.SETTINGS:
        return alike
    claims = [claim for group in alike for claim in group.claims if link is Link.NAME or claim == _SETTINGS]
    contested = {claim for claim in set(claims) if claims.count(claim) > 1}
    return [group for group in alike if contested.isdisjoint(group.claims)]


def _merge(groups: dict[Author, Group], alike: list[Group], link: Link) -> None:
    for other in alike[1:]:
        alike[0].authors += other.authors
        alike[0].claims |= other.claims
        alike[0].links |= other.links | {link}
        groups.update(dict.fromkeys(other.authors, alike[0]))
