"""`make check-r`: R still gives what the R tabs show and what the tests expect."""

import json
from pathlib import Path

import nbformat
import pytest
import r_tabs
from nbformat import v4

HERE = Path(__file__).parent
SCRIPTS = sorted(set(HERE.glob("*.R")) - {HERE / "common.R"})
NOTEBOOKS = sorted(HERE.parents[1].glob("notebooks/*.ipynb"))


def leaves(value, path=""):
    """Nested JSON as {path: number or text}."""
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: leaf for key, item in items for k, leaf in leaves(item, f"{path}/{key}").items()}


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_r_tab_prints_its_recorded_output(notebook):
    differences = r_tabs.differences(notebook)
    assert not differences, "\n".join([*differences, "To accept this, run `make record-r`."])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_each_script_writes_the_recorded_answers_again(script, tmp_path):
    r_tabs.rscript(script, tmp_path)
    fresh, recorded = (
        leaves(json.loads((folder / f"{script.stem}.json").read_text(encoding="utf-8")))
        for folder in (tmp_path, HERE)
    )
    # Another processor rounds differently; the tests that use these answers ask for 1e-6 at most.
    assert fresh == pytest.approx(recorded, rel=1e-7, abs=1e-10)


def test_every_recorded_file_has_its_script():
    assert {path.stem for path in HERE.glob("*.json")} == {path.stem for path in SCRIPTS}


def test_a_wrong_recorded_output_is_noticed_and_recording_mends_it(tmp_path):
    blocks = ["```r\nx <- 6\n```", "```r\nx * 7\n```\n\n```output\n[1] 41\n```"]
    path = tmp_path / "tabs.ipynb"
    nbformat.write(v4.new_notebook(cells=[v4.new_markdown_cell(b) for b in blocks]), path)
    assert {"-[1] 41", "+[1] 42"} <= set(r_tabs.differences(path))
    r_tabs.record(path)
    assert r_tabs.differences(path) == []
