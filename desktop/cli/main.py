"""The `repotell` command: finds a subcommand, and turns errors into exit statuses."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module

import click

from repotell.desktop.cli import commands
from repotell.errors import Cancelled, RepotellError, RequestError

FAILED, REFUSED, INTERRUPTED = 1, 2, 130


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group("repotell", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="repotell")
def repotell() -> None:
    """Release notes, handovers, overviews and cited answers from a git repository, written on this device.

    With no command, opens the window.
    """


def main() -> int:
    gc.set_threshold(50_000, 20, 100)  # history is many small, long-lived objects, which the default rescans often
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = repotell.main(sys.argv[1:] or ["gui"], standalone_mode=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except (click.Abort, Cancelled, KeyboardInterrupt):
        return INTERRUPTED
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "repotell"
        return _report(f"{error.format_message()} See `{where} --help`.", REFUSED)
    except RepotellError as error:
        return _report(str(error), REFUSED if isinstance(error, RequestError) else FAILED)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _report(f"{error.strerror or error}. Check the disk and the file's permissions.", FAILED)
    except Exception as error:
        if os.environ.get("REPOTELL_DEBUG"):
            raise
        return _report(f"repotell failed: {error!r}. This is a bug; REPOTELL_DEBUG=1 shows where.", FAILED)
    finally:
        gc.freeze()  # spares a last, useless collection on the way out


def _report(message: str, status: int) -> int:
    from repotell.engine.documents.markdown import printable
    from repotell.engine.prose.redaction import redact

    print(f"error: {printable(redact(message))}", file=sys.stderr)
    return status
