from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from worksheet import exercises, worksheet

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("notebooks/*.ipynb"))
WITH_EXERCISES = [path for path in NOTEBOOKS if any(exercises(nbformat.read(path, 4)))]
pytestmark = pytest.mark.parametrize("path", WITH_EXERCISES, ids=lambda path: path.stem)


def test_the_worksheet_runs_as_downloaded_and_gives_nothing_away(site, path, tmp_path):
    sheet = nbformat.read(site / f"downloads/{path.stem}-worksheet.ipynb", 4)
    nbformat.validate(sheet)
    sources = [cell.source for cell in sheet.cells]
    parts = list(exercises(nbformat.read(path, 4)))
    assert sum(source.startswith("## Exercise") for source in sources) == len(parts)
    assert not {cell.source for _, solution in parts for cell in solution} & set(sources)
    NotebookClient(sheet).execute(cwd=tmp_path)


def test_the_worksheets_set_up_is_all_that_the_solutions_need(path, tmp_path):
    NotebookClient(worksheet(nbformat.read(path, 4), solved=True)).execute(cwd=tmp_path)
