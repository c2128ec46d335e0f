import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("doctor")
@with_invocation
def command(invocation: Invocation) -> int:
    """Say what works, and how to mend the rest."""
    from repotell.engine.home.settings import Settings
    from repotell.engine.setup.status import diagnose

    settings = Settings.load()
    with invocation.job() as job:
        checks = diagnose(settings, invocation.model_in(settings), job)
    lines = (
        f"{'ok' if check.ok else 'missing':8} {check.name}: {check.detail} {check.remedy}".rstrip() for check in checks
    )
    invocation.show({"checks": checks}, "\n".join(lines))
    return int(any(check.essential and not check.ok for check in checks))
