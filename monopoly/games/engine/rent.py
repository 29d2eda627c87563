"""What a visitor owes the owner of a deed."""

from typing import NamedTuple

from ..._support.compiled import step
from ...rules import deeds
from .state import Deed, GameState, PlayerState

# The arithmetic of a title deed, which the chain's expected rents use too.
column = step(deeds.column)
charge = step(deeds.charge)


class Terms(NamedTuple):
    """How the visitor came: a utility's rent depends on the dice, and a card may raise any rent."""

    dice: float  # the total that was thrown
    factor: float  # by which the card multiplies the rent; 1 without a card
    dice_factor: float  # a utility charges this multiple of a new throw; or NO_DICE_FACTOR
    new_throw: float  # the total of that throw


@step
def rent_due(game: GameState, deed: Deed, visitor: PlayerState, terms: Terms) -> float:
    """The rent for landing now on a deed that has been sold."""
    if not game.rent_in_jail and game.players[deed.owner].in_jail:
        return 0.0
    return rent_to_fear(game, deed, visitor, terms)


@step
def rent_to_fear(game: GameState, deed: Deed, visitor: PlayerState, terms: Terms) -> float:
    """The rent that a player must reckon with. An owner who is in jail may be out by then.

    Players remember it until `game.changes` goes up, so whatever it depends on must raise that.
    """
    if deed.owner == visitor.seat or deed.mortgaged:
        return 0.0
    listed = listed_rent(game, deed)
    return charge(listed, deed.kind, terms.dice, terms.factor, terms.dice_factor, terms.new_throw)


@step
def listed_rent(game: GameState, deed: Deed) -> float:
    """The line of a title deed that applies, by its buildings and how much of its group is held.

    A whole group's doubled rent is one of those lines: see `deeds.table`.
    """
    held = game.groups[deed.group].held[deed.owner]
    last = len(deed.rents) - 1
    return deed.rents[min(column(held, deed.few, deed.buildings), last)]


@step
def by_dice_alone(total: float) -> Terms:
    """The terms for a visitor whom no card brought."""
    return Terms(total, 1.0, deeds.NO_DICE_FACTOR, 0.0)
