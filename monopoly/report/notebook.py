"""What a chapter imports: the check of its parameters, `%%say`, and captions that are templates.

Importing this module in IPython adds the `%%say` cell, which shows Markdown with the notebook's
values filled in. `templates` lists what a template can do.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import pandas as pd
from IPython import get_ipython

from ..errors import InputError
from ..games.game import CASH
from ..model import Model
from . import settings, show, study
from .chapters import chapters, source
from .templates import fill

UNCHECKED = "_parameters_are_unchecked"  # among a notebook's values, until they have passed


class NotForThisBoard(InputError):
    """A chapter has nothing to study. The report shows the message in its place."""


def forget_parameters() -> None:
    """Start the cell of parameters with this, so that a slip there leaves no old value in force."""
    values = _values()
    for name in (*settings.names(), "m"):
        values.pop(name, None)
    values[UNCHECKED] = True


def check_parameters(*names: str) -> None:
    """Check a notebook's parameters as `--set` does. "rules" stands for all six of a Model's.

    Until they pass, there is no model `m`, and no sentence, table or figure is shown.
    """
    wanted = [each for name in names for each in (settings.RULES if name == "rules" else [name])]
    values = _values()
    are_fresh = values.get(UNCHECKED, False)  # so no name is a variable of the chapter's
    try:
        _refuse_slips(wanted, values)
        for name in wanted:
            if name not in values:
                raise InputError(
                    f"{name}: has no value; the cell of parameters must set it, with ="
                )
        for name in sorted(settings.names() & values.keys() - {*wanted}) if are_fresh else ():
            raise InputError(f"{name}: this chapter takes only {', '.join(wanted)}")
        values.update(settings.check({name: values[name] for name in wanted}))
    except InputError:
        values.pop("m", None)
        values[UNCHECKED] = are_fresh
        raise
    values.pop(UNCHECKED, None)


def _refuse_slips(wanted: list[str], values: dict[str, Any]) -> None:
    """Refuse, and remove, a name that is nearly a parameter's and that no chapter uses."""
    for name in values.keys() - {*wanted}:
        for meant in get_close_matches(name.casefold(), wanted, 1, 0.75):
            is_longer_name = meant in name and meant in values  # such as `my_rolls`
            if not is_longer_name and not _is_in_a_chapter(name):
                del values[name]
                raise InputError(f"{name}: is not a parameter; did you mean {meant!r}?")


def _is_in_a_chapter(name: str) -> bool:
    cells = (cell for chapter in chapters() for cell in chapter.notebook["cells"])
    return any(name in re.findall(r"\w+", source(cell)) for cell in cells)


def needs(model: Model, what: str, cash: float = CASH) -> None:
    """Stop here unless the board has "prices", "winners", "groups", "cards" or a "ranking"."""
    if reason := study.lacks(model, what, cash):
        raise NotForThisBoard(f"This chapter has nothing to study, because {reason}.")


def figure(name: str, caption: str, alt: str) -> None:
    """Show the current figure. `name` names its file; `alt` describes it for a screen reader."""
    show.figure(name, fill(caption, _checked_values()), alt)


def table(
    rows: pd.DataFrame | pd.Series,
    caption: str,
    formats: show.Format | Mapping[Any, show.Format] = "{:,.4g}",
) -> None:
    """Show a table under its caption. `formats` is for floats: one, or one for each column."""
    show.table(rows, fill(caption, _checked_values()), formats)


def _say(_: str, cell: str) -> None:
    """Show this cell as Markdown, with each {{ value }} filled in."""
    show.say(*fill(cell, _checked_values()).split("\n\n"))


def _checked_values() -> dict[str, Any]:
    if UNCHECKED in _values():
        raise InputError("the parameters have not passed their check; run the setup cell first")
    return _values()


def _values() -> dict[str, Any]:
    if get_ipython() is None:
        raise InputError("monopoly.report.notebook reads a notebook's values, so needs IPython")
    return get_ipython().user_ns


if get_ipython() is not None:
    get_ipython().register_magic_function(_say, "cell", "say")
