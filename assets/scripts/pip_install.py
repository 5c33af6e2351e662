"""Fill the current venv with what environment.yml pins, for machines that have no conda."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
ON_PYPI = {"matplotlib-base": "matplotlib", "quarto": "quarto-cli"}
NEED_PYTHON_3_12 = ["numpy", "scipy"]


def pins() -> dict[str, str]:
    """The pinned versions, under PyPI's names."""
    text = (ROOT / "environment.yml").read_text(encoding="utf-8")
    found = re.findall(r"^ +- ([\w-]+)=+(\S+)$", text, flags=re.M)
    return {ON_PYPI.get(name, name): version for name, version in found}


def write_constraints(path: Path) -> None:
    """The pins as a constraints file for pip. Python 3.11 takes the newest that it can run."""
    markers = dict.fromkeys(NEED_PYTHON_3_12, '; python_version >= "3.12"')
    lines = [f"{name}=={version}{markers.get(name, '')}\n" for name, version in pins().items()]
    path.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    constraints = Path(sys.prefix, "constraints.txt")
    write_constraints(constraints)
    extras = "test" if shutil.which("quarto") else "test,site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "-c", constraints, "-e", f".[{extras}]"], cwd=ROOT, check=True)
    # PyPI has no KaTeX. Without npm, the render says that it falls back to the CDN.
    if npm := shutil.which("npm"):
        katex = f"katex@{pins()['katex']}"
        subprocess.run([npm, "install", "--no-audit", "--prefix", sys.prefix, katex], check=False)
