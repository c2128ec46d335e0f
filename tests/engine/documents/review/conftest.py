import pytest


@pytest.fixture
def review(repo, workspace):
    """Commits `before` on main, leaves `edits` uncommitted on a branch, and gives the findings of one kind."""

    def findings(before, edits, kind):
        repo.commit("Start", before)
        repo.branch("topic")
        repo.write(edits)
        return [(found.path, found.line, found.text) for found in workspace.review().findings if found.kind == kind]

    return findings
