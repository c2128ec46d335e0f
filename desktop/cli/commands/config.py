import json
from dataclasses import asdict

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("config")
@click.argument("name", required=False)
@click.argument("value", required=False)
@with_invocation
def command(invocation: Invocation, name: str | None, value: str | None) -> None:
    """Show the settings, or set NAME to VALUE. Commas separate the items of a list."""
    from repotell.engine.home.settings import Settings
    from repotell.errors import RequestError

    settings = Settings.load()
    values = asdict(settings)
    if name is not None and name not in values:
        raise RequestError(f"There is no setting named {name}.", f"Choose one of: {', '.join(values)}.")
    if name is not None and value is not None:
        if not value.isprintable():
            raise RequestError(f"The value of {name} holds bytes that are not text.", "Type it again, in UTF-8.")
        is_list = isinstance(values[name], tuple)
        settings = Settings.update(**{name: value.replace(",", " ").split() if is_list else value})
    shown = {key: item for key, item in asdict(settings).items() if name in (None, key)}
    invocation.show(shown, "\n".join(f"{key} = {json.dumps(item, ensure_ascii=False)}" for key, item in shown.items()))
