"""What a chapter imports: the check of its parameters, `%%say`, and captions that are templates.

Importing this module in IPython adds the `%%say` cell, which shows Markdown with the notebook's
values filled in. `templates` lists what a template can do.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import pandas as pd
from IPython import get_ipython

from ..errors import InputError
from ..games.game import CASH
from ..model import Model
from . import kernel, settings, show, study
from .templates import fill


class NotForThisBoard(InputError):
    """A chapter has nothing to study. The report shows the message in its place."""


def forget_parameters() -> None:
    """Start the cell of parameters with this, so that nothing from their old values stays."""
    kernel.current().forget_parameters()


def check_parameters(*names: str) -> None:
    """Check a notebook's parameters as `--set` does. "rules" stands for all of a Model's.

    From now on, a change to any of them deletes what the chapter has computed from them.
    """
    wanted = [each for name in names for each in (settings.RULES if name == "rules" else [name])]
    running = kernel.current()
    running.forget_results()
    running.parameters = {name: running.values.get(name) for name in wanted}
    _refuse_slips(running.cell_of_parameters, wanted)
    for name in wanted:
        if name not in running.values:
            raise InputError(f"{name}: has no value; the cell of parameters must set it, with =")
    running.parameters = settings.check(running.parameters)
    running.values.update(running.parameters)


def _refuse_slips(cell_of_parameters: str, wanted: list[str]) -> None:
    """Refuse what is set there as if it were a parameter, and would have no effect."""
    for variable in kernel.variables(cell_of_parameters):
        name = variable.get_name()
        if name in wanted or variable.is_referenced():
            continue
        if name in settings.names():
            raise InputError(f"{name}: this chapter takes only {', '.join(wanted)}")
        if near := get_close_matches(name.casefold(), wanted, 1, 0.75):
            raise InputError(
                f"{name}: is not a parameter; did you mean {near[0]!r}? If it is a variable of "
                "your own, set it in another cell"
            )


def needs(model: Model, what: str, cash: float = CASH) -> None:
    """Stop here unless the board has "prices", "winners", "groups", "cards" or a "ranking"."""
    if reason := study.lacks(model, what, cash):
        raise NotForThisBoard(f"This chapter has nothing to study, because {reason}.")


def figure(name: str, caption: str, alt: str) -> None:
    """Show the current figure. `name` names its file; `alt` describes it for a screen reader."""
    show.figure(name, fill(caption, kernel.current().values), alt)


def table(
    rows: pd.DataFrame | pd.Series,
    caption: str,
    formats: show.Format | Mapping[Any, show.Format] = "{:,.4g}",
) -> None:
    """Show a table under its caption. `formats` is for floats: one, or one for each column."""
    show.table(rows, fill(caption, kernel.current().values), formats)


def _say(_: str, cell: str) -> None:
    """Show this cell as Markdown, with each {{ value }} filled in."""
    show.say(*fill(cell, kernel.current().values).split("\n\n"))


if get_ipython() is not None:
    get_ipython().register_magic_function(_say, "cell", "say")
