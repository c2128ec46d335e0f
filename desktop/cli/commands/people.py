from typing import TYPE_CHECKING

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation

if TYPE_CHECKING:
    from repotell.engine.ownership.roster import Member


@click.command("people")
@click.argument(
    "action", type=click.Choice(["list", "join", "part", "reset", "mailmap"]), default="list", metavar="[ACTION]"
)
@click.argument("names", nargs=-1, metavar="[PERSON]...")
@with_invocation
def command(invocation: Invocation, action: str, names: tuple[str, ...]) -> None:
    """List the authors and who was joined with whom, or `join PERSON PERSON...`, or `part ADDRESS`.

    Your choices are kept outside the repository, and `reset` drops them. `mailmap` prints the lines that would
    make git join the same people.
    """
    if (action == "part" and len(names) != 1) or (action not in ("join", "part") and names):
        raise click.UsageError("Write it as: people, people join PERSON PERSON..., or people part ADDRESS.")
    with invocation.workspace() as workspace, invocation.job() as job:
        if action in ("list", "mailmap"):
            roster = workspace.people(job=job)
            listed = map(_described, roster.people) if action == "list" else roster.mailmap
            invocation.show(roster, "\n".join(listed))
        elif action == "join":
            invocation.show(workspace.join_people(*names, job=job), f"Joined {' and '.join(names)}.")
        elif action == "part":
            invocation.show(workspace.part_people(names[0], job=job), f"{names[0]} is now a person of their own.")
        else:
            invocation.show(workspace.reset_people(job=job), "Dropped your joins and partings.")


def _described(member: "Member") -> str:
    line = f"{member.commits:>6,}  {member.name} <{member.email}>"
    if member.bot:
        line += " (bot)"
    if not member.joined_by:
        return line
    spellings = [f"{'':8}{spelling.commits:>6,}  {spelling.text}" for spelling in member.spellings]
    return "\n".join([f"{line}, joined by {', '.join(member.joined_by)}:", *spellings])
