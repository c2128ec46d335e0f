"""Work in repositories other than the open one."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from repotell.engine.home.settings import Settings
from repotell.engine.host import Host
from repotell.engine.repository import Repository
from repotell.errors import Cancelled, RepotellError
from repotell.job import Job

T = TypeVar("T")


def distinct_roots(roots: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.realpath(root.expanduser())) for root in roots))


def in_repository(root: Path, settings: Settings, job: Job, work: Callable[[Repository, Job], T]) -> T | None:
    """None, with a warning, for a repository that has gone or cannot be read: the others still count."""
    try:
        with closing(Repository(root, settings)) as other:
            return Host(other, None, settings).call(work, job)
    except Cancelled:
        raise
    except RepotellError as error:
        job.warn(f"{root.name} was left out. {error}", error.action)
        return None
