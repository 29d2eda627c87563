"""Long calls: showing their progress, and letting Ctrl-C stop them."""

import math
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from ..errors import InputError
from . import notebook_line

DELAY = 2.0  # seconds of work before a bar appears
PAUSE = 0.5  # seconds between two calls, beyond which they are separate pieces of work

# A `signal` is an array of two numbers: the work done so far, and whether to stop.
DONE = 0
STOP = 1


def new_signal() -> np.ndarray:
    """A signal for work that nobody watches or stops."""
    return np.zeros(2, np.int64)


class _Bars:
    """What the bars of one process have in common."""

    covered = False  # by one bar for a whole job, which hides those of its parts
    began = 0.0  # the present run of calls that follow close on one another
    ended = -math.inf  # the latest of those calls


def progress(label: str, total: float | None = None, shown: bool = True) -> Any:
    """A progress bar on standard error, which appears only if the work takes a while.

    Calls that follow close on one another count as one piece of work.
    """
    now = time.monotonic()
    if now - _Bars.ended > PAUSE:
        _Bars.began = now
    hidden = not shown or _Bars.covered or bool(os.environ.get("TQDM_DISABLE"))
    return _bar_class()(
        desc=label,
        total=total,
        leave=False,
        file=notebook_line.stream(),
        delay=max(DELAY - (now - _Bars.began), 0.05),
        miniters=0,
        bar_format="{desc}: {percentage:.0f}%|{bar:20}| {elapsed}"
        if total
        else "{desc}: {elapsed}",
        disable=hidden,
    )


@cache
def _bar_class() -> Any:
    from tqdm import tqdm  # which takes a while to load

    class Bar(tqdm):
        def __exit__(self, *details: Any) -> None:
            super().__exit__(*details)
            _Bars.ended = time.monotonic()

    return Bar


@contextmanager
def one_bar(label: str, total: float) -> Iterator[Any]:
    """A bar for a job whose parts would each show one of their own."""
    with progress(label, total) as bar:
        before = _Bars.covered
        _Bars.covered = True
        try:
            yield bar
        finally:
            _Bars.covered = before


def in_turn(work: Callable[[Any, np.ndarray], Any], tasks: Iterable[Any], bar: Any) -> None:
    """Like `in_threads`, but one short task after another, in this thread."""
    with bar:
        for task in tasks:
            signal = new_signal()
            work(task, signal)
            bar.update(signal[DONE])


def in_threads(
    work: Callable[[Any, np.ndarray], Any], tasks: Iterable[Any], threads: int | None, bar: Any
) -> list[Any]:
    """Each `work(task, signal)`, by default on all cores, while this thread stays awake.

    Compiled code cannot see Ctrl-C. So `work` adds to signal[DONE] for the progress `bar`, and
    returns early once signal[STOP] is set.
    """
    tasks = list(tasks)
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


def in_process(label: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """A call that nothing can interrupt, made in another Python, which can be killed."""
    code = "import pickle, sys; f, a = pickle.load(sys.stdin.buffer)\n"
    code += "pickle.dump(f(*a), sys.stdout.buffer)"
    paths = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with TemporaryFile() as given, TemporaryFile() as answer, progress(label) as bar:
        pickle.dump((function, arguments), given)
        given.seek(0)
        streams: Any = {"stdin": given, "stdout": answer, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([sys.executable, "-P", "-c", code], env=paths, **streams) as child:
            try:
                while child.poll() is None:
                    try:
                        child.wait(0.2)
                    except subprocess.TimeoutExpired:
                        bar.update(0)
            finally:
                child.kill()
        if child.returncode:
            raise InputError(f"{label}: failed with status {child.returncode}; is memory short?")
        answer.seek(0)
        return pickle.load(answer)
