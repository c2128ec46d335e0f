import time
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import RequestError, Workspace
from repotell.engine.documents.days import day_of, first_second, last_second
from repotell.engine.documents.digest.period import last_working_day
from support.repos import ADA, BOT, BRUNO, CHEN, DAY, GitRepo, source

EVER = "2024-01-01"


@pytest.fixture
def repo(repo):
    repo.git("config", "user.email", "ada@example.com")
    repo.clock -= 10 * DAY
    repo.commit("Start", {"lib/tax.py": "def tax():\n    return 1\n", "lib/mail.py": source("mail", 3)})
    repo.clock += 10 * DAY
    return repo


def at(repo, day):
    """The next commit is made at local noon on that day."""
    repo.clock = first_second(day) + DAY // 2 - DAY


def branches(digest):
    return {branch.name: set(branch.commits) for branch in digest.branches}


def test_what_landed_what_is_in_flight_and_what_was_released(repo, workspace):
    repo.git("tag", "v1.0.0")
    repo.branch("vouchers")
    merged = [repo.commit("wip", author=BRUNO), repo.commit("Finish", author=BRUNO)]
    repo.switch("main")
    repo.merge("vouchers", "Merge pull request #4 from bruno/vouchers\n\nAdd vouchers")
    repo.git("tag", "v1.1.0")
    repo.git("tag", "v1")
    repo.branch("refunds")
    open_work = repo.commit("Add refunds", author=CHEN)
    digest = workspace.digest(since=EVER)
    assert set(digest.commits) == {*merged, open_work} and branches(digest) == {"refunds": {open_work}}
    assert "- Add vouchers (#4), by Bruno Vale" in digest.markdown and "wip" not in digest.markdown
    assert [(one.name, one.previous) for one in digest.repositories[0].releases] == [("v1.1.0", "v1.0.0")]
    assert workspace.digest(since=EVER, author="chen").commits == (open_work,)


def test_copies_count_once(repo, workspace):
    repo.branch("picked")
    original = repo.commit("Add rebates")
    repo.branch("squashed", "main")
    repo.commit("Start coupons", {"lib/coupons.py": source("coupon", 4)})
    repo.commit("Finish coupons", {"lib/coupons.py": source("coupon", 8)})
    repo.switch("main")
    moved_on = repo.commit("Add stock")
    repo.git("cherry-pick", original)
    picked = repo.head
    repo.git("merge", "--squash", "squashed")
    squash = repo.commit("Add coupons (#9)", {})
    assert (set((digest := workspace.digest(since=EVER)).commits), digest.branches) == ({moved_on, picked, squash}, ())
    repo.switch("squashed")
    later = repo.commit("Expire coupons", {"lib/coupons.py": source("coupon", 12)})
    assert branches(workspace.digest(since=EVER)) == {"squashed": {later}}


def test_a_rebased_branch_and_its_stale_copy_on_the_remote_are_one(repo):
    repo.branch("rebates")
    repo.commit("Add rebates")
    repo.switch("main")
    repo.commit("Add stock")
    clone = repo.clone("clone")
    clone.clock = repo.clock
    clone.switch("rebates")
    clone.git("rebase", "main")
    with Workspace(clone.path, model=None) as workspace:
        digest = workspace.digest(since=EVER)
    assert branches(digest) == {"rebates": {clone.head}} and "not pushed" in digest.markdown


def test_a_stacked_branch_has_only_its_own_commits(repo, workspace):
    repo.branch("lower")
    lower = repo.commit("Add rebates")
    repo.branch("a-upper")
    upper = repo.commit("Show rebates")
    repo.git("switch", "--detach")
    loose = repo.commit("Try something")
    assert branches(workspace.digest(since=EVER)) == {"lower": {lower}, "a-upper": {upper}, "HEAD": {loose}}


def test_stashes_bots_and_deployments_are_no_work(repo, workspace):
    repo.commit("Update dependency left-pad to v2", author=BOT)
    repo.write({"lib/tax.py": "x = 1\n"})
    repo.git("stash")
    repo.branch("renovate/all")
    repo.commit("Update all", author=BOT)
    repo.branch("gh-pages", "main")
    repo.commit("Deploy the site")
    repo.git("switch", "--orphan", "built")
    repo.commit("Build the site")
    repo.switch("main")
    digest = workspace.digest(since=EVER)
    assert (digest.commits, digest.branches) == ((), ())
    assert "Nobody committed since Monday 2024-01-01" in digest.markdown and "1 commit by a bot" in digest.markdown


def test_work_belongs_to_the_period_in_which_it_was_written_or_landed(repo, workspace):
    repo.branch("slow")
    at(repo, date(2024, 2, 5))
    slow = repo.commit("Add rebates")
    repo.branch("stale", "main")
    repo.commit("Try coupons")
    repo.switch("main")
    at(repo, date(2024, 3, 5))
    repo.merge("slow")
    repo.switch("stale")
    repo.git("rebase", "main")
    february = workspace.digest(since="2024-02-01", until=date(2024, 2, 5))
    assert february.commits == (slow,) and "landed later" in february.markdown
    march = workspace.digest(since="2024-03-01")
    assert (march.commits, march.branches) == ((slow,), ())


def test_a_fix_released_from_a_maintenance_branch_has_landed_once(repo, workspace):
    repo.git("branch", "1.x")
    repo.commit("Add stock")
    fix = repo.commit("Fix the tax", {"lib/tax.py": "def tax():\n    return 2\n"})
    repo.switch("1.x")
    repo.git("cherry-pick", "-x", fix)
    only_there = repo.commit("Fix the mail", tag="v1.0.1")
    digest = workspace.digest(since=EVER)
    assert {fix, only_there} < set(digest.commits) and len(digest.commits) == 3 and not digest.branches


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs a settable time zone")
def test_days_are_local(repo, cli, monkeypatch):
    repo.clock = int(datetime.fromisoformat("2024-03-01T23:30+00:00").timestamp()) - DAY
    late = repo.commit("Add rebates")
    for zone, day in (("UTC0", "2024-03-01"), ("JST-9", "2024-03-02")):
        monkeypatch.setenv("TZ", zone)
        assert cli.json("digest", "--since", day, "--until", day)["commits"] == [late]


def test_a_standup_starts_on_my_last_working_day_and_has_my_uncommitted_work(repo, workspace):
    today = date.today()
    at(repo, today - timedelta(12))
    repo.commit("Add old things")
    at(repo, today - timedelta(9))
    mine = repo.commit("Add rebates")
    repo.commit("Add stock", author=BRUNO)
    paired = repo.commit(f"Add mail\n\nCo-authored-by: {ADA}", author=CHEN)
    repo.write({"lib/tax.py": "def tax():\n    return 3\n", "notes.txt": "x"})
    before = repo.contents()
    digest = workspace.digest(standup=True)
    assert (digest.since, set(digest.commits)) == (str(today - timedelta(9)), {mine, paired})
    assert "`lib/tax.py`: `tax`" in digest.markdown and "`notes.txt` (added)" in digest.markdown
    assert "notes.txt" not in workspace.digest(author="Bruno").markdown + workspace.digest().markdown
    assert repo.contents() == before


@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)), st.integers(1, 21))
def test_the_last_working_day_never_skips_a_weekday_or_a_day_worked(today, ago):
    start = last_working_day(today - timedelta(ago), today)
    assert start <= today - timedelta(ago) and any(
        (start + timedelta(n)).weekday() < 5 for n in range((today - start).days)
    )
    assert day_of(first_second(today)) == day_of(last_second(today)) == today != day_of(last_second(today) + 1)


def test_catching_up_puts_my_files_first(repo, workspace):
    at(repo, date.today() - timedelta(20))
    repo.commit("Round the tax", {"lib/tax.py": "def tax():\n    return 2\n"})
    repo.commit("Add stock", author=BRUNO)
    repo.commit("Double the tax", {"lib/tax.py": "def tax():\n    return 4\n"}, CHEN)
    text = workspace.digest(catch_up=True).markdown
    assert text.index("Touching your files") < text.index("Double the tax") < text.index("Add stock")
    assert "Round the tax" not in text


def test_much_work_is_sorted_by_the_part_of_the_code(repo, workspace):
    for n in range(3):
        repo.commit(f"fix: rounding {n}", {f"shop/pay/step{n}.py": source("pay", n + 1)})
        repo.commit(f"Sort parcels {n}", {f"shop/ship/step{n}.py": source("ship", n + 1)}, BRUNO)
    repo.commit("Describe parcels", {"docs/parcels.md": "Parcels\n"})
    text = workspace.digest(since=EVER).markdown
    order = ["### `shop/pay/`", "Fix: Rounding", "### `shop/ship/`", "Sort parcels", "### Documentation"]
    assert sorted(order, key=text.index) == order
    assert len(workspace.digest(since=EVER, path="shop/ship").commits) == 3


def test_several_repositories(repo, workspace, tmp_path):
    here = repo.commit("Add rebates")
    other = GitRepo(tmp_path / "other")
    other.git("config", "user.email", "ada@work.example")
    there, theirs = other.commit("Add invoices", author="Ada Q <ada@work.example>"), other.commit("Add", author=CHEN)
    others = [other.path, repo.clone("again").path, tmp_path / "gone"]
    digest = workspace.digest(since=EVER, author="me", others=others)
    assert digest.commits == (here, there) and "## other" in digest.markdown and "gone" in digest.warnings[0]
    assert workspace.digest(since=EVER, author="Chen", others=others).commits == (theirs,)


def test_before_the_first_commit_and_in_a_conflict(repo, workspace, tmp_path):
    new = GitRepo(tmp_path / "new")
    new.git("config", "user.email", "ada@example.com")
    new.write({"a.py": "def begin():\n    pass\n"})
    with Workspace(new.path, model=None) as empty:
        assert "`a.py` (added): `begin`" in empty.digest(standup=True).markdown
    repo.branch("other")
    mine = repo.commit("Halve the tax", {"lib/tax.py": "a = 1\n"})
    repo.switch("main")
    repo.commit("Double the tax", {"lib/tax.py": "a = 2\n"}, BRUNO)
    repo.switch("other")
    with pytest.raises(AssertionError):
        repo.git("rebase", "main")
    digest = workspace.digest(since=EVER, author="me")
    assert branches(digest) == {"other": {mine}} and "rebase is in progress" in digest.warnings[0]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"since": "2024-03-02", "until": "2024-03-01"}, "backwards"),
        ({"since": "2024-02-30"}, "not a day"),
        ({"author": "Zed"}, "No author"),
        ({"path": "nowhere"}, "no nowhere"),
        ({"standup": True, "catch_up": True}, "not both"),
    ],
)
def test_refusals(workspace, asked, cause):
    with pytest.raises(RequestError, match=cause):
        workspace.digest(**asked)


def test_me_needs_an_address_and_days_can_be_said_in_words(repo, cli):
    assert cli.json("digest", "--since", "yesterday")["since"] == str(date.today() - timedelta(1))
    repo.git("config", "--unset", "user.email")
    assert "user.email" in cli.refusal("digest", "--standup")


def test_a_bare_subject_is_shown_for_the_files_that_only_it_changes(repo, workspace):
    repo.branch("topic")
    repo.commit("Raise the tax", {"lib/tax.py": source("tax", 2)})
    mending = repo.commit("oops", {"lib/tax.py": source("tax", 3)})
    repo.commit("wip", {"lib/mail.py": source("mail", 5)})
    text = workspace.digest(since=EVER).markdown
    assert "in `lib/mail.py`" in text and mending[:7] not in text


def test_a_change_of_the_manual_under_no_heading_is_called_one(repo, workspace):
    repo.commit("docs: remove the voucher option", {"docs/use.md": "Use it.\n"})
    assert "Docs: Remove the voucher option" in workspace.digest(since=EVER).markdown


def test_a_fix_that_only_names_its_fault_is_called_one(repo, workspace):
    repo.commit("fix: crash on exit", {"lib/tax.py": source("tax", 2)})
    assert "Fix: Crash on exit" in workspace.digest(since=EVER).markdown


def test_a_change_has_the_heading_that_the_notes_give_it(repo, workspace):
    repo.commit("Improve the godoc", {"lib/tax.py": "# In euros.\ndef tax():\n    return 1\n"})
    for number in range(6):
        repo.commit(f"Don't send mail {number} twice", {"lib/mail.py": source("mail", 4 + number)})
    noted = {entry.commits[0]: entry.section for entry in workspace.notes(since=EVER).entries}
    digest = workspace.digest(since=EVER)
    assert {item.entry.commits[0]: item.entry.section for item in digest.repositories[0].landed} == noted
    assert "### Fixed\n\n- Don't send mail" in digest.markdown and "### Documentation\n\n- Improve" in digest.markdown


def test_what_is_left_of_a_folder_follows_its_parts(repo, workspace):
    for n in range(3):
        repo.commit(f"Round sum {n}", {f"shop/pay/step{n}.py": source("pay", n + 1)})
    for n in range(4):
        repo.commit(f"Count shelf {n}", {f"shop/shelf{n}.py": source("shelf", n + 1)})
    lines = workspace.digest(since=EVER).markdown.splitlines()
    assert [line for line in lines if line.startswith("### ")] == ["### `shop/pay/`", "### Elsewhere in `shop/`"]
