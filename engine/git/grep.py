"""Where words stand in the files of a commit."""

from collections.abc import Collection, Sequence

from repotell.engine.git.runner import Git, as_lines, decode_path, decode_text
from repotell.errors import GitError
from repotell.job import Job

_MOST_BYTES = 5_000_000
_NO_MATCH = 1


def lines_with(
    git: Git, commit: str, words: Collection[str], paths: Sequence[str] = (), *, job: Job
) -> list[tuple[str, str]] | None:
    """Each path and line that has one of them as a whole word, in `paths` or anywhere. None if not all can be read."""
    if not words:
        return []
    options = ("-z", "-I", "-w", "-F", "--no-textconv", "--no-color", "--no-line-number", "--no-column", "-f", "-")
    command = ("grep", *options, commit, "--", *paths)
    try:
        with git.stream(*command, stdin=as_lines(words), job=job, ok=(0, _NO_MATCH)) as stream:
            output = stream.read(_MOST_BYTES)
    except GitError:  # this clone lacks the contents
        return None
    if len(output) == _MOST_BYTES:
        return None
    rows = (row.removeprefix(f"{commit}:".encode()).partition(b"\0") for row in output.split(b"\n") if row)
    return [(decode_path(path), decode_text(line)) for path, _, line in rows]
