"""Routes told in words: the ways one roll can go, and a scripted game."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..board import Card
from ..errors import InputError, unknown
from .dice import Die, find_throw
from .landings import Step, next_fork
from .moves import Moves

AS_USUAL = "As usual"  # names the option of a rule's random choice that plays no card


def tell(moves: Moves, route: int) -> dict[str, Any]:
    """One route, as a row of a table."""
    board = moves.board
    routes = moves.routes
    throw = moves.throws[routes.throw[route]]
    landing = moves.landings[routes.landing[route]]
    state = moves.states[routes.target[route]]
    return {
        "dice": throw.total,
        **({"faces": throw.faces} if throw.faces else {}),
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
        if isinstance(script, str | Mapping) or not hasattr(script, "__iter__"):
            raise InputError(f"{place}: {script!r} is not a list")
    routes = moves.routes
    waiting = list(cards)
    rows = []
    turn = 1
    for number, shown in enumerate(rolls, 1):
        throw = find_throw(moves.throws, dice, shown, f"dice: roll {number}")
        fits = [route for route in moves.routes_from(state) if routes.throw[route] == throw]
        route = _scripted_route(moves, fits, waiting, number)
        start = moves.board.labels[moves.square[state]]
        rows.append({"turn": turn, "start": start} | tell(moves, route) | {"dice": shown})
        state = routes.target[route]
        turn += int(moves.ends_turn[state])
    if waiting:
        raise InputError(f"cards: no roll draws {waiting[0]!r}")
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="roll"))
    return table.drop(columns=["faces", "card_probability", "probability"], errors="ignore")


def _scripted_route(moves: Moves, fits: list[int], waiting: list[Any], roll: int) -> int:
    """Narrow the routes that fit. Each draw, and each random choice, takes a card of the script."""
    landings = [moves.landings[moves.routes.landing[route]] for route in fits]
    depth, options = next_fork(landings, list(range(len(fits))), 0)
    while list(options) != [None]:
        chosen = _next_step(moves, list(options), waiting, roll)
        depth, options = next_fork(landings, options[chosen], depth + 1)
    return fits[options[None][0]]


def _next_step(
    moves: Moves, options: list[Step | None], waiting: list[Any], roll: int
) -> Step | None:
    """The option that the script names: by its Card, that card's description, or a part of that."""
    board = moves.board
    first = options[0]
    event = (
        f"draws on {board.labels[first.square]}" if first and first.arrives else "has a random move"
    )
    place = f"cards: roll {roll} {event}"
    if not waiting:
        raise InputError(f"{place}, but the list has run out")
    wanted = waiting.pop(0)
    words = (board.describe(wanted) if isinstance(wanted, Card) else str(wanted)).casefold()
    named = {
        board.describe(step.card) if step and step.card else AS_USUAL: step for step in options
    }
    found: list[Step | None] = [step for step in options if step and step.card == wanted]
    found = found or [step for text, step in named.items() if text.casefold() == words]
    partly = [step for text, step in named.items() if words in text.casefold()]
    if not found and len(partly) > 1:
        raise InputError(f"{place}: {wanted!r} fits {len(partly)} of its cards; say more")
    if not found and not partly:
        raise unknown(place, wanted, named)
    return (found or partly)[0]
