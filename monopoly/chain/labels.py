"""From what a user calls states to their positions, and from values by state to arrays."""

from collections.abc import Mapping
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.text import parse_number
from ..errors import InputError, brief, listed, unknown, whole
from .entries import TOLERANCE, as_fraction, hashable, is_chance


def position(states: pd.Index, state: object, place: str) -> int:
    """A label, in any letter case; or a position, where no label is a number."""
    if hashable(state) and state in states:
        return int(states.get_loc(state))
    spelt = [i for i, s in enumerate(states) if str(s).casefold() == str(state).casefold()]
    if len(spelt) == 1:
        return spelt[0]
    numbers = [parse_number(str(s)) for s in states]
    if (number := parse_number(str(state))) is not None and numbers.count(number) == 1:
        return numbers.index(number)
    if isinstance(state, Integral) and numbers.count(None) == len(numbers):
        return whole(place, state, 0, len(states) - 1)
    raise unknown(place, state, states)


def positions(states: pd.Index, targets: object, place: str) -> np.ndarray:
    """Those of one state, or of a list of them."""
    names = [targets] if hashable(targets) and targets in states else listed(place, targets)
    found = np.unique([position(states, name, place) for name in names])
    if not len(found):
        raise InputError(f"{place}: the list is empty")
    return found


def by_state(states: pd.Index, values: object, place: str, exact: bool) -> np.ndarray:
    """A number for each state: from a list of all, or a mapping in which the others are 0."""
    if isinstance(values, Mapping | pd.Series):
        given = [(position(states, state, place), value) for state, value in values.items()]
    else:
        given = list(enumerate(np.array(values, dtype=object).ravel()))
        if len(given) != len(states):
            raise InputError(f"{place}: needs {len(states)} numbers, one a state, not {len(given)}")
    result = np.full(len(states), Fraction(0) if exact else 0.0)
    for k, value in given:
        number: Any = parse_number(value) if isinstance(value, str) else value
        number = bool(number) if isinstance(number, np.bool_) else number
        valid = (
            is_chance(number)
            if place == "start"
            else isinstance(number, Real) and -1e300 < float(number) < 1e300
        )
        if not valid:
            kind = "a probability" if place == "start" else "a number"
            raise InputError(f"{place}: {value!r}, for {states[k]!r}, is not {kind}")
        result[k] += as_fraction(number) if exact else float(number)
    return result


def start(states: pd.Index, given: object, exact: bool = False) -> np.ndarray:
    """The distribution that is sure of one state, or that lists its chances."""
    named = hashable(given) and given in states
    if named or not isinstance(given, list | tuple | np.ndarray | Mapping | pd.Series):
        given = {states[position(states, given, "start")]: 1}
    x = by_state(states, given, "start", exact)
    if abs(x.sum() - 1) > TOLERANCE:
        raise InputError(f"start: the chances sum to {float(x.sum()):.12g}, not 1")
    return x / x.sum()


def counts(states: pd.Index, table: object) -> sparse.csr_array:
    """[from, to]: a table of moves, whose rows and columns are labelled or in the states' order."""
    size = len(states)
    try:
        frame = pd.DataFrame(table).astype(float).fillna(0)
    except (TypeError, ValueError):
        raise InputError(f"counts: {brief(table)} is not a table of numbers") from None
    values = frame.to_numpy()
    if not values.any() or not ((values >= 0) & (values < 1e15)).all() or (values % 1).any():
        raise InputError("counts: needs whole numbers of moves, none negative and not all zero")
    if not isinstance(table, pd.DataFrame) and (
        isinstance(table, Mapping) or frame.shape != (size, size)
    ):
        raise InputError(f"counts: needs {size} rows of {size} numbers, or a labelled DataFrame")

    def places(side: pd.Index) -> np.ndarray:
        if isinstance(side, pd.RangeIndex) and side.equals(pd.RangeIndex(size)):
            return np.arange(size)
        return np.array([position(states, label, "counts") for label in side])

    rows, columns = values.nonzero()
    moves = places(frame.index)[rows], places(frame.columns)[columns]
    return sparse.csr_array((values[rows, columns].astype(np.int64), moves), (size, size))
