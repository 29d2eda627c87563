"""Who has won, once play has stopped."""

from ..._support.compiled import large_step, step
from . import mortgages, sets
from .cash import cash_of
from .seating import is_over
from .state import NOBODY, GameState, PlayerState


@large_step
def winner(game: GameState) -> int:
    """The last player left; or by a house rule, the richest. With a tie for richest, NOBODY."""
    if not is_over(game) and not game.richest_wins:
        return NOBODY
    richest = NOBODY
    most = -1.0
    for seat in range(game.seats):
        player = game.players[seat]
        if not player.out and worth(game, player) >= most:
            richest = seat if worth(game, player) > most else NOBODY
            most = worth(game, player)
    return richest


@step
def worth(game: GameState, player: PlayerState) -> float:
    """Its cash, its deeds at their price less any mortgage, and its buildings at cost."""
    total = cash_of(game, player)
    for number in sets.each(player.deeds):
        deed = game.deeds[number]
        total += deed.price + deed.buildings * deed.house_price
        if deed.mortgaged:
            total -= mortgages.loan(deed)
    return total
