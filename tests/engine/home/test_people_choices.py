import pytest

from repotell import RepotellError
from repotell.engine.home.people_choices import choices_file, read_choices, save_choices


def test_choices_carry_their_format_and_a_newer_one_is_refused(tmp_path):
    joined = {"Ada Quill <ada@example.com>": ("ada@old.example",)}
    save_choices(tmp_path, joined)
    assert read_choices(tmp_path) == joined
    file = choices_file(tmp_path)
    file.write_text(file.read_text().replace("format = 1", "format = 2"))
    with pytest.raises(RepotellError, match="newer repotell"):
        read_choices(tmp_path)
