"""What a benchmark case is, and how it is timed."""

import json
import os
import shlex
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

RUNS, SECONDS = 7, 2.5  # repeat a call this many times, or until it has taken this long in all
GROWTH_ROWS = (10_000, 100_000, 1_000_000)


class Timing(NamedTuple):
    seconds: float
    answer: NDArray


@dataclass
class Py:
    """Only `run` is timed. It gets what `setup` makes of the data; `answer` gets its result."""

    run: Callable[[Any], Any]
    answer: Callable[[Any], Any] = lambda result: result
    setup: Callable[[pd.DataFrame], Any] = lambda data: data

    def time(self, data: pd.DataFrame) -> Timing:
        prepared, times = self.setup(data), list[float]()
        while len(times) < RUNS and sum(times) < SECONDS:
            start = time.perf_counter()
            result = self.run(prepared)
            times.append(time.perf_counter() - start)
        return Timing(min(times), np.ravel(self.answer(result)).astype(float))


@dataclass
class R:
    """The same, as R code. The data frame is `d`, and `answer` sees the result as `fit`."""

    package: str
    run: str
    answer: str = "fit"
    setup: str = ""

    def time(self, data: pd.DataFrame) -> Timing:
        factors = list(data.select_dtypes(exclude="number"))
        job = asdict(self) | {"factors": factors, "runs": RUNS, "seconds": SECONDS}
        with tempfile.TemporaryDirectory() as folder:
            data.to_csv(Path(folder, "data.csv"), index=False)
            Path(folder, "job.json").write_text(json.dumps(job))
            rscript = shlex.split(os.environ.get("RSCRIPT", "Rscript"))
            subprocess.run([*rscript, Path(__file__).with_name("peer.R"), folder], check=True)
            seconds, *answer = np.fromfile(Path(folder, "result"))
        return Timing(seconds, np.array(answer))


@dataclass
class Case:
    """One piece of work. The goal is `target` times the speed of the fastest peer."""

    name: str
    data: Callable[[], pd.DataFrame]
    ours: Py
    peers: Mapping[str, Py | R]
    target: float = 2
    tolerance: float | None = 1e-6  # on the largest relative difference; None: no answer
    against: str | None = None  # a peer that the target refers to instead


@dataclass
class Growth:
    """A call whose time and memory are followed up to a million rows."""

    name: str
    data: Callable[[int], pd.DataFrame]
    run: Callable[[pd.DataFrame], Any]


def compare(case: Case) -> dict[str, Any]:
    """Time everyone, and see how far the peers' answers lie from ours."""
    data = case.data()
    case.ours.run(case.ours.setup(data))  # compile
    ours, peers = case.ours.time(data), {name: p.time(data) for name, p in case.peers.items()}
    scale = np.abs(ours.answer).max() or 1.0
    gaps = [np.abs(peer.answer - ours.answer).max() / scale for peer in peers.values()]
    seconds = {name: peer.seconds for name, peer in peers.items()}
    return {
        "case": case,
        "ours": ours.seconds,
        "peers": seconds,
        "ratio": (seconds[case.against] if case.against else min(seconds.values())) / ours.seconds,
        "gap": np.max(gaps),
        "agrees": case.tolerance is None or np.max(gaps) <= case.tolerance,
    }


def follow(growth: Growth) -> pd.DataFrame:
    """Seconds and peak megabytes allocated, for each number of rows."""
    found = []
    for rows in GROWTH_ROWS:
        data = growth.data(rows)
        seconds = min(Py(growth.run, lambda _: 0).time(data).seconds for _ in range(3))
        tracemalloc.start()
        growth.run(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        found.append((rows, seconds, peak / 1e6))
    return pd.DataFrame(found, columns=["rows", "seconds", "megabytes"])
