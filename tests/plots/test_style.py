"""Real notebooks, executed and then checked by nbval."""

import copy
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

SET_UP = """
import warnings
import matplotlib.pyplot as plt
import numpy as np
from helpers import plots
plots.use_style()
x = np.linspace(0, 6, 200)
"""
SLIDER = "plots.slider(lambda k: plt.plot(x, {}), [1, 2, 3], label='k', alt='A wave.')"
CHANGES = {  # the stored cell, and the cell that nbval runs against its output
    "same figure": ("plots.points(x, np.sin(x))",) * 2,
    "same slider": (SLIDER.format("np.sin(k * x)"),) * 2,
    "same warning": ("warnings.warn('Careful.')",) * 2,
    "same curve": ("plt.plot(x, np.sin(x));",) * 2,
    "number": ("round(x.mean(), 3)", "round(x.mean() + 0.001, 3)"),
    "curve": ("plt.plot(x, np.sin(x));", "plt.plot(x, np.sin(1.01 * x));"),
    "reversed curve": ("plt.plot(x, np.sin(x));", "plt.plot(x, np.sin(x)[::-1]);"),
    "dent": ("plt.plot(x, np.sin(x));", "plt.plot(x, np.sin(x) + 0.05 * (x == x[99]));"),
    "hidden step": (SLIDER.format("np.sin(k * x)"), SLIDER.format("np.sin(min(k, 2.9) * x)")),
}


@pytest.fixture(scope="module")
def stored():
    sources = [SET_UP, *(before for before, _ in CHANGES.values())]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    return NotebookClient(notebook, kernel_name="python3").execute()


def test_nbval_fails_on_exactly_the_changed_cells(stored, tmp_path):
    notebook = copy.deepcopy(stored)
    for cell, (_, after) in zip(notebook.cells[1:], CHANGES.values(), strict=True):
        cell.source = after
    nbformat.write(notebook, tmp_path / "tiny.ipynb")
    shutil.copy(Path(__file__).parents[2] / "notebooks/conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--junitxml=report.xml", "tiny.ipynb"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    cells = list(ElementTree.parse(tmp_path / "report.xml").iter("testcase"))[1:]
    for name, cell in zip(CHANGES, cells, strict=True):
        failure = cell.findtext("failure", "")
        assert failure == "" if name.startswith("same") else "Cell outputs differ" in failure, name


def test_a_figure_is_stored_as_one_small_sharp_picture_with_its_numbers(stored):
    (output,) = stored.cells[1].outputs
    assert output.metadata["image/png"] == {"width": 700, "height": 400}
    assert len(output.data["image/png"]) < 50_000
    assert "200 points: x 0 to 6" in output.data["text/plain"]


def test_a_slider_is_stored_once_for_the_screen_for_paper_and_as_text(stored):
    (output,) = stored.cells[2].outputs
    assert set(output.data) == {"text/html", "image/png", "text/plain"}


def test_a_warning_is_stored_without_a_path(stored):
    assert stored.cells[3].outputs[0].text == "UserWarning: Careful.\n"


def test_importing_helpers_loads_the_plotting_libraries_only_on_demand():
    code = """
import sys, helpers
assert not {"matplotlib", "seaborn"} & set(sys.modules)
assert callable(helpers.plots.fit)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
