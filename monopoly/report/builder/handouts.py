"""Copies of the notebooks, for a reader or a class."""

from pathlib import Path
from typing import Any

from ..._support.text import PathLike
from ...errors import InputError
from ...io.files import write_bytes
from ..chapters import SOLUTION, Notebook, chapters, runs_of_cells, serialise, source, speaks, tags

INSTALL = """\
# Run this first. It installs the package, if it is missing, which takes a minute or two.
import importlib.util
import subprocess
import sys

if not getattr(importlib.util.find_spec("monopoly"), "origin", None):
    command = [sys.executable, "-m", "pip", "install", "--", {}]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    importlib.invalidate_caches()
    if result.returncode:
        raise RuntimeError("pip could not install it:\\n" + result.stderr[-2000:])"""


def for_students(notebook: Notebook) -> Notebook:
    """A copy in which each solution gives way to a cell for code, one for words, or both."""
    kept = []
    for solution, cells in runs_of_cells(notebook):
        if not solution:
            kept += cells
            continue
        blank = {"id": cells[0]["id"], "metadata": {"slideshow": {"slide_type": "skip"}}}
        if instead := notebook["metadata"].get("in place of a solution"):
            kept.append(blank | {"cell_type": "markdown", "source": [instead]})
            continue
        if any(not speaks(cell) and "check" not in tags(cell) for cell in cells):
            code: dict[str, Any] = {"cell_type": "code", "outputs": [], "execution_count": None}
            kept.append(blank | code | {"source": ["# Your answer"]})
        if any(speaks(cell) and source(cell) != SOLUTION for cell in cells):
            words = {"cell_type": "markdown", "id": f"{blank['id']}-words"}
            kept.append(blank | words | {"source": ["*Your answer, in words.*"]})
    return notebook | {"cells": kept}


def installing(notebook: Notebook, origin: str) -> Notebook:
    """A copy whose first cell installs the package from `origin`, if it is missing."""
    if not origin.strip():
        raise InputError("--install: needs something that pip takes, such as a wheel's address")
    cell: dict[str, Any] = {"cell_type": "code", "id": "install", "metadata": {}, "outputs": []}
    cell |= {"execution_count": None, "source": INSTALL.format(ascii(origin)).splitlines(True)}
    return notebook | {"cells": [cell, *notebook["cells"]]}


def copy_notebooks(
    destination: PathLike, student: bool, install: str | None = None
) -> tuple[list[Path], list[Path]]:
    """Write the notebooks that are not there yet. Returns those written and those left alone."""
    written = []
    kept = []
    for chapter in chapters():
        path = Path(destination).expanduser() / f"{chapter.stem}.ipynb"
        notebook = for_students(chapter.notebook) if student else chapter.notebook
        notebook = notebook if install is None else installing(notebook, install)
        if path.exists():
            kept.append(path)
        else:
            written.append(write_bytes(path, serialise(notebook)))
    return written, kept
