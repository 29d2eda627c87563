"""What a strategy can do through its view: the functions that `games/view.py` calls.

Each takes the `box` of a game that is waiting for that strategy's answer.
"""

from enum import IntEnum

import numpy as np

from ..._support.compiled import compiled, step
from ...rules.deeds import Obstacle
from . import allowed, building, computer, mortgages, ownership
from .asking import Question
from .cash import cash_of, transfer
from .state import NO_SQUARE, Deed, GameState, PlayerState
from .story import Event, Reason


class Act(IntEnum):
    BUILD = 0
    SELL = 1
    MORTGAGE = 2
    LIFT = 3
    TRADE = 4  # only tried, since `swap` carries it out


@compiled()
def attempt(box: np.ndarray, act: int, seat: int, number: int, for_real: bool) -> int:
    """The Obstacle to an act on a deed. If there is none, and it is `for_real`, the act is done."""
    game: GameState = box[0]
    deed = game.deeds[number]
    obstacle = _obstacle(game, game.players[seat], act, deed)
    if obstacle != Obstacle.NONE or not for_real:
        return obstacle.value
    if act == Act.BUILD:
        building.build(game, deed)
    elif act == Act.SELL:
        building.sell_building(game, deed)
    elif act == Act.MORTGAGE:
        mortgages.mortgage(game, deed)
    elif act == Act.LIFT:
        mortgages.lift(game, deed)
    return obstacle.value


@step
def _obstacle(game: GameState, player: PlayerState, act: int, deed: Deed) -> Obstacle:
    if deed.owner != player.seat:
        return Obstacle.NOT_OWNED
    if act == Act.BUILD:
        return _obstacle_to_building(game, player, deed)
    if act == Act.SELL:
        return allowed.obstacle_to_selling(game, deed)
    if act == Act.LIFT:
        if not deed.mortgaged:
            return Obstacle.NOT_MORTGAGED
        return Obstacle.NO_CASH if cash_of(game, player) < deed.lifting_cost else Obstacle.NONE
    if act == Act.MORTGAGE:
        return allowed.obstacle_to_mortgage(game, deed)
    return allowed.obstacle_to_trade(game, deed)


@step
def _obstacle_to_building(game: GameState, player: PlayerState, street: Deed) -> Obstacle:
    obstacle = allowed.obstacle_to_building(game, street)
    if obstacle != Obstacle.NONE:
        return obstacle
    if not building.in_stock(game, street):
        return Obstacle.NO_STOCK
    return Obstacle.NO_CASH if cash_of(game, player) < street.house_price else Obstacle.NONE


@compiled()
def swap(box: np.ndarray, a: int, b: int, deeds: np.ndarray, pays: float) -> None:
    """Each deed goes to whichever of two seats does not hold it, and `a` pays `b`.

    In the story, the money goes with the first deed that its payer gets.
    """
    game: GameState = box[0]
    payer = a if pays >= 0 else b
    unpaid = abs(pays)
    for number in deeds:
        deed: Deed = game.deeds[number]
        taker = b if deed.owner == a else a
        amount = unpaid if taker == payer else 0.0
        unpaid -= amount
        ownership.hand_over(game, deed, game.players[taker])
        transfer(game, taker, a + b - taker, amount, Reason(Event.TRADE, taker, deed.square))
    if unpaid > 0:
        transfer(game, payer, a + b - payer, unpaid, Reason(Event.TRADE, payer, NO_SQUARE))


@compiled()
def usual_answer(box: np.ndarray, question: int, seat: int, number: int) -> float:
    """What the built-in player would answer in that seat. For MANAGES, it does so."""
    game: GameState = box[0]
    player = game.players[seat]
    if question == Question.BUYS:
        return 1.0 if computer.buys(game, player, game.deeds[number]) else 0.0
    if question == Question.BID:
        return computer.bid(game, player, game.deeds[number])
    if question == Question.STAYS_IN_JAIL:
        return 1.0 if computer.stays_in_jail(game, player) else 0.0
    computer.manage(game, player)
    return 0.0


@compiled()
def usually_accepts(
    box: np.ndarray, seat: int, gains: np.ndarray, loses: np.ndarray, paid: float
) -> bool:
    game: GameState = box[0]
    return computer.accepts(game, game.players[seat], gains, loses, paid)
