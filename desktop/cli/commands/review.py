from typing import TYPE_CHECKING, Any, cast

import click

from repotell.desktop.cli.documents import writes
from repotell.desktop.cli.invocation import Invocation
from repotell.engine.documents.review.findings import Fault, faults_named

if TYPE_CHECKING:
    from repotell.engine.documents.review.document import Review

_FAIL_ON = click.Option(
    ["--fail-on"],
    multiple=True,
    metavar="KINDS",
    help=f"Exit 1 on a finding of these kinds, with commas between them: {', '.join(Fault)}, or any.",
    callback=lambda _, __, written: faults_named(written),
)


@writes("review", "review", _FAIL_ON)
def command(invocation: Invocation, fail_on: set[Fault], **values: Any) -> int:
    with invocation.workspace() as workspace, invocation.job() as job:
        review = cast("Review", workspace.write("review", job=job, **values))
    failing = review.failing(*fail_on) if fail_on else ()
    invocation.show(review)
    if failing:
        click.echo(f"Failed on: {', '.join(dict.fromkeys(found.kind for found in failing))}.", err=True)
    return int(bool(failing))
