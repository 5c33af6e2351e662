"""The scripts in assets/scripts, the nbval settings and the workflow."""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import api_reference
import finish_site
import matplotlib.pyplot as plt
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbval.plugin import get_sanitize_patterns
from store_outputs import store_outputs
from worksheet import worksheet

ROOT = Path(__file__).parents[1]


@pytest.fixture
def chapter():
    question = '</div>\n\n<div id="exr-a">\n\n#### Code: Double it\n\nSee [the plot](#fig-x).'
    return new_notebook(
        cells=[
            new_markdown_cell("# Sums\n\n<div>"),
            new_code_cell("x = 21", metadata={"tags": ["setup"]}),
            new_code_cell("print(x + 0.5)", metadata={"echo": False}),
            new_markdown_cell(question),
            new_markdown_cell("##### Solution"),
            new_code_cell("print(2 * x)"),
            new_markdown_cell("It is 42.\n\n</div>"),
            new_markdown_cell("## Afterwards"),
        ]
    )


def test_a_worksheet_is_the_set_up_then_each_question_and_an_empty_cell(chapter):
    title, *rest = [cell.source for cell in worksheet(chapter).cells]
    assert title.startswith("# Sums: worksheet")
    assert rest == ["x = 21", "## Exercise 1. Code: Double it\n\nSee the plot.", ""]


@pytest.mark.parametrize("lost", [4, 6])
def test_an_exercise_without_its_solution_or_its_end_is_named(chapter, lost):
    del chapter.cells[lost]
    with pytest.raises(ValueError, match="exr-a"):
        worksheet(chapter)


def test_storing_outputs_twice_changes_nothing_and_nbval_catches_a_changed_number(
    chapter, tmp_path
):
    path = tmp_path / "sums.ipynb"
    nbformat.write(chapter, path)
    store_outputs(path)
    stored = path.read_text(encoding="utf-8")
    store_outputs(path)
    assert path.read_text(encoding="utf-8") == stored

    nbval = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "--nbval", path]
    assert subprocess.run(nbval, cwd=ROOT, capture_output=True).returncode == 0
    path.write_text(stored.replace("21.5", "21.6"), encoding="utf-8")
    assert subprocess.run(nbval, cwd=ROOT, capture_output=True).returncode == 1


def test_a_failing_cell_leaves_the_notebook_as_it_was(chapter, tmp_path):
    chapter.cells.append(new_code_cell("1 / 0"))
    nbformat.write(chapter, path := tmp_path / "sums.ipynb")
    before = path.read_bytes()
    with pytest.raises(Exception, match="ZeroDivisionError"):
        store_outputs(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("one", "other", "ignored"),
    [
        ("numpy==2.5.4", "numpy==2.6.0rc1", True),
        ("<Axes at 0x7f01>", "<Axes at 0x9c22>", True),
        ("Date: Sat, 02 Jan 2027 Time: 18:00:01", "Date: Mon, 04 Jan 2027 Time: 09:10:11", True),
        ("RSS 4756158.5", "RSS 4756158.6", False),
        ("df == 6.8", "df == 6.5", False),
        ("cut at 2027-01-02 18:00:01", "cut at 2027-01-02 18:00:02", False),
    ],
)
def test_nbval_ignores_only_versions_addresses_and_the_date_of_the_run(one, other, ignored):
    for pattern, replacement in get_sanitize_patterns((ROOT / "assets/nbval.cfg").read_text()):
        one, other = re.sub(pattern, replacement, one), re.sub(pattern, replacement, other)
    assert (one == other) == ignored


def test_a_render_without_katex_says_that_it_uses_the_cdn(tmp_path, capsys):
    assert not finish_site.copy_katex(tmp_path / "katex", environment=tmp_path)
    assert "falls back to its CDN" in capsys.readouterr().out


@pytest.mark.parametrize("name", api_reference.public_names())
def test_each_example_in_the_api_reference_runs_as_it_stands(name):
    owner = api_reference.public_names()[name]
    text = "\n\n".join(api_reference.entry(name, owner))
    examples = re.findall(r"(?s)\[Examples\]\S+\s+```python\n(.*?)```", text)
    assert examples or issubclass(owner, Warning)
    for example in examples:
        exec(textwrap.dedent(example), {})
    plt.close("all")


def test_actionlint_accepts_the_workflow(missing):
    if not shutil.which("actionlint"):
        missing("actionlint is not installed; it comes with environment.yml.")
    subprocess.run(["actionlint", *ROOT.glob(".github/workflows/*.yml")], check=True)
