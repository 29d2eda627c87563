"""The files that a notebook's metadata may ask to have linked under its title."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ... import export
from ...interactive import explorer
from ...model import Model
from ..study import without_rules


class Download(NamedTuple):
    title: str
    write: Callable[[Model, Path], Path]


def _matrix(policy: str) -> Callable[[Model, Path], Path]:
    return lambda m, path: export.write_matrix(m.replace(jail=policy).chain(), path, exact=True)


DOWNLOADS = {
    "board.html": Download("The interactive board, full screen", lambda m, p: explorer(m).save(p)),
    "classroom.xlsx": Download(
        "The classroom workbook, in live formulas",
        lambda m, path: export.write_classroom(without_rules(m), path),
    ),
    "matrix-leave.xlsx": Download("The exact matrix, leaving jail at once", _matrix("leave")),
    "matrix-leave.csv": Download("The same as CSV", _matrix("leave")),
    "matrix-stay.xlsx": Download("The exact matrix, staying in jail", _matrix("stay")),
    "matrix-stay.csv": Download("The same as CSV", _matrix("stay")),
}
