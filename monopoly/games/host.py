"""Between the engine and strategies in Python: it asks them, and checks what they answer."""

import copy
import random
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError, brief
from ..model import Model
from ..simulate.piles import Piles
from . import outcome
from .engine import acts
from .engine.asking import Question
from .holdings import properties_named
from .position import Position
from .strategy import Entrant, Offer, Strategy, own_decisions
from .view import View

QUESTIONS = list(Question)
SEAT_AT_FAULT = "seat_at_fault"  # an attribute of an exception that a strategy has raised


class Host:
    """For the games that are played in one `box`. Its arrays look straight into that GameState."""

    def __init__(
        self,
        model: Model,
        entrants: Sequence[Entrant],
        start: Position,
        box: np.ndarray,
        piles: Piles,
        seed: int,
    ) -> None:
        self.model = model
        self.box = box
        self.seats = len(entrants)
        self._entrants: Sequence[Any] = entrants
        self._start = start
        self._piles = piles
        self._seed = seed
        self._answers_offers = ["accepts" in own_decisions(entrant) for entrant in entrants]
        self._game = -1
        self._copies: dict[int, Strategy] = {}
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

    def __call__(self, game: int, number: int, seat: int, deed: int, price: float) -> float:
        """Answer one of the engine's questions, which is given by its `number`."""
        if game != self._game:
            self._game = game
            self._copies.clear()
            self._generators.clear()
        question = QUESTIONS[number]
        if question == Question.ACCEPTS:
            offer = Offer(self._mover.item(), (), (self.names[deed],), price)
            return self._ask(seat, question, offer)
        if question in (Question.BUYS, Question.BID):
            return self._ask(seat, question, self.names[deed])
        return self._ask(seat, question)

    def accepts(self, seat: int, offer: Offer) -> bool:
        if self._answers_offers[seat]:
            return self._ask(seat, Question.ACCEPTS, offer) == 1
        return self.usually_accepts(seat, offer)

    def usually_accepts(self, seat: int, offer: Offer) -> bool:
        gains = self.deeds(offer.gives)
        loses = self.deeds(offer.takes)
        if (self.owners[loses] != seat).any():
            raise InputError(f"the offer takes deeds that seat {seat} does not own")
        return acts.usually_accepts(self.box, seat, gains, loses, float(offer.pays))

    def deed(self, name: Any) -> int:
        """The engine's number for a property."""
        if isinstance(name, str) and name in self._numbers:
            return self._numbers[name]
        squares = properties_named(self.model.board, name, "square")
        if len(squares) > 1:
            raise InputError(f"square: {name!r} is a group; name one of its properties")
        return self._numbers[self.model.board.labels[squares[0]]]

    def deeds(self, names: Sequence[Any]) -> np.ndarray:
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

    def _ask(self, seat: int, question: Question, *arguments: Any) -> float:
        view = View(self, seat, question)
        method = question.name.lower()
        try:
            answer = getattr(self._strategy(seat), method)(view, *arguments)
            number = _as_number(question, answer)
        except (Exception, SystemExit) as error:
            if hasattr(error, SEAT_AT_FAULT):  # another strategy's, in answering this one's offer
                raise
            place = f"{type(self._entrants[seat]).__name__}.{method}, in seat {seat}"
            replay = (
                f"It was round {view.round}; to replay the game, call story(seed={self._seed}, "
                f"game={self._game}) with the same table and start."
            )
            if not isinstance(error, InputError):
                error.add_note(f"This was in {place}. {replay}")
                setattr(error, SEAT_AT_FAULT, seat)
                raise
            named = InputError(f"{place}: {error}. {replay}")
            setattr(named, SEAT_AT_FAULT, seat)
            raise named from error
        view.close()
        return number

    def _strategy(self, seat: int) -> Strategy:
        """Each game has copies of its own.

        A generator in a copy would give the same numbers in every game, so it is seeded afresh.
        """
        if seat not in self._copies:
            parts: dict[int, object] = {}  # all that deepcopy has made, however deep
            self._copies[seat] = copy.deepcopy(self._entrants[seat], parts)
            for part in parts.values():
                if isinstance(part, random.Random):
                    part.seed(self.generator(seat).getrandbits(128))
                elif isinstance(part, np.random.BitGenerator):
                    part.state = type(part)(self.generator(seat).getrandbits(128)).state
        return self._copies[seat]


def _as_number(question: Question, answer: Any) -> float:
    if question == Question.MANAGES:
        if not isinstance(answer, bool | None):  # `return view.offer(...)` is harmless
            raise InputError(f"it returned {brief(answer)}, but must act through the view instead")
        return 0.0
    is_truth = isinstance(answer, bool | np.bool_)
    if question == Question.BID:
        if is_truth or not isinstance(answer, int | float | Real) or answer != answer:
            raise InputError(f"it must return an amount, and {brief(answer)} is not one")
        return float(min(max(answer, 0), 1e300))
    if not is_truth:
        raise InputError(f"it must return True or False, not {brief(answer)}")
    return float(answer)
