"""The course's four data sets. data/README.md gives their sources and licences."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

# The wheel carries the course inside the package; in a checkout it lies beside it.
_PACKAGED = Path(__file__).with_name("course")
COURSE = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[1]


class Digits(NamedTuple):
    """The twos and sevens: a training set, a test set and the true probability of a seven."""

    train: pd.DataFrame
    test: pd.DataFrame
    true_p: pd.DataFrame


def _read(name: str) -> pd.DataFrame:
    table = pd.read_csv(COURSE / "data" / f"{name}.csv", float_precision="round_trip")
    return table.astype({c: "category" for c in table.select_dtypes(exclude="number")})


def load_wage() -> pd.DataFrame:
    """Wages, in thousands of dollars, of 3,000 men in the US Mid-Atlantic region.

    Examples
    --------
    >>> load_wage().shape
    (3000, 11)
    """
    return _read("wage")


def load_olive() -> pd.DataFrame:
    """Eight fatty acids, in percent, in 572 olive oils from three regions of Italy.

    Examples
    --------
    >>> load_olive()["region"].value_counts().tolist()
    [323, 151, 98]
    """
    return _read("olive")


def load_polls_2008() -> pd.DataFrame:
    """Obama's lead over McCain, as a fraction, in the polls of 131 days before the election.

    Examples
    --------
    >>> list(load_polls_2008())
    ['day', 'margin']
    """
    return _read("polls_2008")


def load_mnist_27() -> Digits:
    """Handwritten twos and sevens, each reduced to the share of its ink in two quadrants.

    Examples
    --------
    >>> [len(table) for table in load_mnist_27()]
    [800, 200, 15625]
    """
    train, test = (_read(f"mnist_27_{p}").astype({"y": "category"}) for p in ("train", "test"))
    return Digits(train, test, _read("mnist_27_true_p"))
