import pytest

from repotell.engine.code.graph import code_graph
from repotell.job import Job


@pytest.fixture
def graph_of(repo, workspace):
    def build(files):
        repo.write(files)
        return code_graph(workspace.repository, Job())

    return build
