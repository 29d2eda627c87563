"""Long calls: showing their progress, and letting Ctrl-C stop them."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from ..errors import InputError

# A `signal` is an array of two numbers: the work done so far, and whether to stop.
DONE = 0
STOP = 1


def new_signal() -> np.ndarray:
    """A signal for work that nobody watches or stops."""
    return np.zeros(2, np.int64)


def progress(label: str, total: float | None = None, shown: bool = True) -> Any:
    """A progress bar on standard error, which appears only if the work takes a while."""
    from tqdm import tqdm

    form = "{desc}: {percentage:.0f}%|{bar:20}| {elapsed}" if total else "{desc}: {elapsed}"
    hidden = not shown or bool(os.environ.get("TQDM_DISABLE"))
    return tqdm(None, label, total, False, delay=2, miniters=0, bar_format=form, disable=hidden)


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
            while wait(jobs, 0.2).not_done:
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
