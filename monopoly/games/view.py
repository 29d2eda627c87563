"""What a strategy sees of a game, and what it can do there."""

import random
from typing import Any

from ..errors import InputError, money, whole
from ..limits import MAX_OFFERS
from ..model import Model
from ..rules.deeds import Obstacle
from .engine import acts
from .engine.acts import Act
from .engine.asking import Question
from .engine.state import NOBODY
from .live import LiveGame, Offer
from .position import Position
from .seat import listed_names

RULES = {
    Obstacle.NO_ROOM: "it has all the buildings that it can take",
    Obstacle.NO_STOCK: "the bank has no such building left",
    Obstacle.NOT_HELD: "building needs the whole group",
    Obstacle.MORTGAGED: "part of its group is mortgaged",
    Obstacle.UNEVEN: "building and selling must be even across its group",
    Obstacle.NOT_OWNED: "seat {seat} does not own it",
    Obstacle.NO_CASH: "that takes more cash than the {cash:,g} in hand",
    Obstacle.NO_BUILDING: "it has no building",
    Obstacle.BUILT: "its group has buildings, which must be sold first",
    Obstacle.IS_MORTGAGED: "it is mortgaged already",
    Obstacle.NOT_MORTGAGED: "it is not mortgaged",
}


class View:
    """One seat's view, during one decision. It shows only what a player at the table can see.

    Attributes
    ----------
    me : int
        The seat, from 0.
    model : Model
    """

    def __init__(self, game: LiveGame, seat: int, question: Question) -> None:
        self.me = seat
        self.model: Model = game.model
        self._open: LiveGame | None = game  # until the decision has been made
        self._question = question
        self._offers = 0

    def __repr__(self) -> str:
        return f"<View of seat {self.me}>"

    def close(self) -> None:
        """For the package's own use: the decision has been made, and the game goes on."""
        self._open = None

    @property
    def _game(self) -> LiveGame:
        if self._open is None:
            raise InputError(
                "this view was for an earlier decision, and the game has moved on. To look back, "
                "keep what you need at the time, such as view.cash or view.position"
            )
        return self._open

    @property
    def random(self) -> random.Random:
        """This seat's random numbers. They differ from game to game, and the seed fixes them."""
        return self._game.generator(self.me)

    @property
    def cash(self) -> float:
        return self._game.cash.item(self.me)

    @property
    def round(self) -> int:
        """Counted from 1."""
        return self._game.rounds.item()

    @property
    def balances(self) -> dict[int, float]:
        """The cash of each seat that is still in."""
        cash = self._game.cash.tolist()
        return {seat: cash[seat] for seat in self._still_in()}

    @property
    def squares(self) -> dict[int, str]:
        """Where each seat that is still in stands."""
        squares = self._game.squares.tolist()
        return {seat: self.model.board.labels[squares[seat]] for seat in self._still_in()}

    @property
    def owners(self) -> dict[str, int]:
        """The seat that holds each deed that has been sold."""
        pairs = zip(self._game.names, self._game.owners.tolist(), strict=True)
        return {name: owner for name, owner in pairs if owner != NOBODY}

    @property
    def buildings(self) -> dict[str, int]:
        """The houses on each street that has any; 5 is a hotel."""
        pairs = zip(self._game.names, self._game.buildings.tolist(), strict=True)
        return {name: count for name, count in pairs if count}

    @property
    def mortgaged(self) -> list[str]:
        return [self._game.names[number] for number in self._game.mortgaged.nonzero()[0]]

    @property
    def buildable(self) -> list[str]:
        """The streets on which this seat could put a building now, and pay for it."""
        mine = [name for name, owner in self.owners.items() if owner == self.me]
        return [name for name in mine if self._obstacle(Act.BUILD, self.me, name) == Obstacle.NONE]

    @property
    def position(self) -> Position:
        """All of it, as a Position. This is far slower than the other attributes."""
        return self._game.position(turn_is_to_come=self._question == Question.STAYS_IN_JAIL)

    def price(self, square: str) -> float:
        """The list price of a property."""
        return self._game.prices[self._game.deed(square)]

    def group(self, square: str) -> str | None:
        """The name of a square's group, such as "orange" or "railroads"; None if it has none."""
        board = self.model.board
        position = board.position(square)
        return next((name for name, members in board.groups.items() if position in members), None)

    def build(self, square: str) -> None:
        """Put up one building."""
        self._do(Act.BUILD, square, "build on")

    def sell(self, square: str) -> None:
        """Sell one building to the bank."""
        self._do(Act.SELL, square, "sell from")

    def mortgage(self, square: str) -> None:
        self._do(Act.MORTGAGE, square, "mortgage")

    def lift(self, square: str) -> None:
        self._do(Act.LIFT, square, "lift a mortgage on")

    def offer(self, seat: int, gives: object = (), takes: object = (), pays: float = 0) -> bool:
        """Propose a trade, and carry it out if that seat accepts. A negative sum is paid to you."""
        self._check_managing("make an offer")
        self._offers += 1
        if self._offers > MAX_OFFERS:
            raise InputError(f"cannot make an offer: the limit is {MAX_OFFERS} in one turn")
        seat = whole("offer: seat", seat, 0, self._game.seats - 1)
        if seat == self.me or self._game.out[seat]:
            raise InputError(f"cannot make an offer to seat {seat}: it is no opponent still in")
        pays = money("offer: pays", pays, signed=True)
        if pays > self.cash:
            raise InputError(f"cannot offer {pays:,g}: only {self.cash:,g} is in hand")
        given = self._tradable(self.me, listed_names("gives", gives))
        taken = self._tradable(seat, listed_names("takes", takes))
        if not given + taken:
            raise InputError("cannot make that offer: a trade needs at least one deed")
        offer = Offer(self.me, given, taken, pays)
        if -pays > self._game.cash[seat] or not self._game.accepts(seat, offer):
            return False
        acts.swap(self._game.box, self.me, seat, self._game.deeds(taken + given), float(pays))
        return True

    def usual_answer(self, method: str, square: str | None = None) -> float:
        """What `super()` gives: the answer of the strategy's `usual` player."""
        question = Question[method.upper()]
        if question == Question.MANAGES:
            self._check_managing("manage as usual")
        deed = 0 if square is None else self._game.deed(square)
        return acts.usual_answer(self._game.box, question.value, self.me, deed)

    def usually_accepts(self, offer: Offer) -> bool:
        """Likewise, for an offer."""
        return self._game.usually_accepts(self.me, offer)

    def _still_in(self) -> list[int]:
        return [seat for seat, out in enumerate(self._game.out.tolist()) if not out]

    def _tradable(self, seat: int, names: tuple[Any, ...]) -> tuple[str, ...]:
        """The labels of some deeds, which that seat must be free to trade."""
        labels = tuple(dict.fromkeys(self._game.names[self._game.deed(name)] for name in names))
        for label in labels:
            self._refuse(self._obstacle(Act.TRADE, seat, label), f"trade {label}", seat)
        return labels

    def _do(self, act: Act, square: str, verb: str) -> None:
        self._check_managing(f"{verb} {square}")
        obstacle = self._obstacle(act, self.me, square, for_real=True)
        self._refuse(obstacle, f"{verb} {square}", self.me)

    def _obstacle(self, act: Act, seat: int, square: str, for_real: bool = False) -> int:
        return acts.attempt(self._game.box, act.value, seat, self._game.deed(square), for_real)

    def _refuse(self, obstacle: int, what: str, seat: int) -> None:
        if obstacle != Obstacle.NONE:
            rule = RULES[Obstacle(obstacle)].format(seat=seat, cash=self.cash)
            raise InputError(f"cannot {what}: {rule}")

    def _check_managing(self, what: str) -> None:
        if self._question != Question.MANAGES:
            raise InputError(f"cannot {what}: a player acts only in `manages`")
