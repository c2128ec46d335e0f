"""Every form of repository works in every command, stays as it was, and has none of its programs run."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from repotell import Workspace
from repotell.engine.text.document import as_json
from repotell.errors import RequestError
from support.agent import act, finish
from support.commands import Commands
from support.repos import BRUNO, GitRepo, source
from support.scripted import ScriptedModel

EXPORT = "from core import total\n\n\ndef export_invoices(rows):\n    return [total(row) for row in rows]\n"
CORE = "def total(row):\n    return sum(row)\n"
MESSAGE = "Add café export\n\nRows are summed early because the ledger is slow."
ODD_NAMES = [
    "-rf.py",
    "a b/c d.py",
    "q\"uo'te.py",
    "tab\there.py",
    "new\nline.py",
    "[x]*?.py",
    ":(top)z.py",
    "é日本.py",
]
ODD_NAMES += ["back\\slash.py", "HEAD", "main", "$(x) `y` #z%20.py", "caf\udce9.py"]
ODD_SETTINGS = {
    "blame.coloring": "highlightRecent",
    "blame.ignoreRevsFile": "no-such-file",
    "blame.markIgnoredLines": "true",
    "blame.showEmail": "true",
    "color.ui": "always",
    "column.ui": "always",
    "core.abbrev": "4",
    "core.autocrlf": "true",
    "core.commitGraph": "false",
    "core.quotePath": "true",
    "core.splitIndex": "true",
    "diff.algorithm": "patience",
    "diff.context": "0",
    "diff.mnemonicPrefix": "true",
    "diff.noprefix": "true",
    "diff.orderFile": "no-such-file",
    "diff.renames": "copies",
    "format.pretty": "oneline",
    "grep.patternType": "perl",
    "i18n.logOutputEncoding": "UTF-16",
    "index.version": "4",
    "log.abbrevCommit": "true",
    "log.date": "relative",
    "log.decorate": "full",
    "log.diffMerges": "combined",
    "log.follow": "true",
    "log.mailmap": "false",
    "log.showRoot": "false",
    "notes.displayRef": "refs/notes/*",
    "status.showUntrackedFiles": "no",
    "tag.sort": "-creatordate",
}
PROGRAM_SETTINGS = ["core.fsmonitor", "core.pager", "core.alternateRefsCommand", "core.sshCommand", "diff.external"]
PROGRAM_SETTINGS += ["diff.own.command", "diff.own.textconv", "filter.own.clean", "filter.own.smudge", "gpg.program"]
PROGRAM_SETTINGS += ["merge.own.driver", "pager.log", "pager.blame", "credential.helper"]


@dataclass
class Form:
    """`folder` is what the user opens; `commit` is Bruno's, and is the whole of v1.1.0."""

    folder: Path
    commit: str
    incomplete: str = ""
    writable: bool = True


def grow(repo, extra=None, message=MESSAGE):
    repo.commit("Start", {"README.md": "# Shop\n\nIt sells things to people.\n", "docs/guide.md": "Old.\n"})
    repo.commit("Add the core", {"src/core.py": CORE, **(extra or {})}, tag="v1.0.0")
    commit = repo.commit(message, {"src/export.py": EXPORT}, BRUNO, tag="v1.1.0")
    repo.branch("guide")
    repo.commit("Rewrite the guide", {"docs/guide.md": "New.\n"})
    repo.switch("main")
    repo.merge("guide")
    return commit


def cloned(repo, *options, name="copy", **facts):
    commit = grow(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    return Form(repo.clone(name, *options).path, commit, **facts)


def subfolder(repo):
    return Form(repo.path / "src", grow(repo))


def bare(repo):
    return cloned(repo, "--bare", name="copy.git", writable=False)


def odd_folder(repo):
    return cloned(repo, name="Mes 'projets' (été) #1" if os.name == "nt" else 'Mes "projets" (été): #1')


def borrowed_objects(repo):
    return cloned(repo, "--reference", str(repo.path))


def separate_git_folder(repo):
    return cloned(repo, "--separate-git-dir", str(repo.path.with_name("elsewhere")))


def shallow(repo):
    return cloned(repo, "--depth=3", incomplete="shallow")


def partial(repo):
    return cloned(repo, "--filter=blob:none", incomplete="partial")


def sparse(repo):
    form = cloned(repo)
    GitRepo(form.folder).git("sparse-checkout", "set", "--sparse-index", "src")
    return form


def worktree(repo):
    form = Form(repo.path.with_name("tree"), grow(repo))
    repo.git("worktree", "add", str(form.folder))
    return form


def detached(repo):
    form = Form(repo.path, grow(repo))
    repo.git("switch", "--detach")
    return form


def submodule(repo):
    commit, outer = grow(repo), GitRepo(repo.path.with_name("outer"))
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", repo.path.as_uri(), "libs/shop")
    outer.commit("Add the shop", {})
    return Form(outer.path / "libs/shop", commit)


def submodule_and_links_inside(repo):
    inner, commit = GitRepo(repo.path.with_name("inner")), grow(repo)
    inner.commit("Start")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", inner.path.as_uri(), "inner")
    for name, target in {"link.py": "src/core.py", "loop": ".", "broken": "nowhere"}.items():
        (repo.path / name).symlink_to(target)
    repo.commit("Add a submodule and links", {})
    return Form(repo.path, commit)


def sha256(repo):
    long = GitRepo(repo.path.with_name("long"), "--object-format=sha256")
    return Form(long.path, grow(long))


def latin1(repo):
    repo.git("config", "i18n.commitEncoding", "ISO-8859-1")
    old_source = {"src/old.py": b"name = 'caf\xe9'\r\n"}
    form = Form(repo.path, grow(repo, old_source, os.fsdecode(MESSAGE.encode("latin-1"))))
    repo.commit("Sign", author=os.fsdecode(b"Ren\xe9e Roux <renee@example.com>"))
    return form


def odd_file_names(repo):
    return Form(repo.path, grow(repo, {name: source(f"odd{n}", 40) for n, name in enumerate(ODD_NAMES)}))


def odd_settings(repo):
    form = Form(repo.path, grow(repo, {f"src/part{n}.py": source(f"part{n}", 2) for n in range(12)}))
    repo.git("notes", "add", "--message=A note", form.commit)
    for key, value in ODD_SETTINGS.items():
        repo.git("config", key, value)
    return form


def stopped_in_a_conflict(repo):
    form = Form(repo.path, grow(repo))
    repo.branch("other", "v1.1.0")
    repo.commit("Rewrite it too", {"docs/guide.md": "Other.\n"})
    repo.switch("main")
    with pytest.raises(AssertionError):
        repo.merge("other")
    return form


def own_programs(repo):
    """Each leaves a file behind if it runs. Edited files are what set filters off."""
    form = Form(repo.path, grow(repo, {f"src/part{n}.py": source(f"part{n}", 2) for n in range(12)}))
    script = f"#!/bin/sh\ntouch '{repo.path}/ran'\ncat\n"
    programs = [".git/program", *(f".git/hooks/{hook}" for hook in ("post-index-change", "reference-transaction"))]
    repo.write(dict.fromkeys(programs, script) | {".git/info/attributes": "* diff=own filter=own merge=own\n"})
    repo.write({"src/export.py": EXPORT + "# edited\n", "src/core.py": CORE + "# edited\n"})
    for program in programs:
        (repo.path / program).chmod(0o755)
    for key in PROGRAM_SETTINGS:
        repo.git("config", key, str(repo.path / programs[0]))
    repo.git("config", "log.showSignature", "true")
    return form


def reads_history(workspace, form):
    assert workspace.index(vectors=False).commits >= 3
    notes = workspace.notes("v1.1.0")
    assert [entry.commits for entry in notes.entries] == [(form.commit,)] and "café export" in notes.markdown
    assert "café export" in workspace.changelog().markdown
    assert workspace.search("café ledger", within="commits")[0].commit == form.commit
    return [notes]


def knows_owners(workspace, form):
    handover, owners = workspace.handover("Bruno"), workspace.owners()
    assert [(file.path, file.lines) for file in handover.files] == [("src/export.py", 5)]
    assert "because the ledger is slow" in handover.markdown
    assert {person.name: person.lines for person in owners.people}["Bruno Vale"] == 5
    assert all(form.incomplete in " ".join(document.warnings) for document in (handover, owners))
    return [handover, owners, workspace.handover("Ada")]


def reads_code(workspace, form):
    overview = workspace.overview()
    assert ["src/export.py", "src/core.py"] in as_json(overview)["imports"]
    assert workspace.search("export invoices")[0].path == "src/export.py"
    return [overview]


def answers(workspace, form):
    assert workspace.classify("what shipped in 1.1?").to == "v1.1.0"
    who, why = workspace.ask("Who wrote export_invoices?"), workspace.answer("Why was export_invoices added?")
    assert "Bruno Vale" in who.markdown and form.commit in [cited.commit for cited in why.sources]
    report = workspace.research("How are invoices exported?")
    assert "src/export.py" in [cited.path for cited in report.sources]
    return [who, why, report]


def digests_and_explains(workspace, form):
    digest, commit = workspace.digest(since="2020-01-01", author="Bruno"), workspace.explain(form.commit[:9])
    assert form.commit in digest.commits and "café export" in digest.markdown
    assert "because the ledger is slow" in commit.markdown and commit.release == "v1.1.0"
    code = [workspace.explain(thing) for thing in ("export_invoices", "src/export.py", "src/export.py:2", "src")]
    assert all("Bruno Vale" in explanation.people for explanation in code[:2])
    return [digest, workspace.digest(catch_up=True), commit, *code]


def gives_the_agent_tools(workspace, form):
    assert "blame" in [tool.name for tool in workspace.tools()]
    code = "[read_file('src/export.py'), search('export_invoices'), blame('src/export.py'), log('src'), tree()]"
    text, found, blamed, logged, listed = map(str, workspace.eval(code).value)
    assert "def export_invoices" in text and "src/export.py" in found and "src" in listed
    assert "Bruno Vale" in blamed and "café export" in logged
    return []


def changes_code(workspace, form):
    model = ScriptedModel(act("edit_file", path="src/core.py", old="sum(row)", new="sum(row, 0)"), finish("Done."))
    with Workspace(form.folder, model) as agent:
        run = agent.run("Start the sum at zero")
    assert "+    return sum(row, 0)" in run.diff and [change.path for change in run.changes] == ["src/core.py"]
    if form.writable:
        assert workspace.apply(run.id) == ["src/core.py"]
        assert "sum(row, 0)" in (workspace.repository.root / "src/core.py").read_text()
        workspace.undo(run.id)
    else:
        with pytest.raises(RequestError):
            workspace.apply(run.id)
    return [run]


USES = [reads_history, knows_owners, reads_code, answers, digests_and_explains, gives_the_agent_tools, changes_code]
FORMS = [subfolder, bare, odd_folder, borrowed_objects, separate_git_folder, shallow, partial, sparse, worktree]
FORMS += [detached, submodule, sha256, odd_settings, stopped_in_a_conflict]
FORMS += [
    pytest.param(form, marks=pytest.mark.posix("links, shell scripts and names of any bytes"))
    for form in (submodule_and_links_inside, latin1, odd_file_names, own_programs)
]


def files_beside(home):
    return {file: file.read_bytes() for file in home.parent.rglob("*") if file.is_file() and home not in file.parents}


@pytest.mark.parametrize("make", FORMS)
def test_every_command(repo, home, subtests, make):
    form = make(repo)
    before = files_beside(home)
    with Workspace(form.folder, model=None) as workspace:
        for use in USES:
            with subtests.test(use.__name__):
                for document in use(workspace, form):
                    assert json.dumps(as_json(document), ensure_ascii=False).encode()
                assert files_beside(home) == before


@pytest.mark.posix("file names of any bytes")
def test_odd_file_names_keep_their_lines(repo, workspace):
    odd_file_names(repo)
    held = {file.path: file.lines for file in workspace.handover("Ada").files}
    assert [held[name] for name in (*ODD_NAMES[:-1], "caf\\xe9.py")] == [40] * len(ODD_NAMES)


@pytest.mark.parametrize("options", [["--filter=tree:0"], ["--filter=blob:none", "--bare"], ["--depth=1"]])
def test_a_clone_with_next_to_nothing_says_so_and_fetches_nothing(repo, home, subtests, options):
    form = cloned(repo, *options)
    before = files_beside(home)
    with Workspace(form.folder, model=None) as workspace:
        workspace.index(vectors=False)
        documents = {
            "notes": workspace.notes,
            "changelog": workspace.changelog,
            "handover": lambda: workspace.handover("Ada"),
            "owners": workspace.owners,
            "digest": lambda: workspace.digest(since="2020-01-01"),
            "explain a commit": lambda: workspace.explain("HEAD"),
            "answer": lambda: workspace.answer("Who wrote export_invoices?"),
        }
        for name, write in documents.items():
            with subtests.test(name):
                assert any("shallow" in warning or "partial" in warning for warning in write().warnings)
        assert workspace.overview().markdown
    assert files_beside(home) == before


def test_commands_from_inside_the_repository_and_from_a_hook(repo, tmp_path):
    """A hook's environment points git at another repository, and Python would import from the current folder."""
    commit, other = grow(repo, {"src/json.py": "raise SystemExit(9)\n"}), GitRepo(tmp_path / "other")
    env = os.environ | {"GIT_DIR": str(other.path / ".git"), "GIT_INDEX_FILE": str(other.path / ".git/index")}
    expected = {
        ("notes", "v1.1.0"): commit[:7],
        ("handover", "Bruno"): "src/export.py",
        ("owners",): "Bruno Vale",
        ("overview",): "export.py",
        ("search", "export_invoices"): "src/export.py",
    }
    for arguments, text in expected.items():
        line = Commands(".").line(*arguments)
        done = subprocess.run(line, cwd=repo.path / "src", env=env, capture_output=True, encoding="utf-8")
        assert (done.returncode, text in done.stdout) == (0, True), done.stderr
