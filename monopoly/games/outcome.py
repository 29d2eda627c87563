"""Reading off the engine what happened: a game's story, and the position that it has reached."""

from typing import Any

import numpy as np
import pandas as pd

from ..board import Card
from ..model import Model
from ..rules.deeds import HOTEL
from ..rules.state import State
from ..simulate.piles import Piles
from .engine.equipment import different_steps
from .engine.state import BANK, NO_SQUARE, NOBODY, POT, GameState, PlayerState
from .engine.story import NO_DETAIL, Event, Line
from .holdings import Holding
from .position import Position
from .seat import Seat

ACCOUNTS = {BANK: "bank", POT: "pot", NOBODY: None}
ROLLS = (Event.ROLL, Event.JAILED_ROLL)
BUILDING = (Event.BUILD, Event.SELL)


def story(model: Model, lines: list[Line]) -> pd.DataFrame:
    """The table that `Game.story` gives."""
    labels = dict(enumerate(model.board.labels)) | {NO_SQUARE: None}
    events: dict[int, str] = {event: event.name.lower() for event in Event}
    events[Event.JAILED_ROLL] = "roll"
    payers = [ACCOUNTS.get(line.payer, line.payer) for line in lines]
    payees = [ACCOUNTS.get(line.payee, line.payee) for line in lines]
    amounts = [np.nan if line.payer == NOBODY else line.amount for line in lines]
    leave, stay = model.both_policies
    every = leave.states + stay.states
    states = [every[line.state] if line.event in ROLLS else None for line in lines]
    buildings = [line.detail if line.event in BUILDING else None for line in lines]
    return pd.DataFrame(
        {
            "turn": np.array([line.turn for line in lines], np.int64),
            "player": np.array([line.seat for line in lines], np.int64),
            "event": np.array([events[line.event] for line in lines], str),
            "square": np.array([labels[line.square] for line in lines], object),
            "payer": pd.Series(payers, dtype=object),
            "payee": pd.Series(payees, dtype=object),
            "amount": np.array(amounts, float),
            "detail": [_detail(model, line) for line in lines],
            "state": pd.Series(states, dtype=object),
            "buildings": pd.array(buildings, "Int64"),
        }
    )


def _detail(model: Model, line: Line) -> str:
    if line.detail == NO_DETAIL:
        return ""
    if line.event in (Event.CARD, Event.RULE):
        step = different_steps(*model.with_spare_cards.both_policies)[line.detail]
        return model.board.describe(step.card or Card())
    if line.event in BUILDING:
        return {1: "1 house", HOTEL: "hotel"}.get(line.detail, f"{line.detail} houses")
    throw = model.moves.throws[line.detail]
    words = [" + ".join(map(str, throw.faces)) or str(throw.total)]
    if throw.double:
        words.append("a double")
    if line.event == Event.JAILED_ROLL:
        words.append("in jail")
    return ", ".join(words)


def position(
    model: Model, game: GameState, piles: Piles, start: Position, to_move: int | str
) -> Position:
    """Where a game stands that began at `start`."""
    deeds: Any = game.deeds[: len(model.board.properties)]
    columns = (deeds[field].tolist() for field in ("square", "owner", "buildings", "mortgaged"))
    held = {square: Holding(*rest) for square, *rest in sorted(zip(*columns, strict=True))}
    seats = [
        _seat(model, game, held, k, piles.jail_cards[k], seat.name)
        for k, seat in enumerate(start.seats)
    ]
    heights = [[held[i].buildings for i in group] for group in model.board.groups.values()]
    uneven = any(max(group) - min(group) > 1 for group in heights)
    return Position(seats, to_move, game.cash[POT], uneven)


def _seat(
    model: Model,
    game: GameState,
    held: dict[int, Holding],
    seat: int,
    jail_cards: int,
    name: str | None,
) -> Seat:
    player = game.players[seat]
    if player.out:  # in the middle of a turn, its deeds and cards may not have gone yet
        return Seat(square=_square(model, player), name=name, out=True)
    mine = {model.board.labels[i]: deed for i, deed in held.items() if deed.seat == seat}
    owns: dict[str, int | str] = {
        label: "hotel" if deed.buildings == HOTEL else deed.buildings
        for label, deed in mine.items()
    }
    mortgaged = [label for label, deed in mine.items() if deed.mortgaged]
    return Seat(game.cash[seat], _square(model, player), owns, mortgaged, jail_cards, name)


def _square(model: Model, player: PlayerState) -> str | State:
    if not player.in_jail:
        return model.board.labels[player.square]
    leave, stay = model.both_policies
    attempts = (leave.states + stay.states)[player.state].attempts
    return State("In Jail", attempts=attempts) if attempts else "In Jail"
