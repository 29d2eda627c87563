"""A game in progress as Python sees it, while the engine waits for a strategy's answer."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..model import Model
from ..simulate.piles import Piles
from . import outcome
from .engine import acts
from .holdings import properties_named
from .position import Position


class Offer(NamedTuple):
    """Another `seat` proposes that it `gives` some deeds, `takes` some, and `pays` you."""

    seat: int
    gives: tuple[str, ...]
    takes: tuple[str, ...]
    pays: float  # if it is negative, you pay


class LiveGame:
    """For the games that are played in one `box`. Its arrays look straight into that GameState."""

    def __init__(
        self, model: Model, start: Position, box: np.ndarray, piles: Piles, seed: int
    ) -> None:
        self.model = model
        self.box = box
        self.seats = len(start.seats)
        self._start = start
        self._piles = piles
        self._seed = seed
        self._game = -1  # its number
        self._generators: dict[int, random.Random] = {}

        deeds = box["deeds"][0, : len(model.board.properties)]
        self.names = [model.board.labels[square] for square in deeds["square"]]
        self.prices = [model.board.squares[square].price or 0 for square in deeds["square"]]
        self.owners = deeds["owner"]
        self.buildings = deeds["buildings"]
        self.mortgaged = deeds["mortgaged"]
        self._numbers = {name: number for number, name in enumerate(self.names)}
        players = box["players"][0, : self.seats]
        self.out = players["out"]
        self.squares = players["square"]
        self.cash = box["cash"][0]
        self.rounds = box["rounds"]
        self._mover = box["mover"]

    def accepts(self, seat: int, offer: Offer) -> bool:
        """`Host` asks a strategy instead, where there is one."""
        return self.usually_accepts(seat, offer)

    def usually_accepts(self, seat: int, offer: Offer) -> bool:
        gains = self.deeds(offer.gives)
        loses = self.deeds(offer.takes)
        if (self.owners[loses] != seat).any():
            raise InputError(f"the offer takes deeds that seat {seat} does not own")
        return acts.usually_accepts(self.box, seat, gains, loses, float(offer.pays))

    def deed(self, name: object) -> int:
        """The engine's number for a property."""
        if isinstance(name, str) and name in self._numbers:
            return self._numbers[name]
        squares = properties_named(self.model.board, name, "square")
        if len(squares) > 1:
            raise InputError(f"square: {name!r} is a group; name one of its properties")
        return self._numbers[self.model.board.labels[squares[0]]]

    def deeds(self, names: Sequence[object]) -> np.ndarray:
        return np.array([self.deed(name) for name in names], np.int64)

    def position(self, turn_is_to_come: bool) -> Position:
        """A position stands between turns. So unless the mover has yet to roll, the next moves."""
        to_move = (self._mover.item() + (not turn_is_to_come)) % self.seats
        while self.out[to_move]:
            to_move = (to_move + 1) % self.seats
        return outcome.position(self.model, self.box[0], self._piles, self._start, to_move)

    def generator(self, seat: int) -> random.Random:
        """A seat's own random numbers, which the seed and the game's number fix."""
        if seat not in self._generators:
            self._generators[seat] = random.Random(f"{self._seed} {self._game} {seat}")
        return self._generators[seat]
