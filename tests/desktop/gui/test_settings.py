from dataclasses import fields

from PySide6.QtWidgets import QDialog

from repotell import Settings


def test_every_setting_has_its_place_and_an_untouched_form_changes_none(open_window):
    saved = Settings.update(model_timeout=0.5, temperature=0.125, allowed_hosts=("a", "b"), notes_template="gone.j2")
    user = open_window()
    user.command("settings")
    form = user.find(QDialog)
    assert {field.name for field in fields(Settings)} - form.controls.keys() == {"model"}
    user.choose(form.groups, "Tasks")
    form.controls["agent_steps"].setValue(12)
    user.click("Save")
    user.wait(lambda: Settings.load() == saved.changed(agent_steps=12))


def test_a_template_is_picked_and_a_wrong_path_is_refused(open_window, tmp_path):
    (tmp_path / "mine.j2").write_text("{{ title }}")
    user = open_window()
    user.command("settings")
    form = user.find(QDialog)
    user.choose(form.groups, "Release notes")
    form.controls["notes_template"].setText("nowhere.j2")
    user.click("Save")
    user.sees("There is no file nowhere.j2.", form)
    user.click("Browse…")
    user.pick(tmp_path / "mine.j2")
    user.choose(form.groups, "Search")
    user.click("Browse…")
    user.pick(tmp_path)
    assert form.controls["embedding_model"].text() == str(tmp_path)
    form.controls["embedding_model"].clear()
    user.click("Save")
    user.wait(lambda: Settings.load() == Settings(notes_template=str(tmp_path / "mine.j2")))
