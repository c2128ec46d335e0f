"""Every sentence that a model writes, to be read: `python benchmarks/prose.py CLONES --model NAME`.

It fills `prose_sentences.jsonl` with one line for each document: what the model was given, each sentence that it wrote,
and the fault, if any, for which that was left out. A reader then fills in `true` for each sentence, and `verdict`
(`better`, `same` or `worse` than the plain version) for each document. With no CLONES, it totals those labels.
"""

import argparse
import json
import subprocess
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from harness import empty_home

from repotell import Job, Workspace
from repotell.engine.prose.review import Review, Sentence
from repotell.engine.text import markdown
from repotell.errors import ReplyCut
from repotell.indexes.cache import digest
from repotell.models.chat import ChatModel, ChatRequest, ModelCard

CASES = Path(__file__).with_name("prose_cases.toml")
SENTENCES = Path(__file__).with_name("prose_sentences.jsonl")
METHODS = ("notes", "overview", "handover", "answer")


class Recorder:
    """Keeps a model's raw replies in a folder, so that a change to the checker can be tried without the model."""

    def __init__(self, model: ChatModel, folder: Path) -> None:
        self._model, self._folder = model, folder
        self.calls: list[dict[str, Any]] = []

    def card(self, job: Job) -> ModelCard:
        return self._model.card(job)

    def stream(self, request: ChatRequest, job: Job) -> Iterator[str]:
        self.calls.append({"given": request.messages[-1].content, "sentences": []})
        file = self._folder / f"{digest(self.card(job).digest, request)}.json"
        if file.exists():
            reply, whole = json.loads(file.read_text("utf-8"))
            yield reply
            if not whole:
                raise ReplyCut
            return
        reply, whole = "", False
        try:
            for chunk in self._model.stream(request, job):
                reply += chunk
                yield chunk
            whole = True
        finally:
            if reply:
                file.write_text(json.dumps([reply, whole]), "utf-8")

    def close(self) -> None:
        self._model.close()


@contextmanager
def checked_out(clones: Path, project: dict[str, Any]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / project["name"].rpartition("/")[2]
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clones / root.name, root], check=True)
        subprocess.run(["git", "-C", root, "checkout", "-q", project["commit"]], check=True)
        yield root


def requests_of(project: dict[str, Any], methods: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each is a method of `Workspace` and its argument, which is empty for an overview."""
    return ((method, argument) for method in methods for argument in project.get(method, ()))


def written(workspace: Workspace, model: Recorder, method: str, argument: str) -> dict[str, Any]:
    review = Review.sentences

    def noted(self: Review, chunks: Iterable[str]) -> Iterator[Sentence]:
        for sentence in review(self, chunks):
            model.calls[-1]["sentences"].append({"text": sentence.text, "fault": sentence.fault, "true": None})
            yield sentence

    model.calls = []
    with patch.object(Review, "sentences", noted):
        document = getattr(workspace, method)(*filter(None, [argument]), fresh=True)
    if any("without the model" in warning for warning in document.warnings):
        raise SystemExit(document.warnings)
    for sentence in (sentence for call in model.calls for sentence in call["sentences"]):
        # A document may drop the opening word, or keep its plain version after all.
        if (
            not sentence["fault"]
            and markdown.text(sentence["text"].rstrip(".")).partition(" ")[2] not in document.markdown
        ):
            sentence["fault"] = "says less"
    return {"kind": method, "request": argument, "verdict": None, "calls": model.calls}


def record(options: argparse.Namespace) -> None:
    options.replies.mkdir(parents=True, exist_ok=True)
    with empty_home(), options.sentences.open("w", encoding="utf-8") as out:
        for project in tomllib.loads(options.cases.read_text("utf-8"))["project"]:
            with checked_out(options.clones, project) as root, Workspace(root, options.model) as workspace:
                assert workspace.model
                workspace.model = model = Recorder(workspace.model, options.replies)
                for method, argument in requests_of(project, options.only):
                    if method == "answer":
                        workspace.index()
                    line = {"project": project["name"]} | written(workspace, model, method, argument)
                    print(json.dumps(line, ensure_ascii=False), file=out, flush=True)


def report(file: Path) -> None:
    documents = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    print("| Kind | Documents | Better | Worse | Sentences shown | False | True, but dropped | False, and dropped |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for kind in (*METHODS, "all"):
        chosen = [document for document in documents if kind in ("all", document["kind"])]
        verdicts = Counter(document["verdict"] for document in chosen)
        sentences = [found for document in chosen for call in document["calls"] for found in call["sentences"]]
        # These are dropped because they are of no use, whether or not they are true.
        counts = Counter(
            (not found["fault"], found["true"])
            for found in sentences
            if found["fault"] not in ("echo", "unfinished", "says less")
        )
        shown = counts[True, True] + counts[True, False] + counts[True, None]
        figures = [len(chosen), verdicts["better"], verdicts["worse"], shown, counts[True, False]]
        print("|", " | ".join(map(str, [kind, *figures, counts[False, True], counts[False, False]])), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="?", type=Path, help="A folder with a clone of each project")
    parser.add_argument("--model", default="mistral")
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--sentences", type=Path, default=SENTENCES)
    parser.add_argument("--replies", type=Path, default=Path(tempfile.gettempdir()) / "repotell-replies")
    parser.add_argument("--only", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    if options.clones:
        record(options)
    report(options.sentences)


if __name__ == "__main__":
    main()
