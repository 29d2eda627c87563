"""Advice from a position. A move's worth depends on who plays on, so we try three tables."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from .. import limits
from .._support import waiting
from ..errors import InputError, expect, random_seed, whole
from ..rules import deeds
from ..rules.deeds import HOTEL, Obstacle
from ..stats import paired_interval
from . import outcome, trades
from .engine import acts
from .engine.acts import Act
from .engine.state import GameState
from .holdings import properties_named
from .player import Player
from .position import Position
from .session import Session
from .settings import Settings

TABLES = {"default": Player(), "never trading": Player(asks=None), "strong": Player.strong()}
SLOW_TABLE = "never trading"  # whose games are so long that it plays a fifth as many
OWN_TABLE = "own players"


class Move(NamedTuple):
    position: Position  # after it
    stays: bool | None  # for a prisoner: in jail, at its next turn


def advise(
    game: Settings,
    position: Position,
    seat: int | str | None,
    games: int,
    seed: int | None,
    rounds: int,
) -> pd.DataFrame:
    """The table that `Game.advise` gives."""
    expect("position", position, Position)
    me = position.seat(position.to_move if seat is None else seat)
    if position.seats[me].out:
        raise InputError(f"seat: {me} is out of the game")
    games = whole("games", games, 1, limits.MAX_GAMES)
    seed = random_seed(seed)
    moves = _moves(game, position, me)
    tables = {name: game.replace(players=[TABLES[name]] * len(position.seats)) for name in TABLES}
    if not any(all(seated == kind for seated in game.players) for kind in TABLES.values()):
        tables[OWN_TABLE] = game
    wins: dict[str, dict[str, np.ndarray]] = {name: {} for name in moves}
    with waiting.progress("trying moves", total=len(moves) * len(tables)) as bar:
        for table, seated in tables.items():
            count = math.ceil(games / 5) if table == SLOW_TABLE else games
            for name, move in moves.items():
                wins[name][table] = _wins(seated, move, me, count, seed, rounds)
                bar.update()

    nothing = wins[next(iter(moves))]
    rows = {}
    for name, won in wins.items():
        row = {table: (won[table] - nothing[table]).mean() for table in tables}
        for table in tables:
            low, high = (0, 0) if won is nothing else paired_interval(won[table] - nothing[table])
            row |= {f"{table}, low": low, f"{table}, high": high}
        rows[name] = row
    advice = pd.DataFrame.from_dict(rows, "index", float).rename_axis("move")
    best_first = advice[list(tables)].mean(axis=1).sort_values(ascending=False, kind="stable").index
    advice = advice.loc[best_first]
    advice.insert(len(tables), "verdict", verdicts([wins[name] for name in best_first]))
    return advice


def _wins(game: Settings, move: Move, me: int, games: int, seed: int, rounds: int) -> np.ndarray:
    """For each game after a move, 1 if this seat wins it."""
    session = Session(game, seed, rounds, move.position)
    session.order(me, move.stays)
    return (session.winners(games) == me).astype(np.int8)


def verdicts(ranked: list[dict[str, np.ndarray]]) -> list[str]:
    """Each move against the first, given its wins at each table.

    Luck has a say in which move comes first. So the intervals are widened to hold for every pair of
    moves at every table at once (Bonferroni's correction).
    """
    best, *others = ranked
    z = ndtri(1 - 0.025 / max(math.comb(len(ranked), 2) * len(best), 1))
    found = []
    for won in others:
        gaps = [paired_interval(won[table] - best[table], z) for table in best]
        if any(low > 0 for low, _ in gaps):
            found.append("better at some tables")
        else:
            found.append("worse" if any(high < 0 for _, high in gaps) else "tie")
    if "better at some tables" in found:
        return ["best on average", *found]
    return ["tie" if "tie" in found else "best", *found]


def _moves(game: Settings, position: Position, me: int) -> dict[str, Move]:
    """What the seat can do with its cash. The first is to do nothing."""
    bench = _Bench(game, position, me)
    stays = True if bench.game.players[me].in_jail else None
    moves = {"stay in jail" if stays else "do nothing": Move(position, stays)}
    seat = position.seats[me]
    if stays and (seat.jail_cards or seat.cash >= game.model.board.fine):
        moves["use a jail card" if seat.jail_cards else "pay the fine"] = Move(position, False)
    board = game.model.board
    for square in board.properties:
        if bench.does(Act.LIFT, square):
            moves[f"lift {board.labels[square]}"] = Move(bench.position(), stays)
            bench = _Bench(game, position, me)
    for group, streets in board.groups.items():
        for count, built in _building(_Bench(game, position, me), streets):
            moves[f"build {count} on {group}"] = Move(built, stays)
    return moves


def _building(bench: "_Bench", streets: tuple[int, ...]) -> Iterator[tuple[int, Position]]:
    """Building on a group, dearest street first: one building, each whole level, and all it can."""
    steps = []
    for _ in range(HOTEL * len(streets)):
        if any(bench.does(Act.BUILD, street) for street in reversed(streets)):
            is_level = len({bench.buildings(street) for street in streets}) == 1
            steps.append((is_level, bench.position()))
    for count, (is_level, position) in enumerate(steps, 1):
        if is_level or count in (1, len(steps)):
            yield count, position


class _Bench:
    """A position in the engine, where acts can be tried under the rule book."""

    def __init__(self, game: Settings, start: Position, seat: int) -> None:
        self._session = Session(game.replace(players=len(start.seats)), 0, 0, start)
        self._seat = seat
        self.game: GameState = self._session.opening[0]

    def does(self, act: Act, square: int) -> bool:
        deed = self.game.squares[square].deed
        return (
            acts.attempt(self._session.opening, act.value, self._seat, deed, True) == Obstacle.NONE
        )

    def buildings(self, square: int) -> int:
        return self.game.deeds[self.game.squares[square].deed].buildings

    def position(self) -> Position:
        start = self._session.start
        held = np.array([seat.jail_cards for seat in start.seats])
        piles = self._session.equipment.piles._replace(jail_cards=held)
        return outcome.position(self._session.model, self.game, piles, start, start.to_move)


def most_worth_paying(
    game: Settings,
    position: Position,
    seat: int | str,
    name: str,
    games: int,
    seed: int,
    rounds: int,
) -> tuple[pd.DataFrame, int]:
    """By table, the price at which a deed stops helping a seat, with its interval; and its rival.

    An unsold deed is at auction, and would otherwise go to the rival at that same price, or for all
    the rival's cash. A sold one is bought from the rival, or left there. No price passes the cash.
    """
    board = game.model.board
    me = position.seat(seat)
    square, *others = properties_named(board, name, "--bid")
    held = position.holdings(board)
    if others or (square in held and held[square].seat == me):
        raise InputError(f"--bid: {name!r} is not one property that seat {me} lacks")
    label = board.labels[square]
    rival = held[square].seat if square in held else _keenest(game, position, me, square)

    def gain(seated: Settings, count: int, price: float) -> pd.Series:
        if square in held:
            without = position
            with_it = position.trade(me, rival, takes=label, pays=price, board=board)
        else:
            without = _sold(position, rival, label, price)
            with_it = _sold(position, me, label, price)
        return trades.against(seated, without, count, seed, rounds)(with_it).loc[me]

    rows = {}
    for table, player in waiting.progress("trying prices", TABLES.items()):
        seated = game.replace(players=[player] * len(position.seats))
        count = math.ceil(games / (20 if table == SLOW_TABLE else 4))
        rows[table] = trades.limit(partial(gain, seated, count), 0, position.seats[me].cash)
    return pd.DataFrame.from_dict(rows, "index", columns=["price", "low", "high"]), rival


def _keenest(game: Settings, position: Position, me: int, square: int) -> int:
    """The opponent who holds most of a square's group; of those, the richest."""
    group = deeds.table(game.model.board).group
    held = position.holdings(game.model.board)
    owners = [holding.seat for i, holding in held.items() if group[i] == group[square]]
    rivals = [k for k, seat in enumerate(position.seats) if k != me and not seat.out]
    if not rivals:
        raise InputError("--bid: nobody else is still in")
    return max(rivals, key=lambda k: (owners.count(k), position.seats[k].cash))


def _sold(position: Position, buyer: int, label: str, price: float) -> Position:
    seats = list(position.seats)
    seat = seats[buyer]
    seats[buyer] = replace(seat, cash=max(seat.cash - price, 0), owns={**seat.owns, label: 0})
    return replace(position, seats=seats)
