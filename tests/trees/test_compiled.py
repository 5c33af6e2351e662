import os

from helpers.trees.compiled import drop_stale_code


def test_code_compiled_before_any_file_was_edited_is_dropped(tmp_path):
    (tmp_path / "__pycache__").mkdir()
    ages = {"a.py": 1, "__pycache__/a.old.nbi": 2, "b.py": 3, "__pycache__/a.new.nbi": 4}
    for name, time in ages.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time, time))
    drop_stale_code(tmp_path)
    assert [file.name for file in tmp_path.glob("*/*.nbi")] == ["a.new.nbi"]
