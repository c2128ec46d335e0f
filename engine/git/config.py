"""How git and a repository are set up: settings, remotes and the mailmap."""

import re
from collections.abc import Sequence
from pathlib import Path

from repotell.engine.git.runner import Checkout, Git
from repotell.indexes.history import Identity


def git_version() -> str:
    return Git(Path(Path.cwd().anchor)).text("version")


def check_repository(git: Git) -> None:
    """Raises if the repository has gone."""
    git.run("rev-parse", "--git-dir")


def user_email(git: Git) -> str:
    return git.text("config", "user.email", ok=(0, 1))


def user_name(git: Git) -> str:
    return git.text("config", "user.name", ok=(0, 1))


def is_partial(git: Git) -> bool:
    return bool(git.text("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$", ok=(0, 1)))


def remotes(git: Git) -> dict[str, str]:
    """Each remote's first address, by name."""
    rows = git.text("config", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1))
    return dict(reversed(re.findall(r"(?m)^remote\.(.*?)\.url (.*)", rows)))


def mailmap_file(git: Git) -> str:
    """The one that is read besides `.mailmap`, or empty."""
    return git.text("config", "--path", "mailmap.file", ok=(0, 1))


def mailmap_blob(checkout: Checkout) -> str:
    """The hash of the committed mailmap that `check_mailmap` reads, or empty."""
    git = Git(checkout.root)
    name = git.text(*_committed_mailmap(checkout), "config", "mailmap.blob", ok=(0, 1))
    return git.text("rev-parse", "--verify", "--quiet", "--end-of-options", name, ok=(0, 1, 128)) if name else ""


def _committed_mailmap(checkout: Checkout) -> tuple[str, ...]:
    """A sparse checkout may lack the file that HEAD has."""
    return () if (checkout.root / ".mailmap").exists() else ("-c", "mailmap.blob=HEAD:.mailmap")


def check_mailmap(checkout: Checkout, identities: Sequence[Identity]) -> list[Identity]:
    committed = _committed_mailmap(checkout)
    asked = "".join(f"{_unbracketed(name)} <{_unbracketed(email)}>\n" for name, email in identities)
    answers = Git(checkout.root).run(*committed, "check-mailmap", "--stdin", stdin=asked.encode()).split(b"\n")
    proper = []
    for identity, answer in zip(identities, answers, strict=False):
        name, _, email = answer.decode(errors="replace").rpartition("<")
        # git takes a byte order mark for part of the first name in the file.
        proper.append(Identity(name.replace("\ufeff", "").strip() or identity.name, email.removesuffix(">")))
    return proper


def _unbracketed(text: str) -> str:
    return text.replace("<", "").replace(">", "")
