"""Putting each question to a user's rules once, and checking what they answer.

Every answer of `move` and `land` is brought to one form: pairs of a script and its chance, where a
script is the cards to play in turn. The empty script leaves a square to do what the board says.
"""

import copy
import math
import warnings
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .._support.overrides import check_spelling, overridden
from ..board import Board, Card
from ..board.board import IN_JAIL
from ..board.names import is_called
from ..chain.entries import TOLERANCE, as_fraction, is_chance
from ..errors import MAX_SCRIPTS, InputError, brief, expect, within
from .dice import Faces, total
from .questions import QUESTIONS, Rules

if TYPE_CHECKING:
    from .moves import State

Script = tuple[Card, ...]
Answer = tuple[tuple[Script, Fraction], ...]
T = TypeVar("T")

CERTAIN = Fraction(1)
USUAL: Answer = (((), CERTAIN),)  # move by the total; or let the square do what the board says


class Answers:
    """What one set of rules has answered, on one board. `rules` is a copy, which has that board."""

    def __init__(self, rules: Rules, board: Board) -> None:
        if isinstance(rules, type) and issubclass(rules, Rules):
            raise InputError(f"rules: needs an instance; write {rules.__name__}()")
        expect("rules", rules, Rules)
        check_spelling(rules, Rules, QUESTIONS)
        self.rules = copy.copy(rules)
        object.__setattr__(self.rules, "board", board)
        self.board = board
        self.name = type(rules).__name__
        self.overridden = overridden(rules, Rules, QUESTIONS)
        self._known: dict[tuple[str, Any, Faces], Any] = {}
        self._tidied: dict[Any, Answer] = {}

    def is_double(self, faces: Faces) -> bool:
        return self._ask("is_double", None, faces, _truth)

    def move(self, state: "State", faces: Faces) -> Answer:
        return self._ask("move", state, faces, lambda given: self._move(given, faces))

    def land(self, square: int, faces: Faces) -> Answer:
        return self._ask("land", square, faces, self._land)

    def case(self, method: str, where: "State | int | None", faces: Faces) -> str:
        """A question in words, for an error."""
        if where is None:
            return f"{self.name}.{method}, with the faces {faces}"
        if isinstance(where, int):
            return f"{self.name}.{method}, on {self.board.labels[where]} with the faces {faces}"
        label = self.board.labels[int(where.square)]
        return f"{self.name}.{method}, from {label} with the faces {faces}"

    def warn_if_idle(self) -> None:
        """A method that never departs from the usual rule has most likely a slip in its `if`."""
        asked = {method for method, _, _ in self._known}
        acting = {method for (method, _, _), answer in self._known.items() if answer != USUAL}
        for method in ("move", "land"):
            if method in self.overridden and method in asked - acting:
                warnings.warn(
                    f"{self.name}.{method} gave the usual answer in every case, so it changes "
                    "nothing. A square is a position, such as 20, and the faces are a tuple.",
                    stacklevel=3,
                )

    def _ask(self, method: str, where: Any, faces: Faces, tidy: Callable[[Any], T]) -> T:
        question = method, where, faces
        if question not in self._known:
            arguments = (faces,) if where is None else (where, faces)
            try:
                self._known[question] = tidy(getattr(self.rules, method)(*arguments))
            except InputError as error:
                raise InputError(f"{self.case(*question)}: {error}") from error
            except Exception as error:
                error.add_note(f"This was in {self.case(*question)}.")
                raise
        return self._known[question]

    def _move(self, given: Any, faces: Faces) -> Answer:
        if isinstance(given, Card) and given == _by(total(faces)):
            return USUAL
        key = _frozen(given)  # most answers come up again and again
        if (answer := self._tidied.get(key)) is None:
            answer = self._tidied[key] = self._scripts(given)
        return answer

    def _scripts(self, given: Any) -> Answer:
        """A card, a list of moves, or a choice among those."""
        if isinstance(given, Card):
            return (((self._card(given),), CERTAIN),)
        if isinstance(given, Mapping):
            return _mixed([(self._scripts(option), chance) for option, chance in _chances(given)])
        if not isinstance(given, list | tuple) or not given:
            raise InputError(
                f"{brief(given)} is not a move; give a Card, such as mp.Card(by=7), "
                "a list of moves, or {move: chance}"
            )
        moves = [self._scripts(move) for move in given]
        within("routes (ways to choose)", math.prod(map(len, moves)), MAX_SCRIPTS)
        return tuple(_joined(choices) for choices in product(*moves))

    def _land(self, given: Any) -> Answer:
        if given is None:
            return USUAL
        if isinstance(given, Card):
            return self._scripts(given)
        if isinstance(given, Mapping):
            return _mixed([(self._land(option), chance) for option, chance in _chances(given)])
        raise InputError(
            f"{brief(given)} is not what a square does; give a Card, such as mp.Card(cash=500), "
            "None, or {either: chance}"
        )

    def _card(self, card: Card) -> Card:
        """The card, with its destination as a position."""
        if card.jail_free or card.copies > 1:
            raise InputError("jail_free and copies are for the cards of a deck, not for a rule")
        if is_called(card.to, IN_JAIL):
            raise InputError("to send a piece to jail, give mp.Card(jail=True)")
        return self.board.checked(card, "the card")


@cache
def _by(distance: int) -> Card:
    return Card(by=distance)


def _frozen(given: Any) -> Any:
    """An answer in a form that can be a key. Anything of a wrong kind is known by its text."""
    if isinstance(given, Card):
        return given if isinstance(given.to, Hashable) else repr(given)
    if isinstance(given, list | tuple):
        return tuple(map(_frozen, given))
    if isinstance(given, Mapping):
        return dict, tuple((option, repr(chance)) for option, chance in given.items())
    return repr(given)


def _truth(given: Any) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise InputError(f"{brief(given)} is not True or False")
    return bool(given)


def _chances(choice: Mapping[Any, Any]) -> list[tuple[Any, Fraction]]:
    """The options that can happen, with chances that sum to exactly 1."""
    for chance in choice.values():
        if not is_chance(chance):
            raise InputError(f"{brief(chance)} is not a chance, from 0 to 1")
    chances = {option: as_fraction(chance) for option, chance in choice.items() if chance}
    whole = sum(chances.values(), Fraction(0))
    if abs(whole - 1) > TOLERANCE:
        raise InputError(f"the chances sum to {float(whole):.12g}, not 1")
    return [(option, chance / whole) for option, chance in chances.items()]


def _mixed(options: list[tuple[Answer, Fraction]]) -> Answer:
    """One of several answers, each with its chance."""
    chances: dict[Script, Fraction] = {}
    for answer, chance in options:
        for script, share in answer:
            chances[script] = chance * share + chances.get(script, 0)
    within("routes (ways to choose)", len(chances), MAX_SCRIPTS)
    return tuple(chances.items())


def _joined(choices: tuple[tuple[Script, Fraction], ...]) -> tuple[Script, Fraction]:
    """Scripts one after another."""
    cards = tuple(card for script, _ in choices for card in script)
    uncertain = [chance for _, chance in choices if chance is not CERTAIN]
    return cards, math.prod(uncertain, start=CERTAIN)
