import pytest


@pytest.fixture(autouse=True)
def base(repo):
    return repo.commit("Begin", {"lib/core.py": "_state = 0\n"}, tag="v1.0.0")


@pytest.fixture
def notes(repo, workspace):
    """Notes that are first checked to account for each commit exactly once."""

    def write(*args, **options):
        written = workspace.notes(*args, **options)
        listed = {sha for entry in written.entries for sha in entry.commits}
        left_out = [omission.commit for omission in written.omitted]
        ends = [written.to, *([f"^{written.from_}"] if written.from_ else [])]
        assert sorted([*listed, *left_out]) == sorted(repo.git("rev-list", *ends).split())
        return written

    return write
