import pytest

from repotell import Job
from repotell.engine.changes.branch import current_branch
from repotell.engine.changes.reading import working_change
from repotell.engine.changes.reviewers import find_reviewers
from support.repos import BOT, BRUNO, CHEN, DAY, source


@pytest.fixture
def suggested(repo, opened):
    """The reviewers of a branch on which Ada commits these files."""

    def names(files):
        repo.branch("topic")
        repo.commit("Change", files)
        repository = opened(repo)
        branch = current_branch(repository, Job())
        return [found.name for found in find_reviewers(working_change(repository, Job(), branch), branch.commits)]

    return names


def test_who_wrote_the_changed_lines_comes_first_and_strangers_not_at_all(repo, suggested):
    repo.commit("Add rates", {"tax.py": source("rate", 5)}, BRUNO)
    repo.commit("Add bands", {"tax.py": source("rate", 5) + source("band", 50)}, CHEN)
    repo.commit("Add search", {"search.py": source("rank", 50)}, "Dana Roe <dana@example.com>")
    repo.commit("Update rates", {"tax.py": source("rate", 5) + source("band", 60)}, BOT)
    assert suggested({"tax.py": source("rate", 4) + source("band", 60)}) == ["Bruno Vale", "Chen Yu"]


def test_one_commit_among_many_does_not_fill_the_list(repo, suggested):
    for lines in range(5, 10):
        repo.commit("Add a rate", {"tax.py": source("rate", lines)}, BRUNO)
    repo.commit("Add a band", {"tax.py": source("rate", 9) + source("band", 1)}, CHEN)
    assert suggested({"tax.py": source("rate", 4) + source("band", 1)}) == ["Bruno Vale"]


def test_someone_who_now_only_mends_typos_is_not_asked(repo, suggested):
    repo.commit("Add rates", {"tax.py": source("rate", 5), "CODEOWNERS": "* bruno@example.com\n"}, BRUNO)
    repo.clock += 500 * DAY
    repo.commit("Fix a typo", {"README.md": "Shop\n"}, BRUNO)
    assert suggested({"tax.py": source("rate", 4)}) == []


def test_nobody_if_only_the_author_and_someone_long_gone_know_it(repo, suggested):
    repo.commit("Add rates", {"tax.py": source("rate", 5)}, BRUNO)
    repo.clock += 500 * DAY
    repo.commit("Add a rate", {"tax.py": source("rate", 6)})
    assert suggested({"tax.py": source("rate", 4)}) == []


def test_the_bases_codeowners_come_first_and_the_last_pattern_decides(repo, suggested):
    rules = "* @everyone\ntax.py chen@example.com ada@example.com @shop/finance @renovate[bot]\n"
    repo.commit("Add owners", {"CODEOWNERS": rules}, CHEN)
    repo.commit("Add rates", {"tax.py": source("rate", 5)}, BRUNO)
    assert suggested({"tax.py": source("rate", 4)}) == ["Chen Yu", "@shop/finance", "Bruno Vale"]


def test_those_who_review_here_are_suggested(repo, suggested):
    repo.commit("Add search", author=CHEN)
    repo.commit("Add rates\n\nReviewed-by: Chen Yu", {"tax.py": source("rate", 5)})
    assert suggested({"tax.py": source("rate", 4)}) == ["Chen Yu"]


def test_new_files_go_to_those_who_work_beside_them(repo, suggested):
    repo.commit("Add rates", {"tax/rates.py": source("rate", 5)}, BRUNO)
    repo.commit("Add search", {"search/rank.py": source("rank", 5)}, CHEN)
    assert suggested({"tax/bands.py": source("band", 4)}) == ["Bruno Vale"]


def test_a_placeholder_is_nobody_to_ask(repo, suggested):
    repo.commit("Add rates", {"tax.py": source("rate", 5)}, "Your Name <you@example.com>")
    repo.commit("Add a rate", {"tax.py": source("rate", 6)}, BRUNO)
    assert suggested({"tax.py": source("rate", 3)}) == ["Bruno Vale"]
