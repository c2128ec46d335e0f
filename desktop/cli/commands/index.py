import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("index")
@click.option("--no-vectors", is_flag=True, help="Skip the embeddings.")
@with_invocation
def command(invocation: Invocation, no_vectors: bool) -> None:
    """Bring the index up to date."""
    from repotell.engine.text.templates import counted

    with invocation.workspace() as workspace, invocation.job() as job:
        indexed = workspace.index(vectors=not no_vectors, job=job)
    invocation.show(indexed, f"Indexed {counted(indexed.commits, 'commit')} and {counted(indexed.files, 'file')}.")
