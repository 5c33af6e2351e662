"""Keeps progress bars, which depend on the machine's speed, out of what nbval compares."""

import os

os.environ["TQDM_DISABLE"] = "1"
