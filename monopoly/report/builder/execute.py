"""Running one notebook with other parameters."""

import json
import logging
import platform
import re
import sys
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any

import papermill
from nbclient.exceptions import DeadKernelError
from tqdm import tqdm

from ... import __version__
from .chapters import Chapter, Notebook, serialise, source, tags
from .kernels import ChapterFailed, Kernels


@cache
def versions() -> dict[str, str]:
    libraries = {
        name: version(name) for name in ("numpy", "scipy", "pandas", "matplotlib", "numba")
    }
    return {"monopoly-markov": __version__, "Python": platform.python_version(), **libraries}


def run(chapter: Chapter, parameters: dict[str, Any], folder: Path, kernels: Kernels) -> Notebook:
    """The chapter with fresh outputs, from a run in `folder`."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    bar = {"desc": chapter.stem, "bar_format": "{desc:<24}{bar:24} {n}/{total} cells, {elapsed}"}
    began, kernel = time.monotonic(), kernels.take()
    with TemporaryDirectory() as scratch:
        given, result = Path(scratch, "given.ipynb"), Path(scratch, "result.ipynb")
        given.write_bytes(serialise(chapter.notebook))
        try:
            papermill.execute_notebook(
                given,
                result,
                parameters,
                resources={"metadata": {"path": str(folder)}},
                progress_bar=bar | {"leave": False, "disable": None},
                kernel_manager_class=kernel.manager(),
                request_save_on_cell_execute=False,
                record_timing=False,
                shutdown_kernel="immediate",
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == "NotForThisBoard":
                return _stopped(_tidy(json.loads(result.read_bytes()), chapter.notebook))
            place = f"In the cell:\n{indent(error.source, '    ')}\n"
            raise ChapterFailed(f"{place}{chapter.stem}: {error.ename}: {error.evalue}") from None
        except DeadKernelError:
            raise ChapterFailed(f"{chapter.stem}: it was interrupted, or its kernel died") from None
        except (RuntimeError, OSError) as error:
            cause = kernel.last_words() or error
            raise ChapterFailed(f"{chapter.stem}: its kernel cannot start: {cause}") from None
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
