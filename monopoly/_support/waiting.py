"""Long calls: showing their progress, and letting Ctrl-C stop them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np
from tqdm import tqdm

T = TypeVar("T")
BAR = "{desc}: {percentage:.0f}%|{bar:20}| {elapsed}"

# A `signal` is an array of two numbers: the work done so far, and whether to stop.
DONE = 0
STOP = 1


def new_signal() -> np.ndarray:
    return np.zeros(2, np.int64)


def progress(label: str, items: Iterable[object] | None = None, total: float | None = None) -> tqdm:
    """A bar that follows `items`, or is updated up to `total`. It appears after two seconds."""
    return tqdm(items, label, total, leave=False, delay=2, miniters=0, bar_format=BAR)


def in_threads(
    work: Callable[[int, np.ndarray], T], tasks: range, threads: int | None, bar: tqdm
) -> list[T]:
    """Each `work(task, signal)`, by default on all cores, while this thread stays awake.

    Compiled code cannot see Ctrl-C. So `work` adds to signal[DONE] for the progress `bar`, and
    returns early once signal[STOP] is set.
    """
    signals = np.zeros((len(tasks), 16), np.int64)  # wide, so that no two share a cache line
    with bar, ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        try:
            jobs = [pool.submit(work, *pair) for pair in zip(tasks, signals, strict=True)]
            while wait(jobs, 0.1).not_done:
                bar.update(signals[:, DONE].sum() - bar.n)
            return [job.result() for job in jobs]
        finally:
            signals[:, STOP] = 1
            pool.shutdown(cancel_futures=True)
