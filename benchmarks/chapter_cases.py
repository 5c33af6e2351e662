"""Whole chapters in a fresh kernel, against just the tuning runs of the second one in R."""

from functools import partial
from pathlib import Path

import nbformat
import pandas as pd
from nbclient import NotebookClient

from benchmarks.harness import Case, Py, R
from benchmarks.tree_cases import digits

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
CARET = """
train(region ~ ., dslabs::olive[-2], method = "knn", tuneGrid = data.frame(k = seq(1, 15, 2)))
train(margin ~ ., dslabs::polls_2008, method = "rpart", tuneGrid = data.frame(cp = 0:24 / 480))
train(y ~ ., d, method = "rpart", tuneGrid = data.frame(cp = 0:29 / 290))
for (size in seq(1, 51, 10))
  train(y ~ ., d, method = "rf", tuneGrid = data.frame(mtry = 1), nodesize = size)
"""


def execute(name: str, _: pd.DataFrame) -> int:
    NotebookClient(nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)).execute(cwd=NOTEBOOKS)
    return 0


CASES = [
    Case(
        f"Every cell of {name}.ipynb",
        digits,
        Py(partial(execute, name)),
        {"caret's runs alone": R("caret", CARET, "0")},
        target=1,
        tolerance=None,
    )
    for name in ("nonlinear-models", "trees-and-forests")
]
