"""Opens the window from the command line."""

from types import EllipsisType

from repotell.errors import RepotellError


def open_window(folder: str | None, model: str | EllipsisType | None) -> int:
    try:
        from repotell.desktop.gui.shell.launch import launch
    except ImportError as error:
        raise RepotellError(f"Qt could not be loaded: {error}.", "Install the libraries in docs/install.md.") from error
    return launch(folder, model)
