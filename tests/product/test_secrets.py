"""A secret, wherever it stands in a repository or a message, reaches no output and nothing that is stored."""

import hashlib
import json

import pytest

from repotell import App, Workspace
from repotell.engine.home.catalog import known_repositories
from repotell.engine.text import redaction
from repotell.engine.text.document import as_json
from support.repos import GitRepo
from support.scripted import ScriptedModel

MARK = "7e57"


def key(place):
    """Each has the mark inside it, and differs from the others so that a leak can be traced."""
    digits = hashlib.sha256(place.encode()).hexdigest()
    return f"{digits[:6]}{MARK * 3}{digits[6:20]}"


def leaks(text):
    at = text.find(MARK * 3)
    return text[max(0, at - 150) : at + 40] if at >= 0 else ""


def stored_leaks(home):
    files = (file for file in home.rglob("*") if file.is_file())
    return {file.name: found for file in files if (found := leaks(file.read_bytes().decode("latin-1")))}


@pytest.fixture
def leaky(tmp_path):
    repo = GitRepo(tmp_path / "leaky")
    package = {
        "name": "shop",
        "description": f"A shop. Log in with token={key('description')}",
        "scripts": {"test": f"jest --token {key('test')}", "start": f"API_KEY={key('start')} node web/app.js"},
        "dependencies": {"till": f"git+https://ci:{key('dependency')}@git.example/till.git"},
    }
    files = {
        "README.md": f"# Shop\n\nSells with api_key={key('readme')}.\n\n```sh\nmake run TOKEN={key('run')}\n```\n",
        "package.json": json.dumps(package, indent=2),
        "requirements.txt": f"till @ https://ci:{key('requirement')}@git.example/till.zip\n",
        "Makefile": f"test: ## with TOKEN={key('help')}\n\tpytest --token {key('make')}\n",
        ".github/workflows/ci.yml": f"jobs:\n  test:\n    steps:\n      - run: pytest --token {key('ci')}\n",
        "deploy.yaml": f"env:\n  - name: SECRET_KEY\n    value: {key('kubernetes')}\n",
        "web/app.js": f"export const secretKey = '{key('js')}';\nexport function pay(token = '{key('pay')}') {{}}\n",
        "shop/__init__.py": f'"""The shop. Its password: {key("module")}"""\n',
        "shop/settings.py": (
            f"SECRET_KEY = '{key('removed')}'\nLONG_SECRET = '{key('long') * 20}'\n\n\n"
            f"def connect(host, password='{key('default')}'):\n"
            f'    """Connects with secret={key("docstring")}."""\n'
            f"    # TODO: stop using token {key('todo')}\n"
        ),
    }
    repo.commit("Start the shop", files)
    repo.git("tag", "-a", "v1.0.0", "-m", f"Signed with token={key('tag')}")
    files["shop/settings.py"] = (
        f"def connect(host, port, password='{key('changed')}'):\n    # FIXME: rotate api_key={key('fixme')}\n    pass\n"
    )
    files["package.json"] = files["package.json"].replace(key("dependency"), key("upgraded"))
    files[".env"] = f"HOOK={key('env')}\n"
    files["CHANGELOG.md"] = f"# Changes\n\n## Unreleased\n\n- Drop SECRET_KEY={key('changelog')}\n"
    repo.commit(f"fix!: rotate secret={key('subject')}\n\nBREAKING CHANGE: password: {key('body')} is gone", files)
    repo.git("remote", "add", "origin", f"https://ada:{key('remote')}@github.com/shop/web.git")
    return repo


PROMPTS = (
    "release notes for what is unreleased",
    "changelog for every release",
    "architecture overview",
    "handover for Ada",
    "who owns shop/?",
    "where is the secret key set?",
    "where is connect defined?",
    "why was shop/settings.py changed?",
    "what does the last commit do?",
    "what did commit HEAD change in .env?",
    "how do I run the tests?",
    "research how secrets are configured",
    f"why does api_key={key('pasted')} fail?",
)


def test_no_reply_no_prompt_and_nothing_stored_holds_a_secret(leaky, home):
    model = ScriptedModel("It is in the settings.")
    with App(model) as app:
        workspace = app.open(leaky.path)
        workspace.index()
        chat = app.chat(workspace)
        for prompt in PROMPTS:
            reply = chat.send(prompt)
            assert not leaks(json.dumps(as_json(reply)) + repr(reply)), prompt
        assert not leaks(repr(workspace.search("secret key token password value", limit=30)))
        assert "[redacted]" in chat.turns()[-1].prompt
    assert model.prompts and not leaks("".join(model.prompts))
    assert not stored_leaks(home)


def test_a_pasted_token_is_in_no_title_or_saved_prompt(home):
    with App(None) as app:
        chat = app.chat(None)
        chat.send(f"token={key('first')} is refused")
        assert app.conversations.get(chat.id).title == "token=[redacted] is refused"
        app.conversations.rename(chat.id, f"About token={key('title')}")
        app.prompts.save(f"token={key('name')}", f"Why is token={key('saved')} refused?")
    assert not stored_leaks(home)


def test_what_another_redactor_indexed_is_deleted_for_every_repository(leaky, tmp_path, home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(redaction, "edition", lambda: "earlier")
        earlier.setattr(redaction, "find_secrets", lambda text, path="": [])
        with Workspace(leaky.path, model=None) as workspace:
            workspace.index()
            beside = workspace.repository.folder.parent
    # The first release kept its indexes beside the nameplate.
    (beside / "chroma").mkdir()
    for name in ("code.805ad33b.db", "code.805ad33b.db-wal", "chroma/chroma.sqlite3"):
        (beside / name).write_text(key(name))
    assert len(stored_leaks(home)) > 3

    other = GitRepo(tmp_path / "other")
    Workspace(other.path, model=None).close()
    assert not stored_leaks(home) and leaky.path in known_repositories()
    with Workspace(leaky.path, model=None) as workspace:
        assert "[redacted]" in repr(workspace.search("secretKey"))
