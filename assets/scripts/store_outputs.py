"""Run notebooks from top to bottom and store their outputs, so that a rerun leaves no diff.

python assets/scripts/store_outputs.py notebooks/NAME.ipynb ...
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from worksheet import starts_solution


def fold_for_jupyterlab(cell: nbformat.NotebookNode) -> None:
    """Fold in JupyterLab what the site hides or folds."""
    options = cell.metadata
    for state in ("jupyter", "collapsed", "scrolled", "execution", "jp-MarkdownHeadingCollapsed"):
        options.pop(state, None)
    if options.get("code-fold") or False in (options.get("echo"), options.get("include")):
        options["jupyter"] = {"source_hidden": True}
    if starts_solution(cell):
        options["jp-MarkdownHeadingCollapsed"] = True


def store_outputs(path: Path) -> None:
    """Execute one notebook in its own folder. If a cell fails, the file stays as it was."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
    )
    client.execute(cwd=path.parent, env=os.environ | {"TQDM_DISABLE": "1"})
    for cell in notebook.cells:
        fold_for_jupyterlab(cell)
    notebook.metadata["kernelspec"] = {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    }
    notebook.metadata["language_info"] = {"name": "python"}  # the rest varies by machine
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        store_outputs(Path(name))
        print(f"Stored the outputs of {name}")
