"""Telling what happens. When a story is wanted, each event is added to a list in Python."""

from contextvars import ContextVar
from enum import IntEnum
from typing import NamedTuple

from numba import int64, objmode

from ..._support.compiled import calls_python, large_step, step
from .state import NOBODY, GameState

NO_DETAIL = -1


class Event(IntEnum):
    """In a story, each is known by its name in lower case."""

    ROLL = 0  # its detail is the number of the throw
    JAILED_ROLL = 1  # likewise, for a roll that ends in jail
    SALARY = 2
    BONUS = 3
    JACKPOT = 4
    CARD = 5  # its detail is the number of the step; what it pays or costs is a further line
    RULE = 6  # likewise, for a card that a user's rules answered with
    TAX = 7
    FINE = 8
    RENT = 9
    BUY = 10  # this and those below change some property
    AUCTION = 11
    TRADE = 12
    BUILD = 13  # its detail is the buildings that then stand there
    SELL = 14  # likewise
    MORTGAGE = 15
    LIFT = 16
    BANKRUPT = 17
    INHERIT = 18  # a player takes a bankrupt's deed
    CLEAR = 19  # the bank does, and clears its mortgage


class Reason(NamedTuple):
    """What a line of the story is about."""

    event: Event
    seat: int
    square: int  # or NO_SQUARE


class Line(NamedTuple):
    turn: int
    event: int
    seat: int
    square: int
    detail: int
    payer: int  # an account, or NOBODY if no money moves
    payee: int
    amount: float
    state: int  # of that seat's piece, as a position in `Equipment.states`


lines: ContextVar[list[Line]] = ContextVar("lines")  # of the story that this thread is keeping


@step
def tell(game: GameState, reason: Reason, detail: int) -> None:
    """Add an event in which no money moves."""
    if game.telling:
        _write(game, reason, int64(detail), NOBODY, NOBODY, 0.0)


@step
def tell_payment(game: GameState, reason: Reason, payer: int, payee: int, amount: float) -> None:
    """Add a payment. One of nothing is left out, unless it comes with a change to some property."""
    if game.telling and (amount > 0 or reason.event >= Event.BUY):
        _write(game, reason, NO_DETAIL, int64(payer), int64(payee), amount)


@large_step
def _write(
    game: GameState, reason: Reason, detail: int, payer: int, payee: int, amount: float
) -> None:
    event, seat, square = reason
    if event == Event.BUILD or event == Event.SELL:
        detail = game.deeds[game.squares[square].deed].buildings
    state = int64(game.players[seat].state)
    _pass_on(
        Line(
            game.turns, event.value, int64(seat), int64(square), detail, payer, payee, amount, state
        )
    )


@calls_python
def _pass_on(line: Line) -> None:
    with objmode():
        _append(line)


def _append(line: Line) -> None:
    lines.get().append(line)
