import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.errors import ModelError


@click.command("doctor")
@click.option("--time", "timed", is_flag=True, help="Also time the model, and say how long documents will take.")
@with_invocation
def command(invocation: Invocation, timed: bool) -> int:
    """Say what works, and how to mend the rest."""
    from repotell.engine.home.settings import Settings
    from repotell.engine.setup.status import WRITING_MODEL, Check, diagnose

    settings = Settings.load()
    name, timing = invocation.model_in(settings), None
    with invocation.job() as job:
        checks = diagnose(settings, name, job)
        can_write = bool(name) and any(check.ok and check.name == WRITING_MODEL for check in checks)
        if timed and can_write:
            from repotell.engine.setup.timing import time_model

            try:
                timing = time_model(settings, name, job)
            except ModelError as error:
                checks.append(Check("Timing", False, error.cause, error.remedy, action=error.action))
        elif timed:
            job.warn("There is no model to time.")
    lines = [
        f"{'ok' if check.ok else 'missing':8} {check.name}: {check.detail} {check.remedy}".rstrip() for check in checks
    ]
    if timing:
        lines += ["", *timing.lines]
    elif can_write and not timed:
        lines += ["", "`repotell doctor --time` says how long documents will take."]
    invocation.show({"checks": checks, "timing": timing}, "\n".join(lines))
    return int(any(check.essential and not check.ok for check in checks))
