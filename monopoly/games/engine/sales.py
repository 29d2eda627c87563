"""Buying from the bank, and auctions."""

from ..._support.compiled import large_step, step
from . import decisions, ownership
from .cash import transfer
from .seating import player_after
from .state import BANK, Deed, GameState, PlayerState
from .story import Event, Reason

LOWEST_BID = 1.0


@large_step
def offer_for_sale(game: GameState, deed: Deed, player: PlayerState) -> None:
    """Whoever lands on an unsold deed may buy it at its price. If not, it is auctioned."""
    if decisions.buys(game, player, deed):
        decisions.find_cash(game, player, deed, deed.price, player.in_python.buys)
        _sell(game, deed, player, deed.price, Event.BUY)
    else:
        auction(game, deed, player)


@large_step
def auction(game: GameState, deed: Deed, first: PlayerState) -> None:
    """Each names its limit. The highest wins, and pays the second highest.

    That is where open bidding would end. Of equal limits, the earliest from `first` wins.
    """
    if not game.auctions:
        return
    winner = first
    highest = 0.0
    price = LOWEST_BID
    for count in range(game.seats):
        bidder = player_after(game, first.seat, count)
        if bidder.out:
            continue
        limit = decisions.bid(game, bidder, deed)
        price = max(price, min(limit, highest))
        if limit > highest:
            winner = bidder
            highest = limit
    if highest >= LOWEST_BID:
        decisions.find_cash(game, winner, deed, price, winner.in_python.bid)
        _sell(game, deed, winner, price, Event.AUCTION)


@step
def _sell(game: GameState, deed: Deed, buyer: PlayerState, price: float, event: Event) -> None:
    ownership.hand_over(game, deed, buyer)
    transfer(game, buyer.seat, BANK, price, Reason(event, buyer.seat, deed.square))
