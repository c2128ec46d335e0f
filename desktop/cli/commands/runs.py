from pathlib import Path

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("runs")
@click.argument("run_id", metavar="[ID]", required=False)
@click.option("--transcript", is_flag=True, help="Show each step of the run.")
@click.option("--patch", type=click.Path(path_type=Path), metavar="FILE", help="Save its diff for `git apply`.")
@click.option("--outputs", type=click.Path(path_type=Path), metavar="DIR", help="Copy its output files there.")
@click.option("--discard", is_flag=True, help="Delete the stored run.")
@with_invocation
def command(
    invocation: Invocation,
    run_id: str | None,
    transcript: bool,
    patch: Path | None,
    outputs: Path | None,
    discard: bool,
) -> None:
    """List this repository's runs, or show, save or discard one."""
    from repotell.engine.agent import review
    from repotell.engine.text.templates import day

    if not run_id:
        if transcript or patch or outputs or discard:
            raise click.UsageError("Give the ID of a run.")
        with invocation.workspace() as workspace:
            runs = review.list_runs(workspace.repository.root)
        lines = [f"{run.id}  {day(int(run.created))}  {run.status:7}  {run.state:14}  {run.title}" for run in runs]
        invocation.show({"runs": runs}, "\n".join(lines) or "There are no runs yet.")
    elif patch or outputs or discard:
        if patch:
            review.save_patch(run_id, patch, force=invocation.force)
        saved = [*filter(None, [patch]), *(review.save_outputs(run_id, outputs) if outputs else ())]
        lines = [f"Saved {file}" for file in saved]
        if discard:
            review.discard_run(run_id, force=invocation.force)
            lines.append(f"Discarded {run_id}")
        invocation.show({"id": run_id, "saved": saved, "discarded": discard}, "\n".join(lines) or "It has no outputs.")
    else:
        run = review.load_run(run_id)
        steps = (
            "\n".join(filter(None, [f"[{n}] {t.title}", t.thought, t.result])) for n, t in enumerate(run.transcript, 1)
        )
        invocation.show(run, "\n\n".join(steps) if transcript else None)
