"""Routes told in words: the ways one roll can go, and a scripted game."""

from typing import Any

import pandas as pd

from ..board import Card
from ..errors import InputError, unknown
from .dice import Die, read_throw
from .moves import Moves


def tell(moves: Moves, route: int) -> dict[str, Any]:
    """One route, as a row of a table."""
    board = moves.board
    routes = moves.routes
    throw = moves.throws[routes.throw[route]]
    landing = moves.landings[routes.landing[route]]
    state = moves.states[routes.target[route]]
    return {
        "dice": throw.total,
        "double": throw.double,
        "cards": tuple(board.describe(card) for card in landing.cards),
        "via": tuple(board.labels[square] for square in landing.path[:-1]),
        "end": board.labels[int(state.square)],
        "position": state.square,
        "doubles": state.doubles,
        "in_jail": landing.jailed,
        "jailed_by": landing.cause or "",
        "card_probability": landing.chance,
        "probability": moves.exact_chance(route),
    }


def trace(moves: Moves, dice: tuple[Die, ...], state: int, rolls: Any, cards: Any) -> pd.DataFrame:
    """Follow the one route that fits each scripted throw and the cards that it draws."""
    for place, script in (("dice", rolls), ("cards", cards)):
        if isinstance(script, str) or not hasattr(script, "__iter__"):
            raise InputError(f"{place}: {script!r} is not a list")
    routes = moves.routes
    waiting = list(cards)
    rows = []
    turn = 1
    for number, shown in enumerate(rolls, 1):
        throw = read_throw(dice, shown, f"dice: roll {number}")
        fits = [r for r in moves.routes_from(state) if moves.throws[routes.throw[r]][:2] == throw]
        depth = 0
        while len((landing := moves.landings[routes.landing[fits[0]]]).cards) > depth:
            card = _next_card(moves, landing.path[depth], waiting, number)
            fits = [r for r in fits if moves.landings[routes.landing[r]].cards[depth] is card]
            depth += 1
        start = moves.board.labels[moves.square[state]]
        rows.append({"turn": turn, "start": start} | tell(moves, fits[0]) | {"dice": shown})
        state = routes.target[fits[0]]
        turn += int(moves.ends_turn[state])
    if waiting:
        raise InputError(f"cards: no roll draws {waiting[0]!r}")
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="roll"))
    return table.drop(columns=["card_probability", "probability"], errors="ignore")


def _next_card(moves: Moves, square: int, waiting: list[Any], roll: int) -> Card:
    """The card that the script names: a Card, its description, or a part of that."""
    board = moves.board
    deck = moves.deck(square)
    place = f"cards: roll {roll} draws on {board.labels[square]}"
    if not waiting:
        raise InputError(f"{place}, but the list has run out")
    wanted = waiting.pop(0)
    words = (board.describe(wanted) if isinstance(wanted, Card) else str(wanted)).casefold()
    named = {board.describe(card): card for card in deck}
    found = [card for card in deck if card == wanted]
    found = found or [card for text, card in named.items() if text.casefold() == words]
    partly = [card for text, card in named.items() if words in text.casefold()]
    if not found and len(partly) > 1:
        raise InputError(f"{place}: {wanted!r} fits {len(partly)} of its cards; say more")
    if not found and not partly:
        raise unknown(place, wanted, named)
    return (found or partly)[0]
