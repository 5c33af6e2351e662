"""`make check-install`: the wheel, in a new venv far from the checkout. pip needs a network."""

import os
import shutil
import subprocess
import venv
from pathlib import Path

import pytest
from pip_install import write_constraints

from helpers.__main__ import unpack

ROOT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
FIT = """
import helpers
print(helpers.__file__)
polls = helpers.load_polls_2008()
print(helpers.RegressionTree().fit(polls[["day"]], polls["margin"]).get_n_leaves())
"""


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("away")


@pytest.fixture(scope="module")
def run(home):
    """Run a command in a venv that holds only the wheel and its extra for notebooks."""
    venv.create(home / "venv", with_pip=True, symlinks=os.name != "nt")
    path = f"{home / 'venv' / SCRIPTS}{os.pathsep}{os.environ['PATH']}"

    def run(program, *arguments, cwd=home, **variables):
        command = [shutil.which(program, path=path), *arguments]
        variables |= {"PATH": path, "QUARTO_PYTHON": shutil.which("python", path=path)}
        result = subprocess.run(
            command, cwd=cwd, env=os.environ | variables, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
        return result.stdout + result.stderr

    run("pip", "wheel", "--no-deps", "--wheel-dir", home, ROOT)
    write_constraints(home / "pins.txt")
    run(
        "pip", "install", "--no-compile", "-c", "pins.txt", f"{next(home.glob('*.whl'))}[notebooks]"
    )
    assert str(home) in run("python", "-c", "import helpers; print(helpers.datasets.COURSE)")
    return run


def test_a_downloaded_chapter_runs_in_any_folder(run, home):
    shutil.copy(ROOT / "notebooks/nonlinear-models.ipynb", home)
    run("jupyter", "execute", "nonlinear-models.ipynb")


def test_the_unpacked_course_is_complete_and_runs_and_renders(run, home):
    run("python", "-m", "helpers", "course")
    unpack(home / "expected")
    assert files_in(home / "course") == files_in(home / "expected")
    run("jupyter", "execute", "notebooks/your-own-data.ipynb", cwd=home / "course")
    log = run("quarto", "render", cwd=home / "course")
    assert "falls back to its CDN" in log  # a venv has no KaTeX
    assert (home / "course/_site/notebooks/trees-and-forests.pdf").is_file()


def test_a_git_url_installs_the_data_and_a_read_only_install_compiles_once(run, home):
    target = home / "read-only"
    run("pip", "install", "--no-deps", "--no-compile", "-t", target, f"git+{ROOT.as_uri()}")
    # Permissions do not stop root, but a file in the cache folder's place stops everyone.
    for package in target.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    variables = {"PYTHONPATH": str(target), "NUMBA_DEBUG_CACHE": "1"}
    variables["XDG_CACHE_HOME"] = str(home / "cache")
    first, second = (run("python", "-c", FIT, **variables) for _ in range(2))
    assert "data saved" in first and first.endswith("\n8\n")
    assert str(target) in second and "data loaded" in second
    assert "data saved" not in second
