"""The money on a card. Where a card moves the piece is looked up in `simulate/roll.py`."""

from ..._support.compiled import large_step, step
from . import building, debts, sets
from .cash import collect
from .equipment import StepMoney
from .seating import player_after
from .state import GameState, PlayerState
from .story import Reason


@step
def obey(game: GameState, player: PlayerState, card: StepMoney, reason: Reason) -> None:
    """Collect or pay what a card says."""
    gain = card.cash
    if card.per_house > 0 or card.per_hotel > 0:
        gain -= _repairs(game, player, card)
    if gain > 0:
        collect(game, player, gain, reason)
    else:
        debts.pay(game, player, game.taxes_go_to, -gain, reason)
    if card.each_player != 0:
        _settle_with_each_player(game, player, card.each_player, reason)


@step
def _repairs(game: GameState, player: PlayerState, card: StepMoney) -> float:
    total = 0.0
    for number in sets.each_in_both(player.deeds, game.built):
        street = game.deeds[number]
        total += card.per_house * building.houses_in(street.buildings)
        total += card.per_hotel * building.hotels_in(street.buildings)
    return total


@large_step
def _settle_with_each_player(
    game: GameState, player: PlayerState, amount: float, reason: Reason
) -> None:
    """Collect an amount from each other player in turn; or pay each, if it is negative."""
    for count in range(1, game.seats):
        other = player_after(game, player.seat, count)
        if other.out or player.out:
            continue
        if amount > 0:
            debts.pay(game, other, player.seat, amount, reason)
        else:
            debts.pay(game, player, other.seat, -amount, reason)
