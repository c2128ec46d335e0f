import json
from pathlib import Path

import pytest

from repotell import Cancelled, Job, RequestError, Settings, Workspace
from repotell.engine.agent import review
from repotell.engine.agent.inputs import parse_input, read_input_list
from repotell.engine.agent.runs import Input
from repotell.engine.agent.service import run_assistant
from repotell.engine.agent.steps import planner
from repotell.engine.prose.writer import Writer
from repotell.errors import ModelError, ReplyCut
from repotell.job import Step
from support.agent import act, finish, needs_sandbox, run_script, runs_commands
from support.scripted import ScriptedModel

TEST = act("run", command="python test_calc.py")
FIX = act("edit_file", path="calc.py", old="a - b", new="a + b")
READ = act("read_file", path="calc.py")


@pytest.fixture(autouse=True)
def content(repo, monkeypatch):
    monkeypatch.setattr(planner, "RETRY_SECONDS", (0, 0))
    test = "from calc import add\nassert add(1, 2) == 3\n"
    repo.commit("Start", {"calc.py": "def add(a, b):\n    return a - b\n", "test_calc.py": test})


@runs_commands
def test_explore_edit_and_report_with_evidence(repo):
    case = "import unittest, test_calc\nclass T(unittest.TestCase):\n    def test(self): pass\n"
    repo.commit("Add a case", {"test_case.py": case})
    before, events = repo.contents(), []
    summary = finish("Fixed `add` in calc.py. It also mends `subtract` in maths.py.")
    run, model = run_script(repo, TEST, READ, FIX, summary, task="fix add", job=Job(events.append))
    assert (run.status, run.summary, run.steps) == ("done", "Fixed `add` in calc.py.", 4)
    assert run.headline == "Done: 1 test passes" and run.evidence[0] == "1 file changed."
    assert "-    return a - b\n+    return a + b\n" in run.diff and "```diff" in run.markdown
    assert "def add(a, b)" in model.prompts[0] and "AssertionError" in model.prompts[1]
    titles = [event.title for event in events if isinstance(event, Step)]
    assert titles == ["run python test_calc.py (failed)", "read_file calc.py", "edit_file calc.py", "finish"]
    assert review.load_run(run.id) == run and repo.contents() == before


@runs_commands
@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([], "No file has been changed"),
        ([act("run", command="python -V")], "No file has been changed"),
        ([act("write_file", path="outputs/b.txt", text="b"), TEST, act("run", command="ls")], "exit code 1"),
        ([TEST, act("write_file", path="outputs/b.txt", text="b")], "exit code 1"),
        ([act("run", command="echo 'def (' >> calc.py")], "does not parse"),
        ([act("run", command="touch outputs/result.csv")], "empty"),
    ],
)
@pytest.mark.posix("a POSIX shell")
def test_success_needs_evidence(repo, steps, said):
    run, _ = run_script(repo, *steps, finish("All is well."), task="fix add")
    assert run.status == "gave-up" and said in run.markdown and "well" not in run.summary


def test_a_named_output_must_exist(repo):
    run, _ = run_script(repo, act("write_file", path="outputs/b.txt", text="b"), finish(), task="write outputs/a.txt")
    assert run.status == "gave-up" and "outputs/a.txt does not exist" in run.summary


def test_loops_are_noticed(repo):
    run, _ = run_script(repo, READ)
    assert (run.status, run.steps) == ("gave-up", 3) and "already did" in run.transcript[1].result
    run, _ = run_script(repo, *[FIX, act("edit_file", path="calc.py", old="a + b", new="a - b")] * 9)
    assert "repeating" in run.summary and run.steps < 8


@pytest.mark.parametrize(("name", "value"), [("agent_steps", 2), ("agent_tokens", 2500), ("agent_minutes", 1e-9)])
def test_limits_keep_the_work_so_far(repo, name, value):
    run, _ = run_script(repo, FIX, READ, act("tree"), act("log"), settings={name: value})
    assert run.status == "limit" and name in run.summary and bool(run.diff) == bool(run.steps)


@runs_commands
def test_passing_faults_and_bad_replies_are_survived(repo):
    faults = [ModelError("Down."), "not json", ReplyCut(), act("fly"), act("read_file", file="calc.py")]
    run, model = run_script(repo, *faults, FIX, finish())
    assert run.status == "done" and "Down" not in str(run.warnings)
    assert all(said in model.prompts[-1] for said in ("JSON object", "cut off", "no tool named fly", "Call it as"))
    assert run_script(repo, "no")[0].summary == "The model's replies could not be used."
    run, _ = run_script(repo, FIX, ModelError("Down."))
    assert run.status == "gave-up" and "Down." in run.summary and run.diff
    with pytest.raises(ModelError):
        run_script(repo, ModelError("Down."))


@pytest.mark.parametrize("window", [2048, 4096])
@runs_commands
def test_a_long_run_fits_a_small_window(repo, window):
    repo.commit("Add", {"long.py": "".join(f"value_{n} = compute({n})\n" for n in range(3000))})
    reads = [act("read_file", path="long.py", start_line=100 * n + 1) for n in range(20)]
    run, model = run_script(repo, *reads, FIX, finish(), settings={"context_window": window})
    assert (
        run.status == "done"
        and "value_1900 =" in model.prompts[20]
        and "Read on with start_line=19" in model.prompts[20]
    )


def test_secrets_reach_neither_the_model_nor_the_transcript_and_are_not_overwritten(repo, home):
    repo.commit("Add", {"conf.py": 'password = "hunter2-xyz"\n'})
    copied = act("write_file", path="conf.py", text='password = "[redacted]"\nport = 1\n')
    run, model = run_script(repo, act("read_file", path="conf.py"), copied, finish(success=False))
    assert "hunter2" not in "".join(model.prompts) + (home / "runs" / run.id / "run.json").read_text() and not run.diff


def test_a_stopped_run_keeps_its_work(repo):
    job = Job()
    with pytest.raises(Cancelled):
        run_script(repo, FIX, lambda _: job.cancel() or READ, job=job)
    [run] = review.list_runs(repo.path)
    assert run.status == "gave-up" and run.diff and run.id in job.warnings[-1]


@needs_sandbox
def test_inputs_outputs_and_attached_repositories(repo, tmp_path):
    other = repo.clone("other")
    other.commit("Add", {"rates.py": "def exchange_rate():\n    return 7\n"})
    Workspace(other.path, None).close()
    repo.commit("Add", {"outputs/own.txt": "own\n"})
    (given := tmp_path / "my data.csv").write_text("1,2\n")
    (tmp_path / "results").mkdir()
    (tmp_path / "results/copy.csv").write_text("mine")
    steps = [
        act("view_symbol", name="exchange_rate"),
        act("write_file", path="attached/other/rates.py", text=""),
        act("run", command="touch inputs/x || touch attached/other/x"),
        act("run", command=f"cp inputs/* task-outputs/copy.csv; ln -s '{given}' task-outputs/link"),
    ]
    options = {"inputs": [Input(given, "the sales")], "others": ["other"], "work_dir": tmp_path / "results"}
    run, model = run_script(repo, *steps, finish(), **options)
    assert "inputs/my data.csv: the sales" in model.prompts[0] and "attached/other/rates.py" in run.transcript[0].result
    assert [turn.ok for turn in run.transcript] == [True, False, False, True, True] and not run.diff
    assert [output.path for output in run.outputs] == [str(tmp_path / "results/copy-2.csv")]
    assert Path(run.outputs[0].path).read_text() == "1,2\n" and (tmp_path / "results/copy.csv").read_text() == "mine"


def test_inputs_as_people_write_them(tmp_path):
    (file := tmp_path / "a=b é.txt").write_text("")
    assert parse_input(f"{file}=x = y") == Input(file, "x = y") and parse_input(str(file)) == Input(file)
    (listed := tmp_path / "list.json").write_bytes('\ufeff[{"path": "./a=b é.txt",\r\n"description": "d"}]'.encode())
    assert read_input_list(listed) == [Input(file, "d")]
    listed.write_text('[{"file": "a"}]')
    with pytest.raises(RequestError, match="`path`"):
        read_input_list(listed)


@runs_commands
def test_assistant_mode_runs_its_own_code_in_an_empty_folder():
    script = act("write_file", path="sum.py", text="import os\nprint(sum(range(10)), os.listdir())\n")
    model, job = ScriptedModel(script, act("run", command="python sum.py"), finish("The sum is 45.")), Job()
    run = run_assistant(Writer(model, Settings(), job, None), job, Settings(), "add up 0 to 9")
    assert (run.status, run.summary, run.root, run.diff) == ("done", "The sum is 45.", None, "")
    assert "```py\nimport os" in run.markdown and "45 ['sum.py']" in run.markdown and "blame" not in model.prompts[0]
    assert [output.name for output in run.outputs] == ["sum.py"]


@needs_sandbox
def test_the_command_line_from_task_to_undo(repo, cli, scripted_ollama, tmp_path):
    scripted_ollama.says(FIX, finish())
    run = cli.json("run", "fix add", "--model", "mistral")
    assert {"id", "status", "summary", "diff", "outputs", "steps"} <= run.keys() and run["status"] == "done"
    cli.run("apply", run["id"], "./calc.py")
    assert "a + b" in (repo.path / "calc.py").read_text() and "applied" in cli.run("runs").stdout
    cli.run("undo", run["id"])
    cli.run("runs", run["id"], "--patch", tmp_path / "fix.patch", "--discard")
    assert (tmp_path / "fix.patch").read_text() == run["diff"] and not repo.git("status", "--porcelain")
    assert "no run" in cli.refusal("apply", run["id"]) and "model" in cli.refusal("run", "fix add")
    assert "does not exist" in cli.refusal("run", "fix add", "--input", "absent.pdf=report", "--model", "mistral")
    assert json.loads(cli.run("run", "fix add", "--model", "mistral", "--json", status=1).stdout)["status"] == "gave-up"


def test_a_real_model_is_held_to_the_schema(repo, real_ollama):
    with Workspace(repo.path, real_ollama, settings=Settings(agent_steps=1, context_window=2048)) as workspace:
        [turn] = workspace.run("Read calc.py").transcript
        assert turn.tool in ["finish", *(info.name for info in workspace.tools())] or "cut off" in turn.result
