"""What a chapter imports: the check of its parameters, `%%say`, and captions that are templates.

Importing this module in IPython adds the `%%say` cell, which shows Markdown with the notebook's
values filled in. `templates` lists what a template can do.
"""

import ast
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import pandas as pd
from IPython import get_ipython

from ..errors import InputError
from ..games.game import CASH
from ..model import Model
from . import settings, show, study
from .templates import fill


class NotForThisBoard(InputError):
    """A chapter has nothing to study. The report shows the message in its place."""


def check_parameters(*names: str) -> None:
    """Check a notebook's parameters as `--set` does. "rules" stands for all six of a Model's."""
    wanted = [each for name in names for each in (settings.RULES if name == "rules" else [name])]
    values = _values()
    _check_spelling(wanted, values.get("In", []))
    for name in wanted:
        if name not in values:
            raise InputError(f"{name}: has no value; run the cell of parameters first")
    values.update(settings.check({name: values[name] for name in wanted}))


def _check_spelling(wanted: list[str], history: list[str]) -> None:
    """A used kernel remembers a parameter whose line is gone, so read the cell that set them."""
    for cell in reversed(history):
        given = _assigned(cell)
        others = [name for name in given if name not in wanted]
        missing = [name for name in wanted if name not in given]
        slips = {
            name: near[0] for name in others if (near := get_close_matches(name, wanted, 1, 0.75))
        }
        for name, meant in slips.items():
            if len(given) > 1 or meant in missing:
                raise InputError(f"{name}: is not a parameter; did you mean {meant!r}?")
        if 2 * len(missing) <= len(wanted) and not cell.startswith("# Parameters\n"):  # papermill's
            if missing:
                raise InputError(f"{missing[0]}: the cell of parameters no longer sets it")
            if foreign := [name for name in others if name in settings.names()]:
                raise InputError(f"{foreign[0]}: this chapter takes only {', '.join(wanted)}")
            return


def _assigned(cell: str) -> list[str]:
    """The names that a cell sets, if it does nothing else."""
    try:
        lines = ast.parse(cell).body
    except SyntaxError:
        return []
    names = [ast.unparse(line.targets[0]) for line in lines if isinstance(line, ast.Assign)]
    return names if len(names) == len(lines) else []


def needs(model: Model, what: str, cash: float = CASH) -> None:
    """Stop here unless the board has "prices", "winners", "groups", "cards" or a "ranking"."""
    if reason := study.lacks(model, what, cash):
        raise NotForThisBoard(f"This chapter has nothing to study, because {reason}.")


def figure(name: str, caption: str, alt: str) -> None:
    """Show the current figure. `name` names its file; `alt` describes it for a screen reader."""
    show.figure(name, fill(caption, _values()), alt)


def table(
    rows: pd.DataFrame | pd.Series,
    caption: str,
    formats: show.Format | Mapping[Any, show.Format] = "{:,.4g}",
) -> None:
    """Show a table under its caption. `formats` is for floats: one, or one for each column."""
    show.table(rows, fill(caption, _values()), formats)


def _say(_: str, cell: str) -> None:
    """Show this cell as Markdown, with each {{ value }} filled in."""
    show.say(*fill(cell, _values()).split("\n\n"))


def _values() -> dict[str, Any]:
    if get_ipython() is None:
        raise InputError("monopoly.report.notebook reads a notebook's values, so needs IPython")
    return get_ipython().user_ns


if get_ipython() is not None:
    get_ipython().register_magic_function(_say, "cell", "say")
