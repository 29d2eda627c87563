"""The order of play."""

from ..._support.compiled import step
from .state import GameState, PlayerState


@step
def player_after(game: GameState, first: int, count: int) -> PlayerState:
    """The player who sits `count` seats after the seat `first`. It may be out."""
    seat = first + count
    return game.players[seat if seat < game.seats else seat - game.seats]


@step
def is_over(game: GameState) -> bool:
    return game.players_left == 1


@step
def can_play_on(game: GameState, player: PlayerState) -> bool:
    """Whether a player is still in, and still has an opponent."""
    return not player.out and not is_over(game)
