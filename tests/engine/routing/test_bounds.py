"""A bound that cannot be honoured is refused, never dropped."""

import pytest

from repotell import RequestError


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [("changelog since banana", "no tag or revision banana"), ("notes since 1.0 until March 2024", "not both")],
)
def test_it_is_refused(repo, workspace, prompt, cause):
    repo.commit("Begin", tag="v1.0")
    with pytest.raises(RequestError, match=cause):
        workspace.ask(prompt)
