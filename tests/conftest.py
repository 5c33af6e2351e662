import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers

REFERENCE = Path(__file__).with_name("reference")


@pytest.fixture(scope="session")
def recorded():
    """R's answers: recorded("loess") holds what tests/reference/loess.R wrote."""
    return lambda name: json.loads((REFERENCE / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def other_data():
    """A public data set from outside the course, by name."""
    return lambda name: pd.read_csv(
        REFERENCE / "data" / f"{name}.csv", float_precision="round_trip"
    )


@pytest.fixture(scope="session")
def any_data(other_data):
    """A data set from the course or outside it, by name."""
    return lambda name: getattr(helpers, f"load_{name}", lambda: other_data(name))()


@pytest.fixture
def wage():
    return helpers.load_wage()


@pytest.fixture
def toy():
    """Forty rows that need no random numbers, so that R can be given the very same."""
    i = np.arange(1, 41)
    e = (7 * i % 11 - 5) / 10
    return pd.DataFrame({"i": i, "e": e, "y": np.sin(i / 6) + e, "step": (i > 20).astype(int)})


@pytest.fixture(scope="session")
def missing():
    """Call this when a tool is not installed: it skips the test, except in CI, where it fails."""
    return pytest.fail if os.environ.get("CI") else pytest.skip
