import pytest

from repotell.engine.changes.hunks import find_hunks
from repotell.engine.documents.commit_message.flow import flow_patterns


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("run()", "if not items:\n    return []\nrun()", "Return early from {} if `not items`"),
        ("run()", 'if name == "" {\n\treturn nil\n}\nrun()', 'Return early from {} if `name == ""`'),
        ("run()", 'if n < 0 {\n\treturn errors.New("no")\n}\nrun()', "Return an error from {} if `n < 0`"),
        ("run()", "if (!ok(a)) throw new TypeError('no')\nrun()", "Throw `TypeError` in {} if `!ok(a)`"),
        ("run()", "# Hidden.\nif a.hidden:\n    continue\nrun()", "Skip an item in {} if `a.hidden`"),
        ("if (a) {", "if (a && b.ready) {", "Also check `b.ready` in {}"),
        ("elif a or b:", "elif a:", "Stop checking `b` in {}"),
        ("if a < 1:", "if a <= 1:", "Check `a <= 1` instead of `a < 1` in {}"),
        ("if(a ||\n   b(c) ||\n   d)\n  run();", "if(a ||\n   d)\n  run();", "Stop checking `b(c)` in {}"),
        ("if a and b:", "if c and d:", "Change a condition in {}"),
        ("if a:\n    run()", "if b:\n    walk()", None),
        ("run()", "try:\n    run()\nexcept OSError:\n    pass", "Catch `OSError` in {}"),
        ("run()", "try:\n    walk()\nexcept OSError:\n    pass", None),
        ("run()", "if a:\n    save()\n    return\nrun()", None),
        ("run()", "if a:\n    return\nsave()\nrun()", None),
        ("run()", "if err := save(); err != nil {\n\treturn err\n}\nrun()", None),
    ],
)
def test_only_an_edit_that_is_told_whole(old, new, told):
    assert next(iter(flow_patterns(old, new, find_hunks(old, new))), None) == told
