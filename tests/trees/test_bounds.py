"""Compiled code does not check its indices, so the tree tests run once more with checks on."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from helpers.trees import bagging
from helpers.trees.predictor import NODE, Grove, predict_each

if os.environ.get("NUMBA_BOUNDSCHECK") == "1":

    def test_a_bad_index_is_caught_in_a_kernel():
        with pytest.raises(IndexError):
            bagging.add_votes(np.full((1, 1), 2.0), np.zeros((1, 2)))

    def test_a_bad_index_is_caught_in_a_function_that_a_kernel_calls():
        grove = Grove(np.zeros(1, NODE), np.array([1]), np.empty((0, 1), np.uint8))
        with pytest.raises(IndexError):
            predict_each(grove, np.zeros((1, 1)))

else:

    def test_the_tree_tests_pass_with_bounds_checks(tmp_path):
        # Numba's cache does not note this setting, so the checked code needs a cache of its own.
        settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-xq",
            "-pno:cacheprovider",
            Path(__file__).parent,
        ]
        run = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
