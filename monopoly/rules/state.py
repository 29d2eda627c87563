"""All that a piece must remember between two rolls."""

from typing import NamedTuple


class State(NamedTuple):
    """A square and the doubles carried; or, in jail, the `attempts` that have failed.

    >>> mp.Model().jail_risk(mp.State(23, doubles=2), exact=True)
    Fraction(97, 288)
    """

    square: int | str
    doubles: int = 0
    attempts: int | None = None
