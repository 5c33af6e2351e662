"""Long work shows a bar, and stops on Ctrl-C."""

import signal
import threading
from functools import partial

import pytest
from tqdm import tqdm

from helpers import RegressionForest, RegressionTree, threads, tune
from helpers.trees import forest, tree

WORK = {
    "Growing": lambda X, y: RegressionForest(8).fit(X, y),
    "Tuning": lambda X, y: tune(RegressionTree(), X, y, {"cp": [0, 0.1]}),
}


@pytest.mark.parametrize("task", WORK)
@pytest.mark.parametrize("patience", [0, 1e6])
def test_only_long_work_shows_a_bar_and_never_on_stdout(task, patience, mixed, monkeypatch, capsys):
    monkeypatch.setattr(threads, "PATIENCE", patience)
    monkeypatch.setattr(threads, "tqdm", partial(tqdm, disable=False))  # despite TQDM_DISABLE
    WORK[task](*mixed(0))
    out, err = capsys.readouterr()
    assert (out, task in err) == ("", patience == 0)


def test_ctrl_c_stops_a_forest_and_the_tree_that_it_is_growing(mixed, monkeypatch):
    sizes, grow = [], forest.grow

    def interrupted_grow(*arguments):
        if len(sizes) == 1:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            for _ in range(10_000):
                if not arguments[-1][0]:
                    threading.Event().wait(0.001)
        grove, *rest = grow(*arguments)
        sizes.append(len(grove.nodes))
        return grove, *rest

    monkeypatch.setattr(forest, "grow", interrupted_grow)
    with pytest.raises(KeyboardInterrupt):
        RegressionForest(100_000, n_jobs=1).fit(*mixed(0))
    assert sizes[0] > 0
    assert set(sizes[1:]) == {0}
    assert not [t for t in threading.enumerate() if t.name.startswith("ThreadPoolExecutor")]


def test_ctrl_c_stops_tuning(mixed, monkeypatch):
    calls, grow = [], tree.grow

    def interrupted_grow(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            signal.raise_signal(signal.SIGINT)
        return grow(*arguments)

    monkeypatch.setattr(tree, "grow", interrupted_grow)
    with pytest.raises(KeyboardInterrupt):
        WORK["Tuning"](*mixed(0))
    assert len(calls) == 3
