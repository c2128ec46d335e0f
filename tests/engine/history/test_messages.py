"""The one reading of a commit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.history.change_kinds import is_cosmetic, is_fix
from repotell.engine.history.copies import Copies, bare_title
from repotell.engine.history.graph import ordered
from repotell.engine.history.pull_requests import pieces_of_work, pull_request_of, title_of
from repotell.engine.history.reasons import gives_reason, paragraphs, reason
from repotell.engine.history.reverts import cited_reverts, is_revert
from repotell.engine.history.subjects import parse_subject
from repotell.engine.history.trailers import closed_issues, co_authors, is_trailer, without_credits
from repotell.indexes.history import Change, Commit, Identity

TITLES = st.lists(st.sampled_from(["Keep", "the", "order", "of", "`rows`", "naïve", "(again)"]), min_size=1).map(
    " ".join
)
NUMBERS = st.integers(1, 10**8)
HASHES = st.text("0123456789abcdef", min_size=40, max_size=40)
TRAILERS = [
    "Signed-off-by: Ada <ada@example.com>",
    "Change-Id: I12ab",
    "Co-authored-by: Bruno <bruno@example.com>",
    "Fixes #12",
    "Closes PAY-41",
    "Bug: https://example.com/12",
    "(cherry picked from commit 1234abcd)",
]


def commit(message, sha="a" * 40, parents=("p",), authored=0, changes=()):
    subject, _, body = message.partition("\n\n")
    return Commit(sha, parents, Identity("Ada", "ada@example.com"), authored, authored, subject, body, changes)


@pytest.mark.parametrize(
    ("written", "text", "component", "number"),
    [
        ("fix(parser): handle tabs. (#12)", "Handle tabs", "parser", "#12"),
        ("[2.1.x] net/http: close idle sockets [skip ci]", "Close idle sockets", "net/http", ""),
        ("PAY-41: feat: refunds (!7)", "Refunds", "", "!7"),
        ("[major] Flip the default", "Flip the default", "", ""),
        ("[minor] Use a shorter wait", "Use a shorter wait", "", ""),
        ("PR #229 • Add x", "Add x", "", "#229"),
        ("[MR !7] feat(cli): add x", "Add x", "cli", "!7"),
        ("PR #229 broke the totals", "PR #229 broke the totals", "", ""),
        ("Fixed #88 -- Allowed empty names.", "Allowed empty names", "", ""),
        ("fix: load_all() skips links", "load_all() skips links", "", ""),
        ("Use std::vector for rows", "Use std::vector for rows", "", ""),
        ("std::sort needs a strict order", "std::sort needs a strict order", "", ""),
        ("iOS builds work again", "iOS builds work again", "", ""),
        ("Feature/store credit (#4)", "Store credit", "", "#4"),
        ("[PR #11/0a1b2c3d backport][8.3.x] Add refunds (#12)", "Add refunds", "", "#12"),
        ("Add refunds (#12, #30)", "Add refunds", "", ""),
        ("Add refunds, and add tests", "Add refunds", "", ""),
        ("Refactor and add tests", "Refactor and add tests", "", ""),
    ],
)
def test_subjects_are_tidied_not_reworded(written, text, component, number):
    subject = parse_subject(written)
    assert (subject.text, subject.component, subject.pull_request) == (text, component, number)


@given(st.text("abfix():![]# -.1✨", max_size=30) | st.text(max_size=30))
def test_tidying_invents_no_words(written):
    assert all(
        word in written.casefold().replace(":", "") or word in written.casefold()
        for word in parse_subject(written).text.casefold().split()[1:]
    )


@given(TITLES, NUMBERS, st.sampled_from(["(#{})", "(GH-{})", "(PR #{})", "(!{})"]))
def test_every_reader_finds_the_same_number_in_a_squash(title, number, form):
    squash = commit(f"{title} (#1) {form.format(number)}")
    expected = f"!{number}" if "!" in form else f"#{number}"
    [work] = pieces_of_work(ordered({squash.sha: squash}))
    assert pull_request_of(squash).number == parse_subject(squash.subject).pull_request == work.pull_request == expected
    assert title_of(squash) == bare_title(commit(f"[1.x] {squash.subject}")) == title


@given(
    TITLES,
    NUMBERS,
    st.sampled_from(
        [
            "Merge pull request #{n} from ada/topic\n\n{t}",
            "Merge pull request '{t}' (#{n}) from topic into main",
            "Merged in topic (pull request #{n})\n\n{t}",
            "Merged PR {n}: {t}",
            "Merge branch 'topic' into 'main'\n\n{t}\n\nSee merge request team/shop!{n}",
        ]
    ),
)
def test_each_forges_merge_is_read_back(title, number, form):
    merged = pull_request_of(commit(form.format(n=number, t=title), parents=("p", "q")))
    assert (merged.number[1:], merged.title) == (str(number), title)


@given(st.lists(st.sampled_from(TRAILERS), unique=True))
def test_trailers_are_never_prose_and_only_credits_are_hidden(trailers):
    body = "\n".join(["Rows came back shuffled.\n", *trailers])
    assert paragraphs(body) == ["Rows came back shuffled."]
    assert closed_issues(without_credits(body)) == [
        line.split()[1] for line in trailers if line.startswith(("Fixes", "Closes"))
    ]
    assert "@" not in without_credits(body)
    assert co_authors(body) == ([Identity("Bruno", "bruno@example.com")] if "Bruno" in body else [])


@pytest.mark.parametrize("line", ["Fixes the crash on empty files.", "Fix UTF-8 names", "Resolves links lazily"])
def test_a_sentence_that_opens_like_a_trailer_is_prose(line):
    assert not is_trailer(line)


@given(st.lists(st.sampled_from(["because", "We did.", "```", "\n", "\n\n", "* ", "Fixes #1", ":", "é", "    x", " "])))
def test_any_body_gives_a_short_quotation_on_one_line(parts):
    commit = Commit("0" * 40, (), Identity("", ""), 0, 0, "Subject", "".join(parts * 5), ())
    assert len(reason(commit, 100)) <= 110
    assert not any("\n" in paragraph or "```" in paragraph for paragraph in paragraphs(commit.body))


@given(TITLES, HASHES)
def test_a_revert_names_its_commit_and_is_no_fix(title, sha):
    revert = commit(f'Revert "Fix {title}"\n\nThis reverts commit {sha}.')
    assert cited_reverts(revert) == [sha]
    assert is_revert(revert) and not is_fix(revert)


@pytest.mark.parametrize(
    ("message", "kinds"),
    [
        ("Fix typo in the README", "cosmetic"),
        ("ldap: silence unused variable warning", "cosmetic"),
        ("feat(docs): a page on proxies", "cosmetic"),
        ("Issue a warning on unclosed clients", ""),
        ("Support the compact import format", ""),
        ("chore: expose the stream helper", ""),
        ("feat: comments on orders, and a fix for totals", ""),
        ("Fix crash with the times output style", "fix"),
        ("Correct the return code", "fix"),
        ("🐛 keep the selection", "fix"),
        ("pool: count idle sockets\n\nReported-by: Bruno", "fix"),
        ("Add a regression test for totals", ""),
        ("Reverting the default header", "revert"),
        ("cmake: enable the workaround (revert)", "revert"),
        ("Put the old limit back\n\nReverts team/shop#12", "revert"),
        ("Undocumented flags are refused", ""),
        ("Add an undo button", ""),
    ],
)
def test_kinds_of_change(message, kinds):
    tests = {"cosmetic": is_cosmetic, "fix": is_fix, "revert": is_revert}
    assert [name for name, test in tests.items() if test(commit(message))] == kinds.split()


def test_a_reason_counts_in_the_subject_or_the_prose_but_not_in_code():
    assert gives_reason(commit("Sort rows so that pages are stable"))
    assert gives_reason(commit("Sort rows\n\nThe old order caused repeats."))
    assert not gives_reason(commit("Sort rows\n\n```\nfailed because of order\n```"))


def test_a_copy_shares_more_than_its_subject():
    def made(message, letter, authored, path, blob):
        return commit(message, letter * 40, authored=authored, changes=(Change("M", path, None, "old", blob),))

    original = made("Keep the order (#7)", "a", 1, "src/rows.py", "1")
    others = [
        made("Keep the order", "b", 1, "lib/rows.py", "2"),
        made(f"Order\n\n(cherry picked from commit {original.sha})", "c", 2, "x.py", "3"),
        made("Order", "d", 3, "src/rows.py", "1"),
        made("[1.x] Keep the order (#9)", "e", 4, "y.py", "4"),
        made("Keep the order", "f", 5, "src/rows.py", "5"),
    ]
    assert {sha[0] for sha in Copies(others).of(original)} == set("bcde")
