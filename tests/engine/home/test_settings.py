import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from repotell import App, Settings

CHANGES = {"temperature": 0.5, "agent_steps": 7, "theme": "dark", "audience": "developers"}


def test_apps_that_save_at_once_lose_nothing(monkeypatch):
    save = Settings.save
    monkeypatch.setattr(Settings, "save", lambda settings: time.sleep(0.05) or save(settings))
    with ThreadPoolExecutor(len(CHANGES)) as pool:
        list(pool.map(lambda name: App(None).configure(**{name: CHANGES[name]}), CHANGES))
    assert Settings.load() == Settings(**CHANGES)


def test_commands_that_save_at_once_lose_nothing(cli):
    lines = [cli.line("config", name, str(value)) for name, value in CHANGES.items()]
    runs = [subprocess.Popen(line, stdout=subprocess.DEVNULL) for line in lines]
    assert {run.wait() for run in runs} == {0}
    assert Settings.load() == Settings(**CHANGES)
