import difflib

from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.app import App
from repotell.engine.changes.commit_diff import commit_diff, file_diff
from repotell.engine.changes.diff_lines import mode_note, read_patch
from repotell.engine.text.redaction import redact
from repotell.job import Job

TEXTS = st.lists(
    st.sampled_from(["a", "b", "", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a b", "\\"]), max_size=20
)


def diffs(repo):
    def read(repository, job):
        found = commit_diff(repository, job, "HEAD")
        return {file.path: file_diff(repository, job, found.commit.sha, file) for file in found.files}

    with App(None) as app:
        return app.open(repo.path).call(read, Job())


@given(TEXTS, TEXTS, st.integers(0, 3))
def test_each_line_of_a_patch_has_its_number_in_each_file(old, new, context):
    lines = list(read_patch("\n".join(difflib.unified_diff(old, new, n=context, lineterm=""))))
    assert all(old[line.old - 1] == line.text for line in lines if line.old)
    assert all(new[line.new - 1] == line.text for line in lines if line.new)
    assert sum(line.kind == "added" for line in lines) - sum(line.kind == "removed" for line in lines) == len(
        new
    ) - len(old)


def test_only_the_header_of_a_patch_tells_a_mode():
    assert mode_note("diff --git a/x b/x\nnew file mode 120000\n@@ -0,0 +1 @@\n+y\n") == "It is a link."
    assert mode_note("diff --git a/x b/x\nnew file mode 100644\n@@ -0,0 +1 @@\n+new mode 100755\n") == ""


def rotate_a_key(repo, padding=""):
    """Changes one line deep inside it, and gives every line that it has had."""
    body = [f"MIIEow{number:02}IBAAKCAQEA7bq1Zk3x9PqLw8Rt5Yv2Nc4Hs6Jd0Fg1Ke3Mu5Oa7Qi9SxTz" for number in range(20)]

    def script():
        key = "\n".join(["-----BEGIN RSA " + "PRIVATE KEY-----", *body, "-----END RSA " + "PRIVATE KEY-----"])
        return {"deploy.py": f'HOST = "shop"\nKEY = """\n{key}\n"""\n{padding}'}

    repo.commit("Add", script())
    body[10] = body[10][::-1]
    repo.commit("Rotate", script())
    return {*body, body[10][::-1]}


def test_a_change_deep_inside_a_key_is_redacted(repo):
    secret = rotate_a_key(repo)
    diff = diffs(repo)["deploy.py"]
    assert (diff.added, diff.removed) == (1, 1)
    assert not {line.text for line in diff.lines} & secret


def test_a_file_too_large_to_search_for_secrets_is_not_shown(repo):
    rotate_a_key(repo, padding=f"# {'x' * 1000}\n" * 2100)
    diff = diffs(repo)["deploy.py"]
    assert not diff.lines
    assert diff.note.startswith("Too large to show: 2,1")


def test_a_short_patch_from_inside_a_key_is_redacted_wherever_it_is_quoted(repo, workspace):
    secret = rotate_a_key(repo)
    sha = repo.git("rev-parse", "HEAD").strip()
    patch = redact(repo.git("show", "HEAD"))
    assert "\n-[redacted]\n+[redacted]\n" in patch
    for text in (patch, workspace.explain(sha).markdown, workspace.ask(f"What did {sha[:10]} change?").markdown):
        assert not [line for line in secret if line in text]


def test_changes_that_have_no_lines_to_show_are_said_in_words(repo):
    repo.commit("Add", {"run.sh": "go\n", "ends.txt": b"a\nb\n", "place": "a file\n"})
    repo.git("rm", "place")
    repo.write({"ends.txt": b"a\r\nb\r\n", "empty.txt": "", "place/inner.txt": "inner"})
    repo.git("add", "-A")
    repo.git("update-index", "--chmod=+x", "run.sh")
    repo.git("commit", "-m", "Odd changes")
    found = diffs(repo)
    assert {path: diff.note for path, diff in found.items() if diff.note} == {
        "empty.txt": "The file is empty.",
        "ends.txt": "Only the ends of its lines changed.",
        "run.sh": "It was made executable.",
    }
    assert found["place"].lines == [("removed", 1, 0, "a file")]
    assert [line.kind for line in found["place/inner.txt"].lines] == ["added", "remark"]
