"""A handover's advice rests on real, recent work, and it has no filler."""

import pytest

from repotell.engine.documents.handover.study import make_study
from repotell.engine.documents.handover.wording import _main_work
from repotell.engine.ownership.codeowners import covers
from repotell.job import Job
from support.repos import BRUNO, CHEN, DAY, source


def test_recent_work_is_a_risk_where_old_lines_are_not(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 900)}, BRUNO)
    for n in range(1, 7):
        repo.commit("Extend the core", {"lib/core.py": source("core", 900) + source("more", 5 * n)})
    handover = workspace.handover("Ada")
    made = "**Made** 6 of the 7 commits by people since 2023-01-08; the most by anyone else is 1 (Bruno Vale)."
    assert made in handover.markdown
    assert [(risk.path, risk.sole_author) for risk in handover.risks] == [("lib/core.py", False)]


def test_the_main_author_of_scripts_is_no_low_risk(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 9000)}, BRUNO)
    scripts = {"shell/keys.fish": source("key", 60), "install": "#!/bin/sh\n" + source("step", 50)}
    repo.commit("Add scripts", scripts | {"docs/CNAME": "shop.example\n"})
    handover = workspace.handover("Ada")
    assert [risk.path for risk in handover.risks] == ["shell/keys.fish", "install"]
    assert "**Top risks**" in handover.markdown and "Source code." not in handover.markdown


def test_a_version_bump_keeps_nobody_in_line(repo, workspace):
    repo.commit("Add fees", {"billing/fee.py": source("fee", 200)}, CHEN)
    repo.clock += 400 * DAY
    repo.commit("Add tax", {"billing/tax.py": source("tax", 400)})
    repo.commit("Bump requests to 2.31", {"requirements.txt": "requests==2.31\n"}, CHEN)
    repo.commit("Simplify the rate", {"billing/tax.py": source("tax", 400) + source("rate", 7)}, BRUNO)
    assert workspace.handover("Ada").areas[0].successors == ()
    repo.commit("Add a page", {"web/page.py": source("page", 9)}, CHEN)
    assert [person.name for person in workspace.handover("Ada").areas[0].successors] == ["Chen Yu"]


def test_decisions_are_whole_and_are_decisions(repo, workspace):
    why = "Invoices drifted. Sums were floats. Each line was rounded. We chose cents because they add up. Tax follows."
    repo.commit(f"Keep cents\n\n{why}\n\nAlso rename things.", {"money.py": source("cent", 40)})
    repo.commit("Add two new tests\n\nThey are here because coverage fell.", {"tests/test_a.py": source("t", 90)})
    repo.commit("Add rates\n\n" + "This adds one more rate to the table. " * 3, {"rates.py": source("rate", 90)})
    assert [decision.reason for decision in workspace.handover("Ada").decisions] == [why]


def test_the_date_is_that_of_the_commit_named(repo, workspace):
    repo.commit("Start", {"a.py": source("a", 30)})
    day = repo.git("log", "-1", "--format=%cs").strip()
    repo.branch("later")
    repo.clock += 40 * DAY
    repo.commit("Try", {"b.py": source("b", 3)}, BRUNO)
    repo.switch("main")
    assert f"`, committed on {day}. " in workspace.handover("Ada").markdown


@pytest.mark.parametrize("pattern", ["/app/[id]/", r"/app/\[id\]/page.tsx", "app/[id]/*.tsx"])
def test_brackets_in_codeowners_are_part_of_the_path(pattern):
    assert covers(pattern, "app/[id]/page.tsx") and not covers(pattern, "app/i/page.tsx")


def test_nobody_is_paired_with_someone_who_knows_more(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 900)}, BRUNO)
    repo.commit("Extend", {"lib/core.py": source("core", 900) + source("more", 150)})
    assert "take over" not in workspace.handover("Ada").markdown


def test_areas_without_a_successor_are_named_together(repo, workspace):
    repo.commit("Start", {f"{name}/m.py": source(name, 90) for name in ("api", "db", "web")})
    markdown = workspace.handover("Ada").markdown
    assert "successor for `api`, `db` or `web`.\n" in markdown and "their part of `api`, `db` and `web`.\n" in markdown


def test_a_branch_is_described_by_what_is_not_merged(repo, workspace):
    repo.commit("Start", {"a.py": source("a", 30)})
    repo.branch("windows")
    repo.commit("Fall back to spawn", {"a.py": source("a", 31)})
    repo.commit("Test on Windows", {"b.py": source("b", 9)})
    repo.switch("main")
    repo.commit("Fall back to spawn (#7)", {"a.py": source("a", 33)})
    assert [(len(one.commits), one.subject) for one in workspace.handover("Ada").branches] == [(1, "Test on Windows")]


def test_splitting_a_module_makes_no_successor(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300) + source("part", 100)})
    repo.commit("Split the core", {"lib/core.py": source("core", 300), "lib/part.py": source("part", 100)}, BRUNO)
    assert workspace.handover("Ada").areas[0].successors == ()


def test_a_file_whose_main_author_still_works_on_it_is_no_risk(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 900)}, BRUNO)
    repo.commit("Add a limit", {"lib/core.py": source("core", 910)}, BRUNO)
    for n in range(1, 7):
        repo.commit("Extend the core", {"lib/core.py": source("core", 910) + source("more", 5 * n)})
    assert workspace.handover("Ada").risks == ()


def test_the_commits_in_a_squash_are_no_reason(repo, workspace):
    steps = "* Put the pointer on the context instead of passing it\n\n* Rename it\n\n* Update the README"
    opening = "Add a way to match routes, and route missing head requests to the handlers of get."
    repo.commit(f"Route heads (#4)\n\n{opening}\n\n{steps}", {"head.py": source("head", 40)})
    assert workspace.handover("Ada").decisions == ()


@pytest.mark.parametrize(("test", "is_read"), [("command.test.js", True), ("command.chain.test.js", False)])
def test_a_test_of_one_aspect_is_not_the_test_of_a_file(repo, workspace, test, is_read):
    repo.commit("Start", {"lib/command.js": "run();\n" * 200, f"tests/{test}": "check();\n" * 20})
    assert (f"tests/{test}" in [step.path for step in workspace.handover("Ada").reading]) == is_read


def test_credits_are_no_purpose(repo, workspace):
    repo.commit("Start", {"lib/tax.py": '"""Types for tax\nWritten by: Ana, Ben"""\n' + source("tax", 200)})
    assert "Written by" not in workspace.handover("Ada").markdown


def test_the_summary_is_of_substantial_work_that_says_what_it_is(repo, workspace):
    subjects = {"Merge commit from fork": 90, "Release 2.1.0": 80, "Round taxes to cents": 50, "Export invoices": 40}
    subjects |= {"Cache exchange rates": 30, "Rename one variable": 1}
    text = ""
    for number, (subject, lines) in enumerate(subjects.items()):
        text += source(f"part{number}", lines)
        repo.commit(subject, {"lib/core.py": text})
    work = _main_work(make_study(workspace.repository, Job(), "Ada", None, None))
    assert list(work.values()) == ["Round taxes to cents", "Export invoices", "Cache exchange rates"]


def test_scaffolding_is_no_risk(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 900)}, BRUNO)
    repo.commit("Add a manual", {"docs/Makefile": "html:\n\tsphinx-build\n" * 80})
    assert workspace.handover("Ada").risks == ()


def test_mending_the_tooling_makes_no_file_fragile(repo, workspace):
    for n, subject in enumerate(
        ["Start", "Fix CI", "Fix the tests", "Apply layout fixes", "Fix a crash", "Fix a leak"]
    ):
        repo.commit(subject, {"lib/core.py": source("core", 100 + n)})
    assert workspace.handover("Ada").fragile.repairs == ()


def test_one_contribution_is_little_experience(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 900)})
    repo.commit("Add an option", {"lib/core.py": source("core", 900) + source("option", 100)}, BRUNO)
    handover = workspace.handover("Ada")
    assert [(one.name, one.thin) for one in handover.areas[0].successors] == [("Bruno Vale", True)]
    assert "**Nobody clear.** No other active person has more commits than Bruno Vale: | 1 | 1 |" in handover.markdown


def test_a_decision_whose_file_is_gone_no_longer_stands(repo, workspace):
    why = "The package is bundled as socks.py to avoid a dependency."
    repo.commit(f"Add proxies\n\n{why}", {"proxy.py": source("proxy", 40), "socks.py": source("socks", 40)})
    assert [decision.reason for decision in workspace.handover("Ada").decisions] == [why]
    repo.commit("Depend on the package", {"socks.py": None}, BRUNO)
    assert workspace.handover("Ada").decisions == ()


def test_a_fix_that_is_applied_again_counts_once(repo, workspace):
    for n, subject in enumerate(["Start", "Fix the handshake (#8)", "Fix the handshake", "Fix a crash"]):
        repo.commit(subject, {"lib/core.py": source("core", 100 + n)})
    assert workspace.handover("Ada").fragile.repairs == ()


@pytest.mark.parametrize("subject", ["Bump GitHub workflows and Go versions", "Handle errcheck warnings"])
def test_chores_make_no_successor(repo, workspace, subject):
    repo.commit("Start", {"lib/core.py": source("core", 300)})
    repo.commit(subject, {"lib/core.py": source("core", 300) + source("more", 50)}, BRUNO)
    assert workspace.handover("Ada").areas[0].successors == ()


def test_test_data_and_copied_launchers_are_nothing_to_learn(repo, workspace):
    launcher = "#!/bin/sh\n# TODO: find the latest version\n" + source("step", 300)
    copied = {"test/fixtures/spec.txt": "An example.\n" * 3000, "mill": launcher}
    repo.commit("Start", {"lib/core.py": source("core", 200)} | copied)
    handover = workspace.handover("Ada")
    assert handover.areas[0].path == "lib" and handover.todos == ()
    assert [risk.path for risk in handover.risks] == ["lib/core.py"]


def test_a_name_is_given_once(repo, workspace):
    repo.commit("Start", {"lib/tax.py": ("def rate():\n" + "".join(f"    step_{n}()\n" for n in range(30))) * 2})
    assert "among them most of `rate`." in workspace.handover("Ada").markdown


def test_a_quotation_leaves_out_the_captions_of_code(repo, workspace):
    body = "Calls are shorter.\n\n```\nold()\n```\n\nBecomes\n\n```\nnew()\n```\n\nThe goal is to avoid chaining."
    repo.commit(f"Shorten calls\n\n{body}", {"call.py": source("call", 40)})
    assert workspace.handover("Ada").decisions[0].reason == "Calls are shorter. … The goal is to avoid chaining."


def test_data_beside_the_source_does_not_hide_their_share_of_it(repo, workspace):
    repo.commit("Translate", {"lib/fr.po": source("word", 800), "lib/fees.py": source("fee", 100)}, BRUNO)
    repo.commit("Add tax", {"lib/tax.py": source("tax", 100)})
    repo.commit("Add more", {f"lib/m{n}.py": source(f"m{n}", 25) for n in range(4)})
    markdown = workspace.handover("Ada").markdown
    assert "including 67% of the source code in `lib`.\n" in markdown
    assert "they hold 18% (200 of 1,100 lines)" in markdown and "alone, they hold 67% (200 of 300 lines)." in markdown


def test_a_quotation_is_told_as_of_its_day(repo, workspace):
    why = "Only disks have links currently, so that is optional."
    repo.commit(f"Add links\n\n{why} We chose it because the others need none.", {"links.py": source("link", 40)})
    day = repo.git("log", "-1", "--format=%as").strip()
    assert f"On {day} they wrote: “{why}" in workspace.handover("Ada").markdown


def test_a_successors_date_is_said_to_be_of_the_area(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300)}, BRUNO)
    repo.commit("Extend", {"lib/core.py": source("core", 500)}, BRUNO)
    day = repo.git("log", "-1", "--format=%cs").strip()
    repo.clock += 400 * DAY
    repo.commit("Add tax", {"lib/core.py": source("core", 500) + source("tax", 400)})
    repo.commit("Add a page", {"web/page.py": source("page", 90)}, BRUNO)
    markdown = workspace.handover("Ada").markdown
    assert "| Commits there, merges aside |" in markdown and "| Their latest there |" in markdown
    assert f"| `lib` | Bruno Vale | 2 | 0 | {day} " in markdown


@pytest.mark.parametrize(
    "notice", ["Copyright(c) Tin Foundation", "Licensed to the Tin Foundation under an agreement."]
)
def test_a_small_file_under_anothers_notice_may_be_a_copy(repo, workspace, notice):
    repo.commit("Add names", {"lib/names.py": f"# {notice}\n" + source("name", 60)})
    repo.commit("Add tax", {"lib/tax.py": "# Copyright (c) 2024 Ada Quill\n" + source("tax", 60)})
    asked = {question.path: question.imported for question in workspace.handover("Ada").questions}
    assert asked == {"lib/names.py": True, "lib/tax.py": False}


def test_a_stock_ignore_file_has_no_loose_ends(repo, workspace):
    repo.commit(
        "Start", {".gitignore": "# TODO: Comment the next line to keep logs\n*.log\n", "a.py": "# TODO: round\n"}
    )
    assert [todo.path for todo in workspace.handover("Ada").todos] == ["a.py"]


def test_someone_whose_commits_count_in_the_year_is_active(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300)})
    repo.commit("Add locks", {"lib/core.py": source("core", 300) + source("lock", 30)}, BRUNO)
    authored = repo.git("log", "-1", "--format=%aI").strip()
    repo.git("reset", "--hard", "HEAD~")
    repo.clock += 400 * DAY
    repo.commit("Add locks", {"lib/core.py": source("core", 300) + source("lock", 30)}, BRUNO)
    repo.git("commit", "--amend", "--no-edit", f"--date={authored}")
    repo.commit("Add tax", {"lib/tax.py": source("tax", 40)})
    assert [risk.nearest for risk in workspace.handover("Ada").risks if risk.path == "lib/core.py"] == ["Bruno Vale"]


def test_a_risk_that_one_commit_made_names_it(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 400)}, BRUNO)
    repo.commit("Build a plain form", {"lib/plain.py": source("core", 400), "lib/tax.py": source("tax", 90)})
    markdown = workspace.handover("Ada").markdown
    assert markdown.count("which may have written or copied it: “Build a plain form”") == 1
