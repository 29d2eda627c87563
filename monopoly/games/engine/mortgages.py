"""Mortgaging a deed, and lifting the mortgage."""

from ..._support.compiled import large_step, step
from ...rules.deeds import MORTGAGE_SHARE
from . import allowed, sets
from .cash import transfer
from .state import BANK, Deed, GameState
from .story import Event, Reason


@step
def loan(deed: Deed) -> float:
    """What the bank lends on a deed."""
    return deed.price * MORTGAGE_SHARE


@large_step
def mortgage(game: GameState, deed: Deed) -> None:
    set_mortgaged(game, deed, True)
    reason = Reason(Event.MORTGAGE, deed.owner, deed.square)
    transfer(game, BANK, deed.owner, loan(deed), reason)


@large_step
def lift(game: GameState, deed: Deed) -> None:
    """The owner repays the loan, with interest."""
    set_mortgaged(game, deed, False)
    reason = Reason(Event.LIFT, deed.owner, deed.square)
    transfer(game, deed.owner, BANK, deed.lifting_cost, reason)


@step
def set_mortgaged(game: GameState, deed: Deed, mortgaged: bool) -> None:
    """Turn a deed over. No money moves."""
    deed.mortgaged = mortgaged
    sets.include(game.mortgaged, deed, mortgaged)
    allowed.review(game, deed)
