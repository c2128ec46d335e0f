import json

from repotell.engine.forges.citations import Source


def titles(user):
    return [user.side.tabText(index) for index in range(user.side.count())]


def test_several_documents_are_open_and_their_tabs_come_back(user, open_window, project):
    user.ask("release notes for 1.0.0")
    gone = user.document().document.id
    user.ask("release notes for 1.1.0")
    user.session.link_followed.emit("shop/cart.py#L4")
    user.ask("who holds the code?")
    user.choose(user.sidebar.documents, "v1.1.0")
    user.settle()
    before, stored = titles(user), json.dumps(user.side.open_tabs())
    assert len(before) == 4
    user.session.app.documents.delete(gone)
    user.close()
    again = open_window(project.path)
    again.side.restore_tabs([*json.loads(stored), {"pane": "document", "subject": "x"}, None])
    again.wait(lambda: titles(again) == before[1:])
    assert again.side.currentWidget() is again.document()
    assert "gift vouchers" in again.document().view.toPlainText()


def test_what_is_in_view_is_the_document_and_the_selected_lines(user):
    user.ask("release notes for 1.1.0")
    key = user.document().document.id
    user.session.link_followed.emit("shop/cart.py#L1")
    user.wait(lambda: user.side.in_view().source == Source("shop/cart.py"))
    user.side.source.code.find("discount(sum")
    seen = user.side.in_view()
    assert (seen.document, seen.source, seen.source_in_front) == (key, Source("shop/cart.py", 5, 5), True)


def test_tabs_that_do_not_fit_whole_are_in_a_menu(user):
    user.window.resize(1024, 700)
    session, side, bar = user.session, user.side, user.side.tabBar()
    for number in range(5):
        title = f"Document {number}, with a long title"
        session.document_wanted.emit(session.app.documents.add(session.workspace, title, "x", "Text").id)
        user.wait(lambda title=title: side.tabText(side.currentIndex()) == title)

    def shown():
        user.settle()
        tabs = [index for index in range(side.count()) if side.isTabVisible(index)]
        user.wait(lambda: all(bar.rect().contains(bar.tabRect(index)) for index in tabs))
        return tabs

    assert 4 in shown() and 0 not in shown()
    user.select(side.cornerWidget().menu(), "Document 0")
    assert side.currentIndex() == 0 and 0 in shown()
    user.command("close_tab")
    assert side.tabText(side.currentIndex()).startswith("Document 4") and 3 in shown()
