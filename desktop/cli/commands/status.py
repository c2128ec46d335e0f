import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("status")
@click.option("--seen", is_flag=True, help="Count what is new from now on.")
@with_invocation
def command(invocation: Invocation, seen: bool) -> None:
    """Say where the branch stands, and which documents are timely."""
    from repotell.engine.documents.registry import FOLDERS
    from repotell.engine.text.document import as_json

    with invocation.workspace() as workspace, invocation.job() as job:
        if seen:
            workspace.mark_seen()
        status = workspace.status(job=job)
        offers = workspace.offers(status, job=job)
    operation = f"A {status.operation} is in progress" if status.operation else ""
    lines = [" · ".join(filter(None, (status.place, status.distance, operation, status.changes)))]
    for offer in offers:
        typed = ["repotell", FOLDERS[offer.kind].replace("_", "-"), *_options(offer.parameters)]
        lines.append(f"- {offer.title} ({offer.detail}): {' '.join(typed)}")
    invocation.show(as_json(status) | {"offers": offers}, "\n".join(lines))


def _options(parameters: dict[str, object]) -> list[str]:
    from repotell.engine.documents.days import day_of

    words = []
    for name, value in parameters.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(option)
        elif isinstance(value, str):
            words.append(value)
        elif value and isinstance(value, int):
            words += [option, str(day_of(value))]
    return words
