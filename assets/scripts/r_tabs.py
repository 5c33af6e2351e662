"""Run a notebook's R blocks in one R session, and record what they print.

python assets/scripts/r_tabs.py notebooks/NAME.ipynb ...

The variable RSCRIPT names the R command; the default is Rscript.
"""

import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
R_BLOCK = re.compile(r"^(```r\n(?P<code>.*?)^```)(?:\s*^```output\n.*?^```)?", re.M | re.S)


def rscript(*arguments: str | Path) -> None:
    """Run R from the project root."""
    command = shlex.split(os.environ.get("RSCRIPT", "Rscript"), posix=os.name == "posix")
    subprocess.run([*command, *arguments], cwd=ROOT, check=True)


def run_blocks(blocks: list[str]) -> list[str]:
    """What each block prints, when they run one after the other."""
    if not blocks:
        return []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"block-{i:03}.R") for i in range(len(blocks))]
        for file, code in zip(files, blocks, strict=True):
            file.write_text(code, encoding="utf-8")
        rscript(Path(__file__).with_name("r_tabs.R"), *files)
        printed = [file.with_suffix(".R.out").read_text(encoding="utf-8") for file in files]
    return [re.sub(r"[ \t]+$", "", text, flags=re.M).strip("\n") for text in printed]


def with_r_output(notebook: nbformat.NotebookNode) -> None:
    """Put below each R block what R prints for it now."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    outputs = iter(run_blocks([m["code"] for c in cells for m in R_BLOCK.finditer(c.source)]))

    def recorded(block: re.Match[str]) -> str:
        printed = next(outputs)
        return f"{block[1]}\n\n```output\n{printed}\n```" if printed else block[1]

    for cell in cells:
        cell.source = R_BLOCK.sub(recorded, cell.source)


def differences(path: Path) -> list[str]:
    """The lines in which the recorded output differs from R's, as a diff."""
    notebook = nbformat.read(path, as_version=4)
    before = "\n".join(cell.source for cell in notebook.cells).splitlines()
    with_r_output(notebook)
    after = "\n".join(cell.source for cell in notebook.cells).splitlines()
    return list(difflib.unified_diff(before, after, str(path), "R", lineterm=""))


def record(path: Path) -> None:
    """Store R's output in the notebook."""
    notebook = nbformat.read(path, as_version=4)
    with_r_output(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        record(Path(name))
        print(f"Recorded the R output of {name}")
