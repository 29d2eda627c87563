"""Running the engine: games from one position with one seed, singly or on all cores."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._support import waiting
from .._support.compiled import announcing
from ..errors import InputError
from ..simulate.piles import Piles
from . import outcome, setup
from .engine import story
from .engine.play import RESULTS, Series, play_games
from .engine.state import NOBODY, GameState
from .player import Player
from .position import Position

if TYPE_CHECKING:
    from .game import Game

COMPILING = "Compiling the game. This takes up to a minute, and is then cached."


class Session:
    """Its arguments have been checked by `Game`."""

    def __init__(
        self,
        settings: "Game",
        players: tuple[Player, ...],
        start: Position,
        seed: int | None,
        rounds: int,
    ) -> None:
        self.model = settings.model
        self.start = start
        self.equipment = setup.equipment(self.model, settings.decks, len(players))
        jail_cards = np.array([seat.jail_cards for seat in start.seats], np.int64)
        printed = self.equipment.piles.is_jail_card.sum()
        if settings.decks == "piles" and jail_cards.sum() > printed:
            raise InputError(f"jail_cards: {jail_cards.sum()} are held, of only {printed}")
        key = np.random.SeedSequence(seed).generate_state(4, np.uint64)
        self.series = Series(key, 0, rounds, jail_cards)
        self.opening = setup.opening(settings, players, start)
        with announcing(play_games, COMPILING):  # in this thread, where Ctrl-C can stop it
            self._run(0, _room_for_results(0), waiting.new_signal())

    def play(self, count: int, threads: int | None) -> pd.DataFrame:
        """A row for each of the first so many games."""
        results = _room_for_results(count)
        share = max(count // 64, 500)  # of the games, for one task

        def work(first: int, signal: np.ndarray) -> None:
            part = _room_for_results(min(share, count - first))
            self._run(first, part, signal)
            results[:, first : first + share] = part

        bar = waiting.progress("playing", count)
        waiting.in_threads(work, range(0, count, share), threads, bar)
        columns = dict(zip(RESULTS, results, strict=True))
        columns["winner"] = pd.arrays.IntegerArray(columns["winner"], columns["winner"] == NOBODY)
        return pd.DataFrame(columns, pd.RangeIndex(count, name="game"), copy=False)

    def story(self, number: int) -> pd.DataFrame:
        lines: list[story.Line] = []
        before = story.lines.set(lines)
        try:
            self._run(number, _room_for_results(1), waiting.new_signal(), telling=True)
        finally:
            story.lines.reset(before)
        return outcome.story(self.model, lines)

    def position(self, number: int) -> Position:
        game, piles = self._run(number, _room_for_results(1), waiting.new_signal())
        return outcome.position(self.model, game, piles, self.start)

    def _run(
        self, first: int, results: np.ndarray, signal: np.ndarray, telling: bool = False
    ) -> tuple[GameState, Piles]:
        """Fill `results` with the games from number `first` on. Gives the end of the last."""
        box = self.opening.copy()
        game: GameState = box[0]
        game.telling = telling
        equipment = self.equipment.copy()
        series = self.series._replace(first=first)
        play_games(box, setup.changing_part(box), equipment, series, results, signal)
        return game, equipment.piles


def _room_for_results(games: int) -> np.ndarray:
    return np.zeros((len(RESULTS), games), np.int32)
