"""Copies of the notebooks, for a reader or a class."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from ..._support.text import PathLike
from ...errors import InputError
from ...io.files import naming, read_bytes, write_bytes
from .. import homework
from ..chapters import (
    SOLUTION,
    Cell,
    Chapter,
    Notebook,
    exercise_numbers,
    runs_of_cells,
    source,
    speaks,
    tags,
)

SPOILERS = {"answer", "check", "next"}
LINK = re.compile(r"\[(?P<words>[^\[\]]*)\]\((?P<stem>\w+)\.ipynb[^)]*\)")
INSTALL = """\
# Run this first. It installs the package, if it is missing, which takes a minute or two.
import importlib.util
import subprocess
import sys

if not getattr(importlib.util.find_spec("monopoly"), "origin", None):
    command = [sys.executable, "-m", "pip", "install", "--prefer-binary", "--", {}]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    importlib.invalidate_caches()
    if result.returncode:
        raise RuntimeError("pip could not install it:\\n" + result.stderr[-2000:])"""


def for_students(notebook: Notebook) -> Notebook:
    """A copy in which each solution gives way to a cell for code, one for words, or both."""
    kept = []
    for solution, cells in runs_of_cells(notebook):
        if not solution:
            kept += [cell for cell in cells if "teacher" not in tags(cell)]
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


def without_answers(notebook: Notebook) -> Notebook:
    """A copy with no output, answer or check that would spoil a guess, and no link onward."""
    cells = [cell for cell in notebook["cells"] if not SPOILERS & set(tags(cell))]
    unrun: Notebook = {"outputs": [], "execution_count": None}
    return notebook | {"cells": [cell | unrun if "outputs" in cell else cell for cell in cells]}


def with_exercises(notebook: Notebook, chosen: list[int]) -> Notebook:
    """Appendix C with only some of its exercises, and only their lines among its `answers`."""
    unset = set(homework.questions(None)) - set(homework.questions(chosen))
    kept = []
    for number, cell in exercise_numbers(notebook):
        if number is None or number in chosen:
            lines = source(cell).splitlines(keepends=True)
            wanted = [line for line in lines if not any(f'"{q}": "?' in line for q in unset)]
            kept.append(cell | {"source": wanted})
    return notebook | {"cells": kept}


def without_dead_links(notebook: Notebook, stems: set[str]) -> Notebook:
    """A copy in which a link to a notebook that is not among `stems` is only its words."""

    def mended(lines: str | list[str]) -> list[str]:
        text = LINK.sub(lambda link: link[0 if link["stem"] in stems else "words"], "".join(lines))
        return text.splitlines(keepends=True)

    kept = []
    for cell in deepcopy(notebook["cells"]):
        written = source(cell)
        cell["source"] = mended(written)
        if "next" in tags(cell) and source(cell) != written:
            continue  # it said nothing but its link
        for output in cell.get("outputs", []):
            if "text/markdown" in output.get("data", {}):
                output["data"]["text/markdown"] = mended(output["data"]["text/markdown"])
        kept.append(cell)
    return notebook | {"cells": kept}


def copies(
    chosen: list[Chapter], student: bool, install: str | None, exercises: list[int] | None
) -> dict[str, Notebook]:
    """By file name. With `install`, a first cell installs the package, if it is missing."""
    if install is not None and not install.strip():
        raise InputError("--install: needs something that pip takes, such as a wheel")
    stems = {chapter.stem for chapter in chosen}
    made = {}
    for chapter in chosen:
        notebook = without_dead_links(chapter.notebook, stems)
        if exercises and chapter.number == "C":
            notebook = with_exercises(notebook, exercises)
        if student:
            notebook = for_students(notebook)
        if install is not None:
            code = INSTALL.format(ascii(install)).splitlines(keepends=True)
            cell: Cell = {"cell_type": "code", "id": "install", "metadata": {}, "source": code}
            cell |= {"outputs": [], "execution_count": None}
            notebook = notebook | {"cells": [cell, *notebook["cells"]]}
        made[f"{chapter.stem}.ipynb"] = notebook
    return made


def wheel(install: str | None) -> tuple[str | None, dict[str, bytes]]:
    """What pip is to install. A wheel on this computer is handed out beside the notebooks."""
    if install is None or not install.endswith(".whl") or "://" in install:
        return install, {}
    with naming(install):
        return Path(install).name, {Path(install).name: read_bytes(install)}


def hand_out(destination: PathLike, files: dict[str, bytes]) -> list[str]:
    """Write the files that are not there yet. Returns those that are there with other content."""
    kept = []
    for name, data in files.items():
        path = Path(destination).expanduser() / name
        if not path.exists():
            write_bytes(path, data)
        elif not path.is_file() or path.read_bytes() != data:
            kept.append(name)
    return kept
