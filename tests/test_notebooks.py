"""The notebooks as files: what a reader meets in JupyterLab, and what nbval is given to check."""

import copy
import re
from pathlib import Path

import nbformat
import pytest
from store_outputs import fold_for_jupyterlab
from worksheet import exercises

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: path.stem)
def notebook(request):
    return nbformat.read(request.param, as_version=4)


def test_it_is_valid_and_was_run_from_top_to_bottom(notebook):
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), "Run `make notebooks`."


def test_it_holds_no_markup_that_jupyterlab_would_show(notebook):
    noise = re.compile(r"^:::|^# ?\||@(fig|tbl|sec|exr)-|\{python\}|\{#|\{\{<", flags=re.M)
    assert notebook.cells[0].source.startswith("# ")
    assert [cell.source for cell in notebook.cells if noise.search(cell.source)] == []


def test_no_cell_is_exempt_from_nbval(notebook):
    assert not re.search("nbval[-_]|raises-exception", nbformat.writes(notebook), flags=re.I)


def test_no_warning_or_progress_bar_is_stored(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_every_figure_has_a_text_form_for_nbval(notebook):
    for cell in notebook.cells:
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "image/png" in data:
                assert not data["text/plain"].startswith("<Figure"), "Call plots.use_style()."


def test_jupyterlab_folds_solutions_and_hidden_code(notebook):
    for cell in notebook.cells:
        expected = copy.deepcopy(cell)
        fold_for_jupyterlab(expected)
        assert cell.metadata == expected.metadata, "Run `make notebooks`."
    for _, (heading, *solution) in exercises(notebook):
        assert heading.metadata["jp-MarkdownHeadingCollapsed"]
        # JupyterLab's fold would end at a heading.
        texts = [cell.source for cell in solution if cell.cell_type == "markdown"]
        assert not re.search(r"^#{1,5} ", re.sub(r"(?s)```.*?```", "", "\n".join(texts)), re.M)
