"""Many strategies and players against one another, in rotating seats."""

import math
import warnings
from collections.abc import Mapping
from itertools import permutations

import numpy as np
import pandas as pd
from tqdm import tqdm

from .._support import waiting
from ..errors import InputError, expect, random_seed, whole
from ..limits import MAX_ENTRANTS, MAX_GAMES, MAX_ROUNDS
from ..stats import shares
from .game import Game
from .host import SEAT_AT_FAULT, SHOWN
from .strategy import Entrant, check_entrant

AT_A_TABLE = 10  # games at the least, since seating a table costs about as much as playing those
MOST_CIRCLES = 120


class _Failed(Exception):
    """An entrant has raised an error. Its arguments are that entrant's name, and what happened."""


def tournament(
    entrants: Mapping[str, Entrant],
    game: Game | None = None,
    games: int = 10_000,
    seed: int | None = None,
    rounds: int = 1000,
) -> pd.DataFrame:
    """Each entrant's chance of winning from one seat, with its 95% interval; best first.

    `game` gives the board, the rules and the number of seats. About `games` are played in all.
    `unfinished` is the share of an entrant's games that nobody had won after `rounds`. An entrant
    that is faulty is named in a warning, and the others start again without it.

    >>> mp.tournament({"usual": mp.Player(), "strong": mp.Player.strong()}, games=200, seed=1).index
    Index(['strong', 'usual'], ...name='entrant')
    """
    game = Game() if game is None else game
    expect("game", game, Game)
    if not isinstance(entrants, Mapping):
        raise InputError('entrants: needs a name for each, as in {"mine": Mine(), ...}')
    whole("entrants: their number", len(entrants), 2, MAX_ENTRANTS)
    games = whole("games", games, 1, MAX_GAMES)
    rounds = whole("rounds", rounds, 0, MAX_ROUNDS)

    field = dict(entrants)
    left_out = {}
    seed = random_seed(seed)
    with waiting.progress("tournament", total=games) as bar:
        while len(field) > 1:
            try:
                table = _play(field, game, games, rounds, np.random.default_rng(seed), bar)
            except _Failed as failure:
                name, left_out[name] = failure.args
                warnings.warn(f"{name} is left out: {left_out[name]}", stacklevel=2)
                del field[name]
                bar.update(-bar.n)
            else:
                table.attrs["left out"] = left_out
                return table
    raise InputError(f"entrants: only one is left, since {name} is left out: {left_out[name]}")


def _play(
    field: dict[str, Entrant],
    game: Game,
    games: int,
    rounds: int,
    rng: np.random.Generator,
    bar: tqdm,
) -> pd.DataFrame:
    for name, entrant in field.items():
        try:
            check_entrant(name, entrant)
        except InputError as error:
            raise _Failed(name, str(error)) from error
    names = list(field)
    tables = seatings(len(names), len(game.players), games // AT_A_TABLE, rng)
    each = math.ceil(games / len(tables))
    wins = np.zeros(len(names), int)
    seated = np.zeros(len(names), int)
    unfinished = np.zeros(len(names), int)
    for table in tables:
        players = [field[names[k]] for k in table]
        try:
            played = game.replace(players=players).play(each, int(rng.integers(2**32)), rounds)
        except (Exception, SystemExit) as error:
            if not hasattr(error, SEAT_AT_FAULT):
                raise
            what = "\n".join(["", *vars(error)[SHOWN]()])
            who = ", ".join(str(names[k]) for k in table)
            name = names[table[getattr(error, SEAT_AT_FAULT)]]
            raise _Failed(name, f"{what} The table was {who}.") from error
        np.add.at(wins, table[played.winner.dropna().to_numpy(int)], 1)
        np.add.at(seated, table, each)
        np.add.at(unfinished, table, played.winner.isna().sum())
        bar.update(games // len(tables))
    index = pd.Index(names, name="entrant", tupleize_cols=False)
    results = shares(pd.Series(wins, index), pd.Series(seated, index))
    results = results.assign(games=seated, unfinished=unfinished / seated)
    return results.sort_values("chance", ascending=False, kind="stable")


def seatings(entrants: int, seats: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """[table, seat]: an entrant. There are at `most` so many tables, or else one for each entrant.

    The entrants stand in a circle, and each in turn sits first at a table with those who follow.
    That gives everyone each seat once. Further circles give them other opponents: every circle
    that there is, or else those that best even out how often each two meet.
    """
    windows = (np.arange(entrants)[:, None] + np.arange(seats)) % entrants
    circles = min(max(most // entrants, 1), MOST_CIRCLES)
    if math.factorial(entrants - 1) <= circles:
        return np.vstack(
            [np.array([0, *rest])[windows] for rest in permutations(range(1, entrants))]
        )
    met = np.zeros((entrants, entrants))
    chosen = []
    for _ in range(circles):
        tables = _freshest_circle(met, windows, rng)[windows]
        np.add.at(met, (tables[:, :, None], tables[:, None, :]), 1)
        chosen.append(tables)
    return np.vstack(chosen)


def _freshest_circle(met: np.ndarray, windows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From a random circle, swap two entrants whenever that seats them with newer opponents."""

    def staleness(circle: np.ndarray) -> float:
        tables = circle[windows]
        return met[tables[:, :, None], tables[:, None, :]].sum()

    circle = rng.permutation(len(met))
    for a, b in rng.integers(len(met), size=(15 * len(met), 2)):
        swapped = circle.copy()
        swapped[[a, b]] = circle[[b, a]]
        circle = min(circle, swapped, key=staleness)
    return circle
