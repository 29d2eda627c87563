"""Paying what is owed, or going bankrupt."""

from ..._support.compiled import large_step, step
from ...rules.deeds import RESALE_SHARE
from . import computer, mortgages, ownership, sales, sets, story
from .cash import cash_of, transfer
from .seating import is_over
from .state import BANK, POT, GameState, PlayerState
from .story import NO_DETAIL, Event, Reason


@step
def pay(game: GameState, debtor: PlayerState, creditor: int, debt: float, reason: Reason) -> None:
    """A player who is short must raise the cash. One who cannot is bankrupt.

    The `creditor` is an account: a seat, BANK or POT.
    """
    if cash_of(game, debtor) < debt:
        computer.raise_cash(game, debtor, debt)
        if cash_of(game, debtor) < debt:
            go_bankrupt(game, debtor, creditor, reason.square)
            return
    transfer(game, debtor.seat, creditor, debt, reason)


@large_step
def can_raise(game: GameState, player: PlayerState, debt: float) -> bool:
    """Whether a player could pay, by selling every building and mortgaging every deed."""
    total = cash_of(game, player)
    for number in sets.each(player.deeds):
        deed = game.deeds[number]
        total += deed.buildings * deed.house_price * RESALE_SHARE
        total += 0 if deed.mortgaged else mortgages.loan(deed)
    return total >= debt


@large_step
def go_bankrupt(game: GameState, debtor: PlayerState, creditor: int, square: int) -> None:
    """The debtor is out, and the creditor takes its cash. By now, all its deeds are mortgaged."""
    debtor.out = True
    game.players_left -= 1
    reason = Reason(Event.BANKRUPT, debtor.seat, square)
    transfer(game, debtor.seat, creditor, cash_of(game, debtor), reason)
    if creditor in (BANK, POT):
        _auction_deeds(game, debtor)
    else:
        _inherit_deeds(game, debtor, game.players[creditor])


@step
def _inherit_deeds(game: GameState, debtor: PlayerState, heir: PlayerState) -> None:
    """A player takes the deeds as they are, and pays no fee on their mortgages."""
    for number in sets.each(debtor.deeds):
        deed = game.deeds[number]
        ownership.hand_over(game, deed, heir)
        story.tell(game, Reason(Event.INHERIT, heir.seat, deed.square), NO_DETAIL)


@step
def _auction_deeds(game: GameState, debtor: PlayerState) -> None:
    """The bank clears each deed of its mortgage, and auctions it."""
    for number in sets.each(debtor.deeds):
        deed = game.deeds[number]
        ownership.return_to_bank(game, deed)
        story.tell(game, Reason(Event.CLEAR, debtor.seat, deed.square), NO_DETAIL)
        if not is_over(game):
            sales.auction(game, deed, debtor)
