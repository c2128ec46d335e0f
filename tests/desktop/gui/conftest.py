import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from support.repos import BRUNO, source
from support.window import Driver


@pytest.fixture
def open_window(qtbot):
    """Opens real windows. An error in a slot, or in a worker, fails the test."""
    drivers = []

    def opened(folder=None, model=None):
        drivers.append(Driver(folder, model))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.close()


@pytest.fixture(autouse=True)
def no_worker_fails(caplog):
    yield
    assert not [record for record in caplog.get_records("call") if record.name == "repotell"]


@pytest.fixture
def project(repo):
    """Two releases of a small package, by two people."""
    files = {
        "shop/__init__.py": "",
        "shop/cart.py": "from shop.prices import discount\n\n\ndef total(items):\n    return discount(sum(items))\n",
        "shop/prices.py": 'def discount(amount):\n    """Takes off the loyalty rebate."""\n    return amount * 0.9\n',
        "README.md": "# Shop\n\nA small shop.\n",
        ".env": "TOKEN=hunter2\n",
    }
    repo.commit("feat: add the cart", files, tag="v1.0.0")
    repo.commit("feat: add gift vouchers", {"shop/vouchers.py": source("voucher", 30)}, author=BRUNO)
    repo.commit("fix: round the totals", {"shop/rounding.py": source("rounding", 5)})
    repo.commit("chore(release): 1.1.0", {"VERSION": "1.1.0\n"}, tag="v1.1.0")
    return repo


@pytest.fixture
def user(open_window, project):
    return open_window(project.path)


@pytest.fixture
def browser(qapp):
    """The links that would have gone to the web browser."""

    class Browser(QObject):
        def __init__(self):
            super().__init__()
            self.opened = []

        @Slot(QUrl)
        def receive(self, url):
            self.opened.append(url.toString())

    receiver = Browser()
    for scheme in ("https", "file"):
        QDesktopServices.setUrlHandler(scheme, receiver, "receive")
    yield receiver.opened
    for scheme in ("https", "file"):
        QDesktopServices.unsetUrlHandler(scheme)
