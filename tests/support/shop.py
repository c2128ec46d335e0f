"""A small project with a little of everything, and all that repotell says about it."""

from repotell import Workspace
from repotell.engine.text.document import as_json
from support.repos import BRUNO, source


def build_shop(repo):
    files = {
        "shop/__init__.py": "",
        "shop/cart.py": "from shop.prices import discount\n\n\ndef total(items):\n    return discount(sum(items))\n",
        "shop/prices.py": 'def discount(amount):\n    """Take off the loyalty rebate."""\n    return amount * 0.9\n',
        "README.md": "# Shop\n\nA small shop.\n",
    }
    repo.commit("Add the cart", files, tag="v1.0.0")
    repo.commit("Add gift vouchers", {"shop/vouchers.py": source("voucher", 30)}, BRUNO)
    repo.commit("Fix the rounding", {"shop/rounding.py": source("rounding", 5)}, tag="v1.1.0")
    return repo


def results(workspace):
    return as_json(
        [
            workspace.notes(),
            workspace.changelog(),
            workspace.owners(),
            workspace.handover("ada@example.com"),
            workspace.overview(),
            workspace.search("loyalty rebate voucher"),
            workspace.search("rounding", within="commits"),
        ]
    )


def results_of(folder):
    with Workspace(folder, model=None) as workspace:
        return results(workspace)


def fresh_results(folder, monkeypatch, home):
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("REPOTELL_HOME", str(home))
        return results_of(folder)
