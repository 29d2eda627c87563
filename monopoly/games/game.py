"""Whole games: everyone at the table, with money, to the end."""

import dataclasses
import secrets
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import errors
from .._support.frozen import settle
from ..errors import InputError, choice, expect, flag, money, whole, within
from ..model import DECKS, Model
from ..rules import deeds
from . import advice, trades
from .player import Player
from .position import Position
from .seat import Seat
from .strategy import Entrant, check_entrant
from .trades import Z

if TYPE_CHECKING:
    from .session import Session

CASH = 1500  # for each player, at the start


def shares(counts: pd.Series, total: int | pd.Series) -> pd.DataFrame:
    """Each count as a share of `total`, with Wilson's 95% interval.

    >>> mp.game.shares(pd.Series({"heads": 0}), 100).round(3).loc["heads"].to_dict()
    {'chance': 0.0, 'low': 0.0, 'high': 0.037}
    """
    middle = (counts + Z**2 / 2) / (total + Z**2)
    half = Z * np.sqrt(counts * (total - counts) / total + Z**2 / 4) / (total + Z**2)
    chance = counts / total
    return pd.DataFrame(
        {
            "chance": chance,
            "low": (middle - half).clip(0, chance),
            "high": (middle + half).clip(chance, 1),
        }
    )


@dataclasses.dataclass(frozen=True, init=False)
class Game:
    """A model's board and rules of movement, with players and money. See docs/games.md.

    Parameters
    ----------
    model : Model, optional
        By default, the standard one.
    players : int, or list of Player and Strategy
        So many default players, or the players in seat order.
    cash, houses, hotels : numbers
        Each player's cash at the start, and the bank's buildings.
    auctions : bool
        Whether a property that is not bought is auctioned.
    jackpot, go_bonus
        House rules: a pot on Free Parking, and a further sum for landing on Go.
    decks : "piles" or "reshuffled"

    Examples
    --------
    >>> mp.Game(players=2).odds(1000, seed=1).index.tolist()
    [0, 1, 'unfinished']
    """

    model: Model
    players: tuple[Entrant, ...]
    cash: float
    houses: int
    hotels: int
    auctions: bool
    jackpot: bool
    go_bonus: float
    decks: str

    def __init__(
        self,
        model: Model | None = None,
        players: int | Sequence[Entrant] = 4,
        cash: float = CASH,
        houses: int = 32,
        hotels: int = 12,
        auctions: bool = True,
        jackpot: bool = False,
        go_bonus: float = 0,
        decks: str = "piles",
    ) -> None:
        model = Model() if model is None else model
        expect("model", model, Model)
        deeds.check_prices(model.board)
        deeds.check_taxes(model.board)
        settle(
            self,
            model=model,
            players=_seated(players),
            cash=money("cash", cash),
            houses=whole("houses", houses, 0, errors.MAX_STORED),
            hotels=whole("hotels", hotels, 0, errors.MAX_STORED),
            auctions=flag("auctions", auctions),
            jackpot=flag("jackpot", jackpot),
            go_bonus=money("go_bonus", go_bonus),
            decks=choice("decks", decks, DECKS),
        )
        if jackpot and not model.board.find("plain"):
            raise InputError(
                f"jackpot: the board {model.board.name!r} has no plain square to win it on"
            )
        if go_bonus and not model.board.find("go"):
            raise InputError(f"go_bonus: the board {model.board.name!r} has no Go")

    def replace(self, **settings: Any) -> "Game":
        """A game with some settings changed.

        >>> len(mp.Game().replace(players=2, jackpot=True).players)
        2
        """
        return errors.replaced(self, "setting", settings)

    def play(
        self,
        games: int,
        seed: int | None = None,
        rounds: int = 1000,
        start: Position | None = None,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """A row for each game. One that is still going after `rounds` has no winner.

        `turns` and `rolls` add up all players'. `longest` is the most rolls that one player made,
        and `left` the players still in. A seed and a game's number fix that game.

        >>> list(mp.Game().play(10, seed=1))
        ['winner', 'rounds', 'turns', 'rolls', 'longest', 'left']
        """
        games = whole("games", games, 1, errors.MAX_GAMES)
        threads = None if threads is None else whole("threads", threads, 1, 1024)
        return self.session(seed, rounds, start).play(games, threads)

    def odds(
        self,
        games: int = 100_000,
        seed: int | None = None,
        rounds: int = 1000,
        start: Position | None = None,
    ) -> pd.DataFrame:
        """Each seat's chance of winning, and that of no end within `rounds`, with 95% intervals.

        >>> mp.Game().odds(seed=1).chance.round(2).tolist()
        [0.27, 0.26, 0.24, 0.23, 0.0]
        """
        winners, seats = self._winners(games, seed, rounds, start)
        counts = pd.Series(np.bincount(winners, minlength=seats + 1), trades.seat_index(seats))
        return shares(counts, len(winners))

    def compare(
        self,
        before: Position,
        after: Position,
        games: int = 100_000,
        seed: int | None = None,
        rounds: int = 1000,
    ) -> pd.DataFrame:
        """Each seat's chance from two positions, on the same dice; the change, and its interval.

        >>> p = mp.Position([mp.Seat(500, owns=["orange"]), mp.Seat(500, owns=["red"])])
        >>> bool(mp.Game().compare(p, p.trade(0, 1, pays=100), 2000, seed=1).high[0] < 0)
        True
        """
        return self._against(before, games, seed, rounds)(after)

    def prices(
        self,
        start: Position,
        a: int | str,
        b: int | str,
        gives: Any = (),
        takes: Any = (),
        games: int = 20_000,
        seed: int | None = None,
        rounds: int = 1000,
    ) -> pd.DataFrame:
        """What `a` could pay `b` so that a trade helps both: "from" and "to", with 95% intervals.

        It is empty if no price clearly helps both. A negative one is paid by `b`.

        >>> p = mp.Position([mp.Seat(500, owns=["orange"]), mp.Seat(500, owns=["red"])])
        >>> mp.Game().prices(p, 0, 1, takes="Illinois Avenue", games=200, seed=1).columns.tolist()
        ['price', 'low', 'high']
        """
        expect("start", start, Position)
        buyer = start.seat(a)
        seller = start.seat(b)

        def traded(price: float) -> Position:
            return start.trade(buyer, seller, gives, takes, price, self.model.board)

        traded(0)  # refuses a bad trade before any work
        against = self._against(start, games, seed, rounds)
        least = -start.seats[seller].cash
        most = start.seats[buyer].cash
        return trades.prices(lambda price: against(traded(price)), buyer, seller, least, most)

    def advise(
        self,
        position: Position,
        seat: int | str | None = None,
        games: int = 20_000,
        seed: int | None = None,
        rounds: int = 500,
    ) -> pd.DataFrame:
        """What each sensible move adds to a seat's chance, at three kinds of table; best first.

        If this game's own players are none of those, they make a fourth. By default, the seat is
        the one to move. docs/games.md explains the columns.

        >>> p = mp.Position([mp.Seat(400, owns={"orange": 2}), mp.Seat(400, "Jail", ["red"])], 1)
        >>> mp.Game().advise(p, seat=0, games=2000, seed=1).index[0]
        'build 3 on orange'
        """
        return advice.advise(self, position, seat, games, seed, rounds)

    def story(
        self, seed: int, game: int = 0, rounds: int = 1000, start: Position | None = None
    ) -> pd.DataFrame:
        """That game of `play`, event by event.

        >>> mp.Game().story(seed=1).event.iloc[0]
        'roll'
        """
        rounds = whole("rounds", rounds, 0, errors.MAX_ROUNDS)
        within("rounds in a story", rounds, errors.MAX_ROUNDS // 10)
        return self.session(whole("seed", seed, 0, 2**128), rounds, start).story(_number(game))

    def positions(
        self, games: int | Sequence[int], seed: int, rounds: int, start: Position | None = None
    ) -> list[Position]:
        """Where games of `play` stand after so many rounds: the first so many, or those listed.

        >>> mp.Game().positions([7], seed=1, rounds=0)[0].seats[0].cash
        1500
        """
        session = self.session(whole("seed", seed, 0, 2**128), rounds, start)
        if not isinstance(games, Iterable):
            games = range(whole("games", games, 1, 10**6))
        return [session.position(_number(game)) for game in games]

    def _winners(
        self, games: int, seed: int | None, rounds: int, start: Position | None
    ) -> tuple[np.ndarray, int]:
        """Each game's winner, and the number of seats, which also stands for no winner."""
        seats = len(start.seats if isinstance(start, Position) else self.players)
        return self.play(games, seed, rounds, start).winner.to_numpy(int, na_value=seats), seats

    def _against(
        self, before: Position, games: int, seed: int | None, rounds: int
    ) -> Callable[[Position], pd.DataFrame]:
        expect("before", before, Position)
        seed = secrets.randbits(64) if seed is None else seed
        winners, seats = self._winners(games, seed, rounds, before)

        def compare(after: Position) -> pd.DataFrame:
            expect("after", after, Position)
            if len(after.seats) != seats:
                raise InputError(f"after: has {len(after.seats)} seats, and before has {seats}")
            return trades.compare(winners, self._winners(games, seed, rounds, after)[0], seats)

        return compare

    def session(self, seed: int | None, rounds: int, start: Position | None) -> "Session":
        """For the package's own use: the engine, ready to play from `start`."""
        from .session import Session  # which loads numba

        players = self.players
        start = Position([Seat(self.cash)] * len(players)) if start is None else start
        expect("start", start, Position)
        if len(start.seats) != len(players):
            if any(player != players[0] for player in players):
                raise InputError(
                    f"start: has {len(start.seats)} seats, and the game {len(players)} players"
                )
            players = players[:1] * len(start.seats)
        rounds = whole("rounds", rounds, 0, errors.MAX_ROUNDS)
        return Session(self, players, start, errors.random_seed(seed), rounds)


def _number(game: int) -> int:
    return whole("game", game, 0, errors.MAX_GAMES - 1)


def _seated(players: int | Sequence[Entrant]) -> tuple[Entrant, ...]:
    if not isinstance(players, list | tuple):
        return (Player(),) * whole("players", players, 2, errors.MAX_PLAYERS)
    whole("players", len(players), 2, errors.MAX_PLAYERS)
    for player in players:
        check_entrant("players: each", player)
    return tuple(players)
