import subprocess
import sys

import pytest

from helpers.__main__ import unpack


def test_the_course_unpacks_into_a_new_folder_without_caches(tmp_path):
    unpack(tmp_path / "new" / "course")
    names = {path.name for path in tmp_path.rglob("*")}
    assert {"_quarto.yml", "_metadata.yml", "wage.csv", "nonlinear-models.ipynb"} <= names
    assert "__pycache__" not in names


@pytest.mark.parametrize("target", [".", "index.qmd", "index.qmd/inside"])
def test_unpacking_never_touches_what_is_there(tmp_path, target):
    (tmp_path / "index.qmd").write_text("mine")
    command = [sys.executable, "-m", "helpers", tmp_path / target]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2 and str(tmp_path) in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
