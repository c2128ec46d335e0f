"""A repository with a few releases and people, for routing and conversations."""

from support.repos import GitRepo

WORK = [
    ("v1.0.0", "Ada Quill <ada@example.com>", "billing/tax.py", "compute_levy", "Add the levy"),
    ("v1.1.0", "Bruno Vale <bruno@example.com>", "auth/tokens.py", "renew_token", "Add token renewal"),
    ("v1.2.0", "Zoë Müller <7+zmuller@users.noreply.github.com>", "mail/outbox.py", "flush_outbox", "Add the outbox"),
    ("v1.3.0", "Kim Rose <krose@example.com>", "jobs/locks.py", "release_lock", "Add job locks"),
    ("v1.10.0", "Kim Stone <kstone@example.com>", "cart/coupons.py", "redeem_coupon", "Add coupons"),
    ("v2.0.0-rc1", "Will Grant <will@example.com>", "stock/shelves.py", "count_shelf", "Add shelf counts"),
    ("v2.0.0", "李雷 <lilei@example.com>", "ship/labels.py", "print_label", "Add labels"),
]


def build(path):
    repo = GitRepo(path)
    for tag, author, file, function, message in WORK:
        repo.commit(message, {f"store/{file}": f"def {function}():\n    return None\n"}, author, tag)
    return repo
