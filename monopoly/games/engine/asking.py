"""Putting a question to a strategy that is written in Python. `games/host.py` answers it."""

from collections.abc import Callable
from contextvars import ContextVar
from enum import IntEnum

from numba import float64, int64, objmode

from ..._support.compiled import calls_python, large_step
from .state import GameState, PlayerState


class Question(IntEnum):
    """Each is a method of `mp.Strategy`, in lower case."""

    BUYS = 0
    BID = 1
    STAYS_IN_JAIL = 2
    ACCEPTS = 3  # whether it sells the deed to the player whose turn it is, at the price
    MANAGES = 4


# Whoever answers for the games of this thread: (game, question, seat, deed, price) -> a number.
host: ContextVar[Callable[[int, int, int, int, float], float]] = ContextVar("host")


@large_step
def ask(game: GameState, question: Question, player: PlayerState, deed: int, price: float) -> float:
    """The answer, with 1 for yes and 0 for no."""
    return _pass_on(game.number, question.value, int64(player.seat), int64(deed), price)


@calls_python
def _pass_on(game: int, question: int, seat: int, deed: int, price: float) -> float:
    with objmode(answer=float64):
        answer = _answer(game, question, seat, deed, price)
    return answer


def _answer(game: int, question: int, seat: int, deed: int, price: float) -> float:
    return host.get()(game, question, seat, deed, price)
