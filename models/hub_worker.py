"""The child process that downloads model files."""

from collections.abc import Callable
from typing import Any

from repotell.models.child import Record, serve


def _download(request: Record, send: Callable[[Record], None]) -> None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0))

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            send({"done": int(self.n), "total": self.total and int(self.total)})

    for name in request["files"]:
        hf_hub_download(request["repo"], name, cache_dir=request["cache"], tqdm_class=Reporter)


if __name__ == "__main__":
    serve(_download)
