"""A handover's figures are those that git gives, and what it infers has strong evidence."""

import pytest

from support.repos import BOT, BRUNO, CHEN, DAY, source

WHY = "Rates are cached because the service is slow."


def test_a_folders_figures_are_those_of_git(repo, workspace):
    repo.commit("Start", {"src/main.py": source("main", 100), "src/old.py": source("old", 5)})
    repo.commit("Add the parser", {"src/parse/lexer.py": source("lex", 200)})
    repo.commit("Add the grammar", {"src/parse/grammar.py": source("rule", 100)}, BRUNO)
    repo.commit("Drop the old module", {"src/old.py": None}, BRUNO)
    repo.commit("Refresh", {"src/table.py": source("row", 10)}, BOT)
    areas = {area.path: area for area in workspace.handover("Ada").areas}
    assert (areas["src"].lines, areas["src"].total_lines, areas["src/parse"].total_lines) == (300, 410, 300)
    assert (areas["src"].recent.commits, areas["src"].recent.all_commits) == (2, 4)


def test_a_candidates_figures_count_every_commit(repo, workspace):
    text = source("core", 300)
    repo.commit("Start", {"lib/core.py": text})
    repo.commit("Add retries", {"lib/core.py": text + source("retry", 190)}, BRUNO)
    last = repo.commit("Fix a typo", {"lib/core.py": text + source("retry", 191)}, BRUNO)
    (bruno,) = workspace.handover("Ada").areas[0].candidates
    assert (bruno.commits, bruno.lines, bruno.commit) == (2, 191, last)


def test_a_little_old_work_makes_no_clear_successor(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 100)}, BRUNO)
    repo.clock += 1000 * DAY
    repo.commit("Add tax", {"lib/tax.py": source("tax", 700)})
    repo.commit("Add a page", {"web/page.py": source("page", 9)}, BRUNO)
    assert "more commits than Bruno Vale: | 1 | 0 |" in workspace.handover("Ada").markdown


def test_moved_code_is_no_risk_question_or_note_of_theirs(repo, workspace):
    part = "# TODO: handle the empty case\n" + source("part", 100)
    repo.commit("Start", {"lib/core.py": source("core", 300) + part}, BRUNO)
    repo.commit("Add a module", {"lib/core.py": source("core", 300), "lib/part.py": part + "# TODO: hers alone\n"})
    handover = workspace.handover("Ada")
    assert (handover.files[0].lines, handover.risks, handover.questions) == (102, (), ())
    assert [todo.text for todo in handover.todos] == ["TODO: hers alone"]


def test_a_reason_is_quoted_while_most_of_its_code_stands(repo, workspace):
    repo.commit(f"Cache rates\n\n{WHY}", {"rates.py": source("rate", 40)})
    repo.commit("Move", {"rates.py": None, "lib/rates.py": source("rate", 40)}, BRUNO)
    assert [decision.reason for decision in workspace.handover("Ada").decisions] == [WHY]
    repo.commit("Ask each time", {"lib/rates.py": source("rate", 10)}, BRUNO)
    assert workspace.handover("Ada").decisions == ()


@pytest.mark.parametrize(("body", "is_asked"), [("Fixes #12", True), ("Invoices need it.", False)])
def test_questions_are_about_commits_with_only_a_subject(repo, workspace, body, is_asked):
    repo.commit(f"Add rates\n\n{body}", {"rates.py": source("rate", 40)})
    assert bool(workspace.handover("Ada").questions) == is_asked


@pytest.mark.parametrize(("days", "together"), [(0, []), (30, [(6, 6)])])
def test_one_migration_ties_no_files_together(repo, workspace, days, together):
    for n in range(6):
        repo.clock += days * DAY
        repo.commit(f"Step {n}", {"lib/a.py": source("a", 30 + n), "lib/b.py": source("b", 30 + n)})
    assert [(pair.together, pair.changes) for pair in workspace.handover("Ada").fragile.couplings] == together


def test_repeated_fixes_are_quoted(repo, workspace):
    for n, subject in enumerate(["Start", "Fix a crash", "fix(core): a leak", "Fixed the order"]):
        repo.commit(subject, {"lib/core.py": source("core", 100 + n)})
    markdown = workspace.handover("Ada").markdown
    assert "call themselves fixes: “Fixed the order” (" in markdown and "“Fix a crash”" in markdown


def test_someone_of_a_like_name_is_pointed_out_and_is_no_successor(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300)})
    repo.commit("Add retries", {"lib/core.py": source("core", 300) + source("retry", 90)}, "Ada <a@home.example>")
    handover = workspace.handover("Ada Quill")
    assert "**Counted apart, though the name is alike:** Ada, as `a@home.example`" in handover.markdown
    assert handover.areas[0].successors == () and "who may be the same person" in handover.markdown


def test_a_patch_of_an_old_version_is_not_the_highest_release(repo, workspace):
    repo.commit("Start", {"a.py": source("a", 3)}, tag="v1.0.0")
    repo.commit("Grow", {"a.py": source("a", 4)}, tag="v2.0.0")
    repo.git("switch", "-c", "old", "v1.0.0")
    repo.commit("Mend", {"b.py": source("b", 3)}, tag="v1.0.1")
    repo.switch("main")
    repo.commit("Go on", {"a.py": source("a", 5)})
    assert "1 commit of theirs. Those tags go up to `v2.0.0`." in workspace.handover("Ada").markdown


def test_work_that_landed_on_a_maintenance_branch_is_no_loose_end(repo, workspace):
    repo.commit("Start", {"a.py": source("a", 30)})
    repo.branch("backport")
    repo.commit("Mend", {"b.py": source("b", 3)})
    repo.git("switch", "--detach", "main")
    repo.git("update-ref", "refs/remotes/origin/2.x", repo.commit("Mend it (#4)", {"b.py": source("b", 3)}))
    repo.switch("main")
    assert workspace.handover("Ada").branches == ()


def test_a_section_of_a_readme_is_not_about_the_folder(repo, workspace):
    readme = "# Examples\n\n### Toggle\n\nShows how to switch screens.\n"
    repo.commit("Start", {"examples/README.md": readme, "examples/toggle.py": source("toggle", 50)})
    assert "switch screens" not in workspace.handover("Ada").markdown


@pytest.mark.parametrize(("holder", "is_risk"), [("Jun Park", False), ("Ada Quill", True), ("Shop Inc", True)])
def test_a_file_under_a_strangers_copyright_is_no_risk(repo, workspace, holder, is_risk):
    text = f"# Copyright (c) 2020-2024 {holder}\n" + source("float", 400)
    repo.commit("Print floats", {"LICENSE": "Copyright 2019 Shop Inc\n", "lib/floats.py": text})
    assert bool(workspace.handover("Ada").risks) == is_risk


def test_no_commit_is_said_to_be_in_a_folder_that_was_named_later(repo, workspace):
    repo.commit("Start", {"old/core.py": source("core", 90)})
    repo.commit("Move", {"old/core.py": None, "lib/core.py": source("core", 90)}, BRUNO)
    assert "**`lib`** they hold 100% (90 of 90 lines).\n" in workspace.handover("Ada").markdown


def test_a_class_that_only_wraps_another_is_not_named(repo, workspace):
    body = "".join(f"    def step_{n}\n      run({n})\n    end\n" for n in range(9))
    repo.commit("Start", {"lib/wrapper.rb": f"class Pool\n  class Wrapper\n{body}  end\nend\n"})
    assert "(`Pool.Wrapper`)" in workspace.handover("Ada").markdown


def test_outside_the_source_any_kind_of_file_qualifies_a_successor(repo, workspace):
    repo.commit("Start", {"Makefile": "".join(f"step{n}:\n" for n in range(100))})
    repo.commit("Write a manual", {"README.md": "A line of the manual.\n" * 90}, BRUNO)
    assert [one.name for one in workspace.handover("Ada").areas[0].candidates] == ["Bruno Vale"]


def test_neither_a_logo_nor_a_linters_change_is_anything_to_learn(repo, workspace):
    repo.commit("Fix clippy, CI", {"lib/core.py": source("core", 90), "doc/logo.svg": "<g/>\n" * 200})
    handover = workspace.handover("Ada")
    assert ([risk.path for risk in handover.risks], handover.questions) == (["lib/core.py"], ())


def test_a_project_that_stopped_tagging_has_no_unreleased_work(repo, workspace):
    repo.commit("Start", {"a.py": source("a", 3)}, tag="v1.0.0")
    repo.clock += 1000 * DAY
    repo.commit("Go on", {"a.py": source("a", 5)})
    assert workspace.handover("Ada").unreleased == ()


def test_words_that_only_look_like_an_import_or_a_fix(repo, workspace):
    repo.commit("import: detect databases", {"lib/core.py": source("core", 300)})
    for n in range(1, 4):
        repo.commit(f"Fix #{n}: Add an option", {"lib/core.py": source("core", 300 + n)})
    handover = workspace.handover("Ada")
    assert ([question.imported for question in handover.questions], handover.fragile.repairs) == ([False], ())


def test_a_release_that_was_squashed_in_after_its_tag_is_released(repo, workspace):
    repo.commit("Start", {"a.py": source("a", 3)})
    repo.branch("prepare")
    repo.commit("Raise the version", {"version.py": "V = 2\n"}, tag="v2.0.0")
    repo.switch("main")
    repo.commit("2.0.0 (#9)", {"version.py": "V = 2\n"})
    assert workspace.handover("Ada").unreleased == ()


def test_a_banner_is_no_description_of_a_file(repo, workspace):
    repo.commit("Start", {f"lib/{name}.py": '"""Shop, the till for all."""\n' + source(name, 40) for name in "ab"})
    assert "the till for all" not in workspace.handover("Ada").markdown


@pytest.mark.parametrize(
    ("subject", "days", "is_quoted"),
    [
        ("Keep the cache off by default", 1, False),
        ("Rename a setting", 1, True),
        ("Shrink the default cache", 90, True),
    ],
)
def test_a_decision_that_was_soon_turned_round_is_not_quoted(repo, workspace, subject, days, is_quoted):
    settings = source("setting", 9)
    repo.commit("Start", {"settings.py": settings})
    files = {"rates.py": source("rate", 40), "settings.py": f"{settings}CACHED = True\n"}
    repo.commit(f"Cache rates by default\n\n{WHY}", files)
    repo.clock += days * DAY
    repo.commit(subject, {"settings.py": f"{settings}CACHED = False\n"})
    assert bool(workspace.handover("Ada").decisions) == is_quoted


def test_a_note_of_added_tests_is_no_reason(repo, workspace):
    repo.commit("Escape names\n\nAdded two tests in order to show the escaping.", {"names.py": source("name", 40)})
    assert workspace.handover("Ada").decisions == ()


@pytest.mark.parametrize(
    ("readme", "is_copy"),
    [
        ("Copied from https://example.com/ring to spare a dependency.", True),
        ("Items are copied from the queue.", False),
    ],
)
def test_a_folder_that_calls_itself_a_copy_is_no_risk(repo, workspace, readme, is_copy):
    repo.commit("Start", {"lib/log.py": source("log", 30)})
    repo.commit("Embed the ring", {"lib/ring/README": f"{readme}\n", "lib/ring/ring.py": source("ring", 100)})
    handover = workspace.handover("Ada")
    assert ("lib/ring/ring.py" in [risk.path for risk in handover.risks]) != is_copy
    assert ("101 are in files that were copied" in handover.markdown) == is_copy
    assert ("the bus factor there is 1" in handover.markdown) != is_copy


@pytest.mark.parametrize(("subject", "is_told"), [("Revert #662", False), ("Revert 64-bit sums", True)])
def test_a_revert_must_say_what_it_undid(repo, workspace, subject, is_told):
    repo.commit("Start", {"lib/core.py": source("core", 100)})
    repo.commit(subject, {"lib/core.py": source("core", 99)})
    assert bool(workspace.handover("Ada").fragile.reverts) == is_told


@pytest.mark.parametrize(("other", "is_named"), [("tests/reply/body.py", False), ("tests/app/test_boot.py", True)])
def test_a_folder_of_tests_outranks_a_file_of_the_same_name(repo, workspace, other, is_named):
    tests = {"tests/app/test_reply.py": source("t", 9), other: source("u", 9)}
    repo.commit("Start", {"lib/reply.py": source("reply", 200)} | tests)
    assert ("tests named after" in workspace.handover("Ada").markdown) == is_named


@pytest.mark.parametrize(("days", "is_asked"), [(400, False), (10, True)])
def test_nobody_is_asked_to_take_over_what_they_already_look_after(repo, workspace, days, is_asked):
    repo.commit("Start", {"lib/core.py": source("core", 300)})
    repo.clock += days * DAY
    repo.commit("Add retries", {"lib/core.py": source("core", 300) + source("retry", 200)}, BRUNO)
    repo.commit("Add limits", {"lib/core.py": source("core", 300) + source("retry", 250)}, BRUNO)
    assert ("Ask whether Bruno Vale can take over" in workspace.handover("Ada").markdown) == is_asked


def test_a_bots_branch_makes_nobody_inactive(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300)})
    repo.branch("update")
    repo.clock += 500 * DAY
    repo.commit("Refresh", {"lib/table.py": source("row", 10)}, BOT)
    repo.switch("main")
    assert "**Made** 1 of the 1 commit" in workspace.handover("Ada").markdown


@pytest.mark.parametrize("subject", ["Changes per Bruno's review", "Update the rate doctest", "Make tests explicit"])
def test_answering_a_review_or_work_on_tests_is_no_decision(repo, workspace, subject):
    tests = {f"tests/test_{name}.py": source(name, 5) for name in "ab"}
    repo.commit(f"{subject}\n\n{WHY}", {"rates.py": source("rate", 40)} | tests)
    assert workspace.handover("Ada").decisions == ()


@pytest.mark.parametrize(("merges", "is_risk"), [(5, True), (4, False)])
def test_whoever_merges_everything_is_a_risk_with_few_lines(repo, workspace, merges, is_risk):
    repo.commit("Start", {"lib/core.py": source("core", 300)}, BRUNO)
    for n in range(merges):
        repo.branch(f"part{n}")
        repo.commit("Add a part", {f"lib/part{n}.py": source("part", 9)}, BRUNO)
        repo.switch("main")
        repo.merge(f"part{n}")
    assert (f"They made {merges} of the {merges} merge commits" in workspace.handover("Ada").markdown) == is_risk


def test_a_main_author_who_still_works_comes_before_small_fresh_edits(repo, workspace):
    for n in range(12):
        repo.commit(f"Add part {n}", {f"lib/part{n}.py": source(f"part{n}", 200)}, BRUNO)
    for n in range(10):
        repo.clock += 2 * DAY
        repo.commit(f"Add fee {n}", {"lib/fee.py": source("fee", 12 * (n + 1))}, CHEN)
    repo.clock += 800 * DAY
    repo.commit("Add tax", {"lib/tax.py": source("tax", 2500)})
    repo.commit("Add one more fee", {"lib/fee.py": source("fee", 121)}, CHEN)
    repo.commit("Add a page", {"web/page.py": source("page", 9)}, BRUNO)
    repo.commit("Join the parts", {f"lib/part{n}.py": source(f"part{n}", 200) + f"x = {n}\n" for n in range(12)})
    repo.commit("Show the fee", {"lib/fee.py": source("fee", 122)})
    assert [one.name for one in workspace.handover("Ada").areas[0].candidates] == ["Bruno Vale", "Chen Yu"]


def test_a_candidates_last_date_is_the_one_that_makes_a_commit_recent(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300)})
    repo.commit("Add retries", {"lib/core.py": source("core", 300) + source("retry", 290)}, BRUNO)
    repo.git("commit", "--amend", "--no-edit", f"--date=@{repo.clock - 90 * DAY}")
    (bruno,) = workspace.handover("Ada").areas[0].candidates
    assert bruno.last == int(repo.git("log", "-1", "--format=%ct"))


def test_a_note_is_quoted_whole_and_without_its_markup(repo, workspace):
    notes = "# TODO: find a faster way than\n# `pop` here.\nx = 1\n# **TODO:** test it.\n"
    repo.commit("Start", {"lib/core.py": notes + source("core", 30)})
    said = [todo.text for todo in workspace.handover("Ada").todos]
    assert said == ["TODO: find a faster way than `pop` here.", "TODO: test it."]


def test_a_decision_about_a_name_that_is_gone_is_not_quoted(repo, workspace):
    repo.commit(f"Keep rates in `RateBook`\n\n{WHY}", {"rates.py": "class RateBook: ...\n" + source("rate", 40)})
    assert workspace.handover("Ada").decisions
    repo.commit("Simplify", {"rates.py": source("rate", 40)}, BRUNO)
    assert not workspace.handover("Ada").decisions
