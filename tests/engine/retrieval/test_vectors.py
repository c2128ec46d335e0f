"""With the real embedding model and real Chroma."""

import json
import subprocess
import threading
import time

import psutil
import pytest

from repotell import Cancelled, Job, Settings, Workspace
from repotell.engine.retrieval.embedders import open_embedder
from repotell.engine.retrieval.indexing import fill_vectors, index_state
from repotell.engine.retrieval.semantic import Semantic
from repotell.job import Progress
from repotell.models.embedding import STANDARD_FILES, STANDARD_MODEL
from repotell.models.hub import cached_folder

BY_MEANING = "automobile storage"


def progress(workspace):
    return Progress("Embedding", *workspace.repository.part(Semantic).store.progress())


def from_chroma(workspace):
    return workspace.repository.part(Semantic).neighbours.from_chroma


def with_setting(shop, embedding_model):
    return Workspace(shop.path, None, settings=Settings(embedding_model=embedding_model))


@pytest.fixture
def large(shop):
    shop.commit("Add parts", {f"lib/part{n}.py": f'def part_{n}():\n    """Part {n}."""\n' for n in range(150)})
    return shop


def test_meaning_is_found_only_with_the_model(shop, workspace, paths, request):
    assert paths(BY_MEANING) == [] and not workspace.call(index_state).embeddings
    request.getfixturevalue("real_embeddings")
    assert paths(BY_MEANING) == ["shop/garage.py"]


def test_chroma_and_the_scan_agree_and_follow_edits(shop, real_embeddings, workspace, paths):
    shop.write({".env": "CHROMA_API_IMPL=chromadb.api.fastapi.FastAPI\n"})
    sha = shop.commit("Stop the app from crashing at launch", {"shop/x.py": "x = 1\n"})
    job = Job()
    workspace.index(job=job)
    assert from_chroma(workspace) and not job.warnings
    assert workspace.search("program dies on startup", within="commits")[0].commit == sha
    with Workspace(shop.path, None) as second:  # the first one has the folder
        second.index(job=job)
        assert not from_chroma(second) and not job.warnings
        ours, theirs = workspace.search(BY_MEANING), second.search(BY_MEANING)
        assert ours[0].path == "shop/garage.py" and [hit.source for hit in ours] == [hit.source for hit in theirs]
    shop.write({"shop/garage.py": 'def bake():\n    """Put the dough in the oven."""\n'})
    assert paths(BY_MEANING) == [] and paths("bread kitchen")[0] == "shop/garage.py"
    workspace.close()
    assert not [child for child in psutil.Process().children() if "repotell.indexes.vectors" in child.cmdline()]


def test_a_stopped_fill_resumes_and_searches_go_on_meanwhile(large, real_embeddings, workspace, cli):
    large.write({"docs/late.md": "# Late\n"})
    paused, go_on, starts = threading.Event(), threading.Event(), []

    def pause(event):
        if isinstance(event, Progress) and event.label == "Embedding" and event.done >= 32:
            paused.set()
            go_on.wait(60)

    def fill():
        with pytest.raises(Cancelled):
            workspace.call(fill_vectors, job)

    job = Job(pause)
    (filling := threading.Thread(target=fill)).start()
    assert paused.wait(60)
    assert workspace.search("part_7")[0].path == cli.json("search", "part 7")["results"][0]["path"] == "lib/part7.py"
    assert workspace.call(fill_vectors) is False
    job.cancel()
    go_on.set()
    filling.join()
    stopped = progress(workspace)
    assert 32 <= stopped.done < stopped.total
    assert any("late" in text for _, text in workspace.repository.part(Semantic).store.pending())  # source comes first
    workspace.index(job=Job(lambda e: isinstance(e, Progress) and e.label == "Embedding" and starts.append(e.done)))
    assert starts[0] == stopped.done and progress(workspace).done == stopped.total


@pytest.mark.parametrize("pattern", ["*.sqlite3", "*.bin"])
def test_a_damaged_folder_is_rebuilt_without_embedding_again(
    shop, real_embeddings, workspace, paths, events, watched, pattern
):
    workspace.index()
    workspace.close()
    damaged = list((workspace.repository.folder / "chroma").rglob(pattern))
    for file in damaged:
        file.write_bytes(b"\xff" * 5000)
    assert damaged and paths(BY_MEANING) == ["shop/garage.py"]
    workspace.index(job=watched)
    assert from_chroma(workspace) and not watched.warnings and paths(BY_MEANING) == ["shop/garage.py"]
    assert not [event for event in events if isinstance(event, Progress) and event.label == "Embedding"]


def test_a_kill_and_two_writers_lose_nothing(large, real_embeddings, workspace, paths, cli, home):
    killed = subprocess.Popen(cli.line("index"), stdout=subprocess.DEVNULL)
    while not list(home.glob("indexes/*/*/chroma/*.sqlite3")) and killed.poll() is None:
        time.sleep(0.01)
    for process in [*psutil.Process(killed.pid).children(), psutil.Process(killed.pid)]:
        process.kill()
    killed.wait()
    writers = [subprocess.Popen(cli.line("index"), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(2)]
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [(b"", 0)] * 2
    assert progress(workspace).done == progress(workspace).total > 300
    assert paths(BY_MEANING)[0] == "shop/garage.py"


def test_a_search_survives_the_death_of_chroma(shop, real_embeddings, workspace, paths):
    workspace.index()
    (child,) = [child for child in psutil.Process().children() if "repotell.indexes.vectors" in child.cmdline()]
    child.kill()
    assert paths(BY_MEANING) == ["shop/garage.py"]


def test_no_vectors_embeds_nothing(shop, real_embeddings, workspace):
    workspace.index(vectors=False)
    assert progress(workspace).done == 0 and not (workspace.repository.folder / "chroma").exists()


def test_a_vector_does_not_depend_on_its_batch(real_embeddings):
    embedder = open_embedder(Settings())
    assert (embedder.embed(["a car"], Job())[0] == embedder.embed(["a car", "long " * 500], Job())[0]).all()


def test_models_from_a_folder_and_from_ollama(shop, real_embeddings, scripted_embeddings):
    with with_setting(shop, str(cached_folder(STANDARD_MODEL, STANDARD_FILES))) as workspace:
        assert workspace.search(BY_MEANING)[0].path == "shop/garage.py"
    with with_setting(shop, "ollama:mistral") as workspace:  # its vectors have another length
        assert [hit.path for hit in workspace.search("okapi")] == ["shop/garage.py"]


def test_a_cloud_model_is_sent_nothing(shop, scripted_embeddings):
    scripted_embeddings.cloud = True
    with with_setting(shop, "ollama:mistral") as workspace:
        assert workspace.search("wait", job=(job := Job()))[0].path == "shop/retry.py"
    assert "cloud model" in job.warnings[0] and not scripted_embeddings.embedded


def test_real_ollama_embeds(real_ollama):
    vectors = open_embedder(Settings(embedding_model=f"ollama:{real_ollama}")).embed(["a car", "bread", "a car"], Job())
    assert vectors[0] @ vectors[2] == pytest.approx(1, abs=0.01) and vectors[0] @ vectors[1] < vectors[0] @ vectors[2]


@pytest.mark.parametrize("files", [{}, {"model.onnx": "junk", "tokenizer.json": "junk"}])
def test_a_bad_model_costs_only_search_by_meaning(shop, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with with_setting(shop, str(tmp_path)) as workspace:
        workspace.index(job=(job := Job()))
        assert workspace.search("wait")[0].path == "shop/retry.py" and "embedding model" in job.warnings[0]


@pytest.fixture
def scripted_embeddings(scripted_ollama):
    """A model to which an okapi is a car, and like nothing else."""

    class Handler(scripted_ollama.RequestHandlerClass):
        def do_POST(self):
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            self.server.embedded += texts
            self._send([{"embeddings": [[3, 0] if "okapi" in text or "vehicle" in text else [0, 3] for text in texts]}])

    scripted_ollama.embedded, scripted_ollama.RequestHandlerClass = [], Handler
    return scripted_ollama
