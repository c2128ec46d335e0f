import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("handover")
@click.argument("person", nargs=-1, required=True, metavar="PERSON")
@click.option("--path", metavar="DIR", help="Only this folder or file.")
@click.option("--feature", metavar="TEXT", help="Only the files that have to do with these words.")
@with_invocation
def command(invocation: Invocation, person: tuple[str, ...], path: str | None, feature: str | None) -> None:
    """Write what the team needs to know when someone leaves.

    PERSON is a name, part of one, a @handle or an address. Several addresses with commas between them are taken as
    one person.
    """
    with invocation.workspace() as workspace, invocation.job() as job:
        handover = workspace.handover(" ".join(person), path=path, feature=feature, job=job)
    invocation.show(handover)
