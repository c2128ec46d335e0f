"""Digests and explanations, from their forms."""

from PySide6.QtCore import QDate

from repotell.desktop.gui.document.request_form import RequestForm


def test_a_digest_of_days_that_are_typed_and_picked(user):
    user.click("Digest")
    form = user.find(RequestForm)
    [since], [until] = form.controls["since"], form.controls["until"]
    since.setText("2024-01-32")
    assert not form.submit.isEnabled()
    since.setText("2024-01-03")
    until.pick.trigger()
    until.calendar.clicked.emit(QDate(2024, 1, 3))
    user.click("Write", form)
    user.answered()
    text = user.document().view.toPlainText()
    assert "on Wednesday 2024-01-03" in text and "gift vouchers" in text and "totals" not in text


def test_an_explanation_after_choosing_a_candidate(user):
    user.click("Explanation")
    form = user.find(RequestForm)
    form.controls["thing"][0].setText("discont")
    user.click("Write", form)
    user.answered()
    user.click("shop/prices.py::discount")
    user.wait(lambda: len(user.chat.current.views) == 2)
    assert "loyalty rebate" in user.answered().reply.markdown and user.turn.reply.route.kind == "explain"
