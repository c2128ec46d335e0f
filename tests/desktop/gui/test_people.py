"""Joining and parting people in the window."""

from PySide6.QtWidgets import QApplication

from repotell.desktop.gui.setup.people_dialog import PeopleDialog


def test_join_part_and_export(open_window, project):
    project.commit("Work", author="Quill, Ada <aq@old.example>")
    project.commit("Work", author="bvale <b@old.example>")
    user = open_window(project.path)
    user.window.commands.run("people")
    dialog = user.find(PeopleDialog)
    tree = dialog.tree

    def shown(count):
        user.wait(lambda: tree.isEnabled() and tree.topLevelItemCount() == count)
        return [tree.topLevelItem(at) for at in range(count)]

    ada, bruno, handle = shown(3)
    assert (ada.text(0), ada.text(2), ada.childCount()) == ("Ada Quill", "full name", 2)
    dialog.filter.setText("VALE")
    assert ada.isHidden() and not handle.isHidden()
    bruno.setSelected(True)
    handle.setSelected(True)
    user.click("Join", dialog)
    ada, _ = shown(2)
    dialog.filter.clear()
    ada.child(1).setSelected(True)
    user.click("Part", dialog)
    shown(3)
    user.click("Copy .mailmap lines", dialog)
    assert QApplication.clipboard().text() == "Bruno Vale <bruno@example.com> <b@old.example>\n"
