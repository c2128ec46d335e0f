"""Joins each clone's authors with its .mailmap hidden, and compares the result with that .mailmap.

    python benchmarks/people.py CLONE... [--list]

A join is one spelling more in a person, so five spellings make four. Spellings at one address are taken as one to begin
with. `--list` prints the joins that the .mailmap lacks, to be read.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from repotell.engine.git.config import check_mailmap
from repotell.engine.git.log import read_signatures
from repotell.engine.git.runner import Checkout, Git
from repotell.engine.history.joining import Author, join_authors
from repotell.engine.history.people import spelled
from repotell.indexes.history import Identity
from repotell.job import Job


def compare(clone: Path) -> tuple[int, int, list[list[Identity]]]:
    """The .mailmap's joins, how many of them were found, and the people whom it leaves in parts."""
    checkout = Checkout.find(clone)
    identities = sorted(signature.identity for signature in read_signatures(Git(checkout.root), ["HEAD"], Job()))
    proper = dict(zip(identities, check_mailmap(checkout, identities), strict=True))
    groups = join_authors([Author(identity, identity) for identity in identities])
    group_of = {author.identity: group for group in groups for author in group.authors}
    stated = defaultdict(list)
    for identity in identities:
        stated[proper[identity].email.casefold()].append(identity)
    joins = found = 0
    for members in stated.values():
        addresses = len({identity.email.casefold() for identity in members})
        joins += addresses - 1
        found += max(addresses - len({group_of[identity] for identity in members}), 0)
    beyond = [
        [author.identity for author in group.authors]
        for group in groups
        if len({proper[author.identity].email.casefold() for author in group.authors}) > 1
    ]
    return joins, found, beyond


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true")
    arguments = parser.parse_args()
    print("| Repository | Joins in .mailmap | Found | People joined beyond it |\n|---|--:|--:|--:|")
    for clone in arguments.clones:
        joins, found, beyond = compare(clone)
        print(f"| {clone.name} | {joins} | {found} | {len(beyond)} |")
        for identities in beyond if arguments.list else ():
            print("   ", "; ".join(map(spelled, identities)))


if __name__ == "__main__":
    main()
