"""The three questions that a set of rules answers, and the usual answers to them."""

from typing import Any

from ..board import Board, Card
from . import dice
from .dice import Faces
from .state import State

QUESTIONS = ("is_double", "move", "land")


class Rules:
    """The usual rules. Override any of its three methods; see docs/rules.md.

    `faces` is a tuple, in the order of the model's dice. `self.board` is the board in play. A
    method must answer the same case in the same way each time, and the model checks that it does.

    Examples
    --------
    >>> class SnakeEyes(mp.Rules):
    ...     def move(self, state, faces):
    ...         return mp.Card(to="Free Parking") if faces == (1, 1) else super().move(state, faces)
    >>> mp.Model(rules=SnakeEyes()).settling_time(top=3)
    18
    """

    board: Board

    def is_double(self, faces: Faces) -> bool:
        """Whether a throw earns another roll, counts towards jail, and frees a prisoner."""
        return dice.is_double(faces)

    def move(self, state: State, faces: Faces) -> Any:
        """How a throw moves a piece: a Card, a list of them, or {either of those: chance}."""
        dice.refuse_words(faces)
        return Card(by=dice.total(faces))

    def land(self, square: int, faces: Faces) -> Any:
        """What a square does in place of its own action: a Card, None, or {either: chance}."""
        return None

    def __repr__(self) -> str:
        settings = [f"{name}={value!r}" for name, value in _settings(self).items()]
        return f"{type(self).__name__}({', '.join(settings)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _settings(other) == _settings(self)

    def __hash__(self) -> int:
        return hash(type(self))


def _settings(rules: object) -> dict[str, Any]:
    """Its attributes, apart from the board that a model gives it."""
    return {name: value for name, value in vars(rules).items() if name != "board"}
