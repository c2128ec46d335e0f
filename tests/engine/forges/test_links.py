"""A link is right, or it is absent."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repotell.engine.forges.citations import Links
from repotell.engine.forges.sites import site_of
from repotell.engine.forges.tickets import tickets_in, tickets_in_branch
from repotell.engine.git.runner import Git
from repotell.engine.text import markdown

SHA = "a" * 40


def target(link):
    return next(iter(re.findall(r"\]\((.*)\)$", link)), "")


@pytest.mark.parametrize(
    ("remote", "page", "forge"),
    [
        ("git@github.com:shop/web.git", "https://github.com/shop/web", "github"),
        ("git@github.com-work:shop/web.git", "https://github.com/shop/web", "github"),
        ("git@work.github.com:shop/web.git", "https://github.com/shop/web", "github"),
        ("ssh://git@altssh.gitlab.com:443/shop/web.git", "https://gitlab.com/shop/web", "gitlab"),
        ("git@github.company.example:shop/web.git", "https://github.company.example/shop/web", "github"),
        ("https://ada:p@ss@gitlab.example:8443/a/b/web.git/", "https://gitlab.example:8443/a/b/web", "gitlab"),
        ("ssh://git@codeberg.org:2222/shop/web", "https://codeberg.org/shop/web", "gitea"),
        ("https://git.example/shop/web?private_token=abc", "https://git.example/shop/web", ""),
        ("git@ssh.dev.azure.com:v3/org/shop/web", "https://dev.azure.com/org/shop/_git/web", "azure"),
        ("org@vs-ssh.visualstudio.com:v3/org/shop/web", "https://dev.azure.com/org/shop/_git/web", "azure"),
        ("https://org@dev.azure.com/org/_git/web", "https://dev.azure.com/org/web/_git/web", "azure"),
        ("https://tfs.example/tfs/All/shop/_git/web", "https://tfs.example/tfs/All/shop/_git/web", "azure"),
        ("https://git.example/scm/shop/web.git", "https://git.example/projects/SHOP/repos/web", "bitbucket-server"),
        ("ssh://git@stash.a.example:7999/~ada/w.git", "https://stash.a.example/users/ada/repos/w", "bitbucket-server"),
        ("https://git.example/pub/scm/git/git.git", "https://git.example/pub/scm/git/git", ""),
        ("git@github-work:shop/web.git", "", ""),
        ("git@github.work:shop/web.git", "", ""),
        ("git@gitlab.shop.example-work:shop/web.git", "", ""),
        ("git@gitlab-ssh.shop.example:shop/web.git", "", ""),
        ("/srv/git/web.git", "", ""),
        ("../web.old/repo", "", ""),
        ("file:///srv/web", "", ""),
    ],
)
def test_sites(remote, page, forge):
    assert (site_of(remote).home, site_of(remote).forge) == (page, forge)


def test_azure_keeps_work_items_apart_from_pull_requests():
    links = Links("https://dev.azure.com/org/shop/_git/web", "azure", branches=frozenset({"main"}))
    assert target(links.pull_request("!43")) == f"{links.home}/pullrequest/43"
    for link in (links.pull_request("#7"), links.issue("#7"), links.issue("AB#7")):
        assert target(link) == "https://dev.azure.com/org/shop/_workitems/edit/7"
    assert links.comparison_url("v1", "v2") == f"{links.home}/branchCompare?baseVersion=GTv1&targetVersion=GTv2"
    assert links.comparison_url("v1", "HEAD") == links.comparison_url("v1", "main") == ""


def test_bitbucket_server_has_no_issues():
    links = Links("https://git.example/projects/SHOP/repos/web", "bitbucket-server")
    assert links.pull_request("PR #9") == f"[#9]({links.home}/pull-requests/9)"
    assert target(links.commit(SHA)) == f"{links.home}/commits/{SHA}"
    assert links.issue("#9") == "#9"
    assert target(links.comparison("v1", "v2")).endswith("targetBranch=refs%2Ftags%2Fv1&sourceBranch=refs%2Ftags%2Fv2")


def test_a_mirror_does_not_link_the_numbers_of_another_forge():
    links = Links("https://github.com/shop/web", "github")
    assert (links.pull_request("PR #9"), links.pull_request("!9")) == ("PR 9", "!9")
    assert links.comparison_url("HEAD~3", "HEAD") == links.comparison_url("v1", "origin/main") == ""


def test_an_unknown_host_is_linked_on_evidence_only(repo):
    repo.git("remote", "add", "origin", "https://code.example/shop/web.git")
    assert target(Links.of(Git(repo.path)).commit(SHA)) == ""
    repo.write({".gitlab-ci.yml": ""})
    assert target(Links.of(Git(repo.path)).commit(SHA)) == f"https://code.example/shop/web/-/commit/{SHA}"
    repo.write({".repotell/config.toml": '[forge]\nkind = "gitea"\nurl = "https://tea.example/shop/web"'})
    assert target(Links.of(Git(repo.path)).pull_request("#3")) == "https://tea.example/shop/web/pulls/3"


def test_tickets():
    said = "SHOP-12: read UTF-8 and CVE-2024-1234 (#7, AB#8, GH-9), not other/repo#3 or GPL-3.0"
    assert tickets_in(said) == ["SHOP-12", "#7", "AB#8", "#9"]
    links = Links(tickets={"SHOP": "https://jira.example/browse/{key}", "#": "https://bugs.example/{number}"})
    assert [links.ticket_url(ticket) for ticket in ("SHOP-12", "#7", "PAY-1")] == [
        "https://jira.example/browse/SHOP-12",
        "https://bugs.example/7",
        "",
    ]


@pytest.mark.parametrize(
    ("branch", "tickets"),
    [
        ("feature/SHOP-12-gift-cards", ["SHOP-12"]),
        ("ada/shop-12_gift-cards", ["SHOP-12"]),
        ("41-gift-cards", ["#41"]),
        ("fix/issue-41", ["#41"]),
        ("patch-1", []),
        ("release/1.2", []),
        ("2024-cleanup", []),
        ("dependabot/pip/click-8.1.7", []),
    ],
)
def test_tickets_in_branches(branch, tickets):
    assert tickets_in_branch(branch, {"SHOP"}) == tickets


@given(st.lists(st.sampled_from(["@ada", "@shop/ui", "@", "`", "`x`", " ", "(", "_", "\\", "*", ".", "-"]), max_size=7))
def test_no_text_mentions_anybody(parts):
    page = MarkdownIt().render(markdown.text("".join(parts)))
    assert not re.search(r"(?<!\w)@[a-z]", re.sub("<code>.*?</code>", " ", page))


def test_addresses_are_no_mentions():
    said = "ada@example.com wrote https://blog.example/@ada on vite@5"
    assert markdown.text(said) == said
