"""However much a commit holds, no document grows with it."""

import pytest

from support.repos import source

WORDS = "Fix the retry loop because the gateway drops calls "
HUGE = {
    "subject": (WORDS * 200_000, "Ada Lovelace"),
    "line": (f"Fix retries\n\n{WORDS * 20_000}", "Ada Lovelace"),
    "paragraph": ("Fix retries\n\n" + f"{WORDS}\n" * 20_000, "Ada Lovelace"),
    "breaking note": ("feat!: drop retries\n\nBREAKING CHANGE: " + f"{WORDS}\n" * 20_000, "Ada Lovelace"),
    "co-author": (f"Fix retries\n\nCo-authored-by: {'Grace ' * 20_000}<grace@example.com>", "Ada Lovelace"),
    "author": ("Fix retries", "Ada " + "Lovelace" * 10_000),
}


@pytest.mark.parametrize("part", HUGE)
def test_documents_stay_short(repo, workspace, part):
    message, name = HUGE[part]
    repo.commit("Start", {"pay/retry.py": source("start", 5)}, tag="v1.0.0")
    repo.write({"pay/retry.py": source("retry", 40)})
    repo.git("commit", "-aqF-", "--author=NAME <long@example.com>", stdin=message.encode())
    # A long name does not fit on Windows' command line.
    commit = repo.git("cat-file", "commit", "HEAD").replace("NAME", name, 1) + "\n"
    repo.git("reset", "--soft", repo.git("hash-object", "-wt", "commit", "--stdin", stdin=commit.encode()))
    repo.git("tag", "-aF-", "v1.1.0", stdin=message.encode())
    documents = [
        workspace.notes("v1.1.0"),
        workspace.handover("long@example.com"),
        workspace.owners(),
        workspace.overview(),
        workspace.digest(since="2020-01-01"),
        workspace.explain("HEAD"),
        workspace.explain("pay/retry.py"),
        workspace.ask("why was the retry loop in pay/retry.py changed?"),
        workspace.ask("who changed pay/retry.py last?"),
    ]
    assert "retr" in documents[0].markdown
    assert max(len(document.markdown) for document in documents) < 12_000
