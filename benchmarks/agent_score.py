"""Scores the agent on small tasks with automatic checks: `python benchmarks/agent_score.py --model mistral`.

`--scripted right` and `--scripted wrong` play set solutions instead, which shows that each check can pass and fail.
`--tasks FILE --repo CLONE` takes other tasks, on a clone that has its own environment. Each diff is undone afterwards.
"""

import argparse
import json
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import empty_home

from repotell import Job, Settings, Workspace
from repotell.engine.agent.runs import Input
from repotell.engine.agent.tools.evaluation import EvaluationError
from repotell.errors import ReplyCut
from repotell.models.chat import ChatRequest, ModelCard

TASKS = Path(__file__).with_name("agent_tasks.toml")


@dataclass(frozen=True)
class Score:
    name: str
    passed: bool
    status: str
    steps: int
    tokens: int
    diff: str


class Script:
    """A model that plays a list of `[tool, arguments]`, then claims success; or gives one docstring throughout."""

    def __init__(self, solution: list[list[Any]] | str) -> None:
        self._solution = solution
        self._steps = iter(solution)

    def card(self, job: Job) -> ModelCard:
        return ModelCard("script", "script", 8192)

    def stream(self, request: ChatRequest, job: Job) -> Iterator[str]:
        if isinstance(self._solution, str):
            yield json.dumps({"docstring": self._solution})
        elif not request.schema:
            raise ReplyCut  # its solutions are steps, so it passes up the short path
        else:
            tool, arguments = next(self._steps, ["finish", {"summary": "", "success": True}])
            yield json.dumps({"thought": "", "tool": tool, "arguments": arguments})

    def close(self) -> None:
        pass


def score(
    suite: dict[str, Any], task: dict[str, Any], model: str | Script, settings: Settings, repo: Path | None
) -> Score:
    """The check runs in the sandbox too, on the applied diff, since it runs what the model wrote."""
    with tempfile.TemporaryDirectory() as folder:
        root = repo or _project(Path(folder) / "shop", suite["project"] | task.get("files", {}))
        inputs = [Input(Path(folder) / item["name"], item["description"]) for item in task.get("inputs", ())]
        for given, item in zip(inputs, task.get("inputs", ()), strict=True):
            given.path.write_text(item["text"], "utf-8")
        with Workspace(root, model, settings=settings) as workspace:
            run = workspace.run(task["prompt"], inputs=inputs, work_dir=root / "results")
            if run.changes:
                workspace.apply(run.id)
            try:
                workspace.eval(suite["preamble"] + task["check"], full_python=True)
                passed = True
            except EvaluationError:
                passed = False
            if run.changes:
                workspace.undo(run.id)
    return Score(task["name"], passed, run.status, run.steps, run.tokens, run.diff)


def _project(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "commit.gpgSign=false"]
    for command in (["init"], ["add", "--all"], [*author, "commit", "--no-verify", "--message", "Open the shop"]):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="mistral")
    parser.add_argument("--scripted", choices=("right", "wrong"))
    parser.add_argument("--steps", type=int, default=Settings.agent_steps, help="Of the open loop; 0 turns it off")
    parser.add_argument("--window", type=int, default=Settings.context_window)
    parser.add_argument("--tasks", type=Path, default=TASKS)
    parser.add_argument("--repo", type=Path)
    parser.add_argument("--diffs", action="store_true", help="Print each run's diff")
    parser.add_argument("names", nargs="*", help="Only these tasks")
    options = parser.parse_args()
    seconds = Settings.command_seconds if options.repo else 30
    settings = replace(
        Settings.load(), agent_steps=options.steps, context_window=options.window, command_seconds=seconds
    )
    suite = tomllib.loads(options.tasks.read_text("utf-8"))
    scores = []
    with empty_home():
        for task in suite["task"]:
            if not options.names or task["name"] in options.names:
                model = Script(task.get(options.scripted, [])) if options.scripted else options.model
                scores.append(s := score(suite, task, model, settings, options.repo))
                verdict = "pass" if s.passed else "FAIL"
                print(f"{s.name:22} {verdict}  {s.status:8} {s.steps:3} steps {s.tokens:7,} tokens", flush=True)
                if options.diffs:
                    print(s.diff, flush=True)
    print(f"Passed {sum(s.passed for s in scores)} of {len(scores)}.", end=" ")
    print(f"Reported done but failed the check: {sum(s.status == 'done' and not s.passed for s in scores)}.", end=" ")
    print(f"{sum(s.steps for s in scores)} steps, {sum(s.tokens for s in scores):,} tokens.")


if __name__ == "__main__":
    main()
