"""Sharing work among threads, and showing how far it has come."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from joblib import cpu_count
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from helpers.checks import check_number

PATIENCE = 2.0  # seconds before a progress bar appears
_controller = cache(ThreadpoolController)  # finding the libraries takes milliseconds
_cores = cache(cpu_count)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On long, thin arrays more threads gain little, and on a busy machine they lose tenfold."""
    with _controller().limit(limits=1, user_api="blas"):
        yield


def progress(steps: Iterable, total: int, task: str) -> tqdm:
    """A bar for long work only, which goes when done. TQDM_DISABLE=1 turns it off."""
    return tqdm(steps, task, total, leave=False, delay=PATIENCE)


def in_threads(
    work: Callable, jobs: Sequence, n_jobs: int | None, task: str, stop: Any = None
) -> Generator:
    """Yield `work(job)` for each job, in order.

    Ctrl-C or an error cancels the jobs that wait, and sets `stop[0]` for those that have begun.
    """
    n_jobs = 1 if n_jobs is None else check_number("n_jobs", n_jobs, -1024, 1024, whole=True)
    if n_jobs == 0:
        raise ValueError("n_jobs must not be 0. Use -1 for all cores.")
    if len(jobs) == 1 and stop is None:
        yield work(jobs[0])
        return
    pool = ThreadPoolExecutor(n_jobs if n_jobs > 0 else max(1, _cores() + 1 + n_jobs))
    try:
        yield from progress(pool.map(work, jobs), len(jobs), task)
    finally:
        if stop is not None:
            stop[0] = 1
        pool.shutdown(cancel_futures=True)


def for_each(work: Callable, jobs: Sequence, rows: int, n_jobs: int | None = -1) -> None:
    """Do every job, on threads if there are enough `rows` to repay starting them."""
    list(in_threads(work, jobs, n_jobs, "Preparing") if rows >= 20_000 else map(work, jobs))
