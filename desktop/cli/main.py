"""The `repotell` program: turns every ending into an exit status, and every error into a line."""

import gc
import os
import sys

from repotell.desktop.cli.streams import prepare_streams
from repotell.desktop.cli.window import open_window
from repotell.errors import Cancelled, RepotellError, RequestError
from repotell.programs import lookup_variables

FAILED, REFUSED, INTERRUPTED = 1, 2, 130


def main() -> int:
    gc.set_threshold(50_000, 20, 100)  # history is many small, long-lived objects, which the default rescans often
    sys.setswitchinterval(0.0005)  # a thread that runs git waits for its turn some ten times a command
    os.environ.update(lookup_variables())  # libraries look programs up too, as Qt does to open a link
    prepare_streams()
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
        return status
    except (Cancelled, KeyboardInterrupt):
        return INTERRUPTED
    except RepotellError as error:
        return _report(str(error), REFUSED if isinstance(error, RequestError) else FAILED)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        return _report(f"{error.strerror or error}{where}. Check the disk and the file's permissions.", FAILED)
    except Exception as error:
        if os.environ.get("REPOTELL_DEBUG"):
            raise
        return _report(f"repotell failed: {error!r}. This is a bug; REPOTELL_DEBUG=1 shows where.", FAILED)
    finally:
        gc.freeze()  # spares a last, useless collection on the way out


def _run(arguments: list[str]) -> int:
    if not arguments and "_REPOTELL_COMPLETE" not in os.environ:  # the window need not wait for the parser to load
        return open_window(None, ...)
    from repotell.desktop.cli.group import run

    return run(arguments)


def _report(message: str, status: int) -> int:
    from repotell.engine.text.markdown import printable
    from repotell.engine.text.redaction import redact

    print(f"error: {printable(redact(message))}", file=sys.stderr)
    return status
