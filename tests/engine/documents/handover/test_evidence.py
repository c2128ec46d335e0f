"""A handover's figures are those that git gives, and what it infers has strong evidence."""

import pytest

from support.repos import BOT, BRUNO, DAY, source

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
    repo.commit("Add retries", {"lib/core.py": text + source("retry", 90)}, BRUNO)
    last = repo.commit("Fix a typo", {"lib/core.py": text + source("retry", 91)}, BRUNO)
    (bruno,) = workspace.handover("Ada").areas[0].candidates
    assert (bruno.commits, bruno.lines, bruno.commit) == (2, 91, last)


def test_old_work_makes_no_clear_successor(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 300)}, BRUNO)
    repo.clock += 1000 * DAY
    repo.commit("Add tax", {"lib/tax.py": source("tax", 400)})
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
