"""Running notebooks with other parameters, several at a time."""

import json
import logging
import os
import platform
import re
import signal
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any, TypeVar

import papermill
import zmq
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError
from tqdm import tqdm

from ... import __version__
from ..chapters import PACKAGE, Chapter, Notebook, serialise, source, tags

T = TypeVar("T")
MOST_KERNELS = 4  # each takes some hundreds of megabytes
NO_HISTORY = "--HistoryManager.hist_file=:memory:"  # which keeps our cells out of the user's own


class ChapterFailed(RuntimeError):
    """A cell raised an error, or its kernel died."""


@cache
def versions() -> dict[str, str]:
    libraries = {
        name: version(name) for name in ("numpy", "scipy", "pandas", "matplotlib", "numba")
    }
    return {"monopoly-markov": __version__, "Python": platform.python_version(), **libraries}


class Kernel(KernelManager):
    """ipykernel's own, in this Python. It remembers its client, which papermill leaves open."""

    def __init__(self) -> None:
        super().__init__(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",  # as papermill expects
        )
        if zmq.has("curve"):
            self.transport_encryption = "auto"
        self._clients: list[Any] = []

    def client(self, **settings: Any) -> Any:
        self._clients.append(super().client(**settings))
        return self._clients[-1]

    def close(self) -> None:
        for client in self._clients:
            client.stop_channels()
        if self.has_kernel:
            self.shutdown_kernel(now=True)


def side_by_side(jobs: Sequence[Callable[[Kernel], T]]) -> list[T]:
    """Do each job with a kernel of its own. If one fails, or on Ctrl-C, end the others."""
    kernels = [Kernel() for _ in jobs]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as threads:
        futures = [threads.submit(job, kernel) for job, kernel in zip(jobs, kernels, strict=True)]
        try:
            unfinished = set(futures)
            while unfinished:
                done, unfinished = wait(unfinished, 0.1)  # Windows cannot break an endless wait
                for future in done:
                    future.result()
            return [future.result() for future in futures]
        finally:
            running = [future for future in futures if not future.cancel()]
            while wait(running, 0.1).not_done:
                for kernel in kernels:
                    with suppress(RuntimeError):  # it has not begun, or has ended
                        kernel.signal_kernel(signal.SIGTERM)


def _environment() -> dict[str, str]:
    settings = {
        "OPENBLAS_NUM_THREADS": "1",  # idle threads would slow the other kernels
        "TQDM_DISABLE": "1",  # a bar would be stored among the outputs
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    if PACKAGE.parent.name != "site-packages":
        settings["PYTHONPATH"] = str(PACKAGE.parent)
    return os.environ | settings


def run(chapter: Chapter, parameters: dict[str, Any], folder: Path, kernel: Kernel) -> Notebook:
    """The chapter with fresh outputs, from a run in `folder`."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    bar = {"desc": chapter.stem, "bar_format": "{desc:<24}{bar:24} {n}/{total} cells, {elapsed}"}
    began = time.monotonic()
    with TemporaryDirectory() as scratch:
        given = Path(scratch, "given.ipynb")
        result = Path(scratch, "result.ipynb")
        given.write_bytes(serialise(chapter.notebook))
        try:
            kernel.start_kernel(cwd=folder, env=_environment(), extra_arguments=[NO_HISTORY])
            papermill.execute_notebook(
                given,
                result,
                parameters,
                progress_bar=bar | {"leave": False, "disable": None},
                km=kernel,
                request_save_on_cell_execute=False,
                record_timing=False,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == "NotForThisBoard":
                return _stopped(_tidy(json.loads(result.read_bytes()), chapter.notebook))
            place = f"In the cell:\n{indent(error.source, '    ')}\n"
            raise ChapterFailed(f"{place}{chapter.stem}: {error.ename}: {error.evalue}") from None
        except DeadKernelError:
            raise ChapterFailed(f"{chapter.stem}: it was interrupted, or its kernel died") from None
        except (RuntimeError, OSError) as error:
            raise ChapterFailed(f"{chapter.stem}: its kernel cannot start: {error}") from None
        finally:
            kernel.close()
        executed = json.loads(result.read_bytes())
    code = [c for c in executed["cells"] if c["cell_type"] == "code" and source(c).strip()]
    if any(cell["metadata"]["papermill"]["status"] != "completed" for cell in code):
        raise KeyboardInterrupt  # papermill swallows it, and returns what it has
    took = f"{len(executed['cells'])} cells in {time.monotonic() - began:.0f} s"
    tqdm.write(f"{chapter.stem:<24}{took}{_font_note(json.dumps(code))}", sys.stderr)
    return _tidy(executed, chapter.notebook)


def _font_note(outputs: str) -> str:
    """One line in place of matplotlib's warnings about letters that it cannot draw."""
    lacking = sorted(set(re.findall(r"Glyph (\d+) [^\"]*missing from", outputs)))
    letters = " ".join(f"U+{int(number):04X}" for number in lacking[:5])
    note = f"\nNote: no known font has {letters}, so its figures show boxes; try Noto Sans."
    return note if lacking else ""


def _stopped(notebook: Notebook) -> Notebook:
    """Without the banners that papermill adds around an error."""
    cells = [cell for cell in notebook["cells"] if "papermill-error-cell-tag" not in tags(cell)]
    return notebook | {"cells": cells}


def _tidy(executed: Notebook, original: Notebook) -> Notebook:
    """Without times, paths, warnings and progress bars."""
    executed["metadata"] = original["metadata"]
    for cell in executed["cells"]:
        for key in ("papermill", "execution"):
            cell["metadata"].pop(key, None)
        if not cell["metadata"].get("tags"):
            cell["metadata"].pop("tags", None)
        if "outputs" in cell:
            cell["outputs"] = [out for out in cell["outputs"] if out.get("name") != "stderr"]
    return executed
