"""Annotated classes as numpy records, which compiled code can read and change.

A subclass of `Record` only declares fields, and has no instances. `layout` turns it into a numpy
dtype. Code is annotated with the class, so that mypy checks the names of the fields.

>>> class Hand(Record):
...     cash: float
...     cards: Annotated[list[int], "most_cards"]
>>> hand = blank(Hand, most_cards=3)
>>> hand.cards[1] = 7
>>> hand.cards.tolist()
[0, 7, 0]
"""

from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numpy as np

# The number of something, such as a square or a seat. As it is never negative, numba indexes with
# it faster. Do no arithmetic with it: use `int` for that.
Index = Annotated[int, np.uint32]
Word = Annotated[int, np.uint64]  # 64 bits
PLAIN = {bool: np.bool_, int: np.int64, float: np.float64}


class Record:
    """A field is a bool, int, float, Index, Word or Record; or `Annotated[list[...], length]`."""


R = TypeVar("R", bound=Record)


@cache
def layout(kind: Any, **lengths: int) -> np.dtype:
    """The dtype of a record, or of one field. `lengths` gives those that a field only names."""
    if kind in PLAIN:
        return np.dtype(PLAIN[kind])
    if get_origin(kind) is Annotated:
        declared, note = get_args(kind)
        if declared is int:
            return np.dtype(note)
        (item,) = get_args(declared)
        return np.dtype((layout(item, **lengths), (lengths.get(note, note),)))
    if hidden := [name for name in kind.__annotations__ if hasattr(np.record, name)]:
        raise TypeError(f"{kind.__name__}.{hidden[0]}: numpy has a use of its own for that name")
    fields = [(name, layout(field, **lengths)) for name, field in kind.__annotations__.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def blanks(kind: type, shape: int | tuple[int, ...], **lengths: int) -> np.ndarray:
    """An array of records, in which every field is zero."""
    return np.zeros(shape, layout(kind, **lengths))


def blank(kind: type[R], **lengths: int) -> R:
    """One record, in which every field is zero."""
    return cast(R, blanks(kind, 1, **lengths)[0])
