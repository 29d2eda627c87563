"""Handing over money that the payer has. For money that it may not have, see debts.py."""

from ..._support.compiled import step
from . import story
from .state import BANK, GameState, PlayerState
from .story import Reason


@step
def cash_of(game: GameState, player: PlayerState) -> float:
    return game.cash[player.seat]


@step
def transfer(game: GameState, payer: int, payee: int, amount: float, reason: Reason) -> None:
    """Move money from one account to another. Every sum in a game goes through here."""
    game.cash[payer] -= amount
    game.cash[payee] += amount
    story.tell_payment(game, reason, payer, payee, amount)


@step
def collect(game: GameState, player: PlayerState, amount: float, reason: Reason) -> None:
    """The bank pays a player."""
    transfer(game, BANK, player.seat, amount, reason)
