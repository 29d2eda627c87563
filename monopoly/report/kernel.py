"""Keeping a used kernel from mixing two games.

There is one rule: when a parameter changes, each variable that the chapter's own cells computed
from the parameters is deleted. A cell that needs one then fails, until those above it have been run
again. Whatever a reader's own cell has set is left alone.
"""

import re
import symtable
from difflib import get_close_matches
from functools import cache

from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

from ..errors import InputError
from .chapters import chapters, source, speaks


class Kernel:
    """Watches the cells that are run.

    Attributes
    ----------
    values : dict
        The notebook's variables.
    parameters : dict
        The parameters that the setup cell last asked for, with the values that they then had.
    cell_of_parameters : str
        Its text, as it was last run.
    """

    def __init__(self, shell: InteractiveShell) -> None:
        self.values = shell.user_ns
        self.parameters: dict[str, object] = {}
        self.cell_of_parameters = ""
        self._before = dict(self.values)
        self._set_by: dict[str, str] = {}  # the cell behind each result of the parameters
        shell.events.register("post_run_cell", self._after_cell)

    def forget_parameters(self) -> None:
        """The cell that is running is the cell of parameters, and must set them all afresh."""
        self.forget_results()
        for name in self.parameters:
            self.values.pop(name, None)
        self.parameters = {}
        self.cell_of_parameters = self.values["In"][-1]

    def forget_results(self) -> None:
        for name, cell in self._set_by.items():
            if name in _set_by_the_chapter(cell):
                self.values.pop(name, None)
                self._before.pop(name, None)
        self._set_by = {}

    def _after_cell(self, result: ExecutionResult) -> None:
        cell = getattr(result.info, "raw_cell", "")
        depends = set(re.findall(r"\w+", cell)) & {*self.parameters, *self._set_by}
        changed = [
            name
            for name, value in self.values.items()
            if name not in self._before or self._before[name] is not value
        ]
        for name in changed:
            self._set_by.pop(name, None)
        now = {name: self.values.get(name) for name in self.parameters}
        if any(now[name] is not value for name, value in self.parameters.items()):
            self.forget_results()
            self.parameters = now
        if depends:
            self._set_by |= {name: cell for name in changed if name not in self.parameters}
        self._before = dict(self.values)


def current() -> Kernel:
    if get_ipython() is None:
        raise InputError("monopoly.report.notebook reads a notebook's values, so needs IPython")
    return _kernel_of(get_ipython())


_kernel_of = cache(Kernel)


def variables(cell: str) -> list[symtable.Symbol]:
    """Those that a cell of Python sets, apart from what it imports."""
    return [
        each for each in symtable.symtable(cell, "", "exec").get_symbols() if each.is_assigned()
    ]


@cache
def _set_by_the_chapter(cell: str) -> set[str]:
    """If this is a chapter's cell, edited or not: the variables that the original sets."""
    originals = [cell] if cell in _chapter_cells() else get_close_matches(cell, _chapter_cells(), 1)
    return {each.get_name() for original in originals for each in variables(original)}


@cache
def _chapter_cells() -> set[str]:
    cells = (cell for chapter in chapters() for cell in chapter.notebook["cells"])
    return {source(cell) for cell in cells if cell["cell_type"] == "code" and not speaks(cell)}
