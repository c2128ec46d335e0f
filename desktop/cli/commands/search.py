from typing import Literal

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("search")
@click.argument("query", nargs=-1)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="The most hits to list.")
@click.option("--in", "within", type=click.Choice(["code", "commits"]), default="code", help="Where to search.")
@click.option("--skipped", is_flag=True, help="List the files that are not searched, and why.")
@with_invocation
def command(
    invocation: Invocation, query: tuple[str, ...], limit: int, within: Literal["code", "commits"], skipped: bool
) -> None:
    """Search the working tree, or the commits, by words and by meaning."""
    if skipped == bool(query):
        raise click.UsageError("Give either a query or --skipped.")
    if skipped:
        _list_skipped(invocation)
        return
    with invocation.workspace() as workspace, invocation.job() as job:
        hits = workspace.search(" ".join(query), limit, within=within, job=job)
    if not hits and not invocation.as_json:
        click.echo("Nothing was found.", err=True)
    invocation.show({"results": hits, "warnings": job.warnings}, "\n".join(hit.listed for hit in hits))


def _list_skipped(invocation: Invocation) -> None:
    from repotell.engine.code.worktree import snapshot

    with invocation.workspace() as workspace, invocation.job() as job:
        skipped = workspace.call(snapshot, job).skipped
    rows = [{"path": path, "reason": reason} for path, reason in skipped.items()]
    text = "\n".join(f"{path}: {reason}".replace("\n", " ") for path, reason in skipped.items())
    invocation.show({"skipped": rows}, text or "No file is skipped.")
