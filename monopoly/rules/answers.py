"""Putting the three questions to a user's rules, and keeping what they answer.

A model is built from the answers, and its copies share them. So a case that has been answered never
changes, whatever becomes of the rules afterwards.
"""

import copy
import os
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .._support.overrides import check_all_are_called, overridden
from .._support.text import PathLike
from ..board import Board, Card
from ..errors import InputError, brief, expect
from . import python_file, scripts
from .dice import Faces, total
from .questions import QUESTIONS, Rules
from .scripts import USUAL, Answer
from .state import State


class Case(NamedTuple):
    """One question: a method of the rules, and its arguments."""

    method: str
    where: State | int | None  # the state for `move`, the square for `land`
    faces: Faces


class Answers:
    """What one set of rules has answered, on one board. `rules` is a copy, which has that board."""

    def __init__(self, rules: Rules | PathLike, board: Board) -> None:
        if isinstance(rules, str | os.PathLike):
            rules = python_file.read(rules)
        if isinstance(rules, type) and issubclass(rules, Rules):
            raise InputError(f"rules: needs an instance; write {rules.__name__}()")
        expect("rules", rules, Rules)
        check_all_are_called(rules, Rules, QUESTIONS)
        self.source = python_file.source_of(rules)  # first, so that it is unpickled before `rules`
        self.rules = copy.copy(rules)
        object.__setattr__(self.rules, "board", board)
        self.board = board
        self.name = type(rules).__name__
        self.overridden = overridden(rules, Rules, QUESTIONS)
        self._known: dict[Case, Any] = {}
        self._checked = 0  # how many of those have been asked a second time
        self._tidied: dict[object, Answer] = {}

    def is_double(self, faces: Faces) -> bool:
        return self._answer(Case("is_double", None, faces))

    def move(self, state: State, faces: Faces) -> Answer:
        if "move" not in self.overridden and not any(isinstance(face, str) for face in faces):
            return USUAL
        return self._answer(Case("move", state, faces))

    def land(self, square: int, faces: Faces) -> Answer:
        return self._answer(Case("land", square, faces))

    def case(self, method: str, where: State | int | None, faces: Faces) -> str:
        """A question in words, for an error."""
        if where is None:
            return f"{self.name}.{method}, with the faces {faces}"
        if isinstance(where, int):
            return f"{self.name}.{method}, on {self.board.labels[where]} with the faces {faces}"
        label = self.board.labels[int(where.square)]
        return f"{self.name}.{method}, from {label} with the faces {faces}"

    def check_new_answers(self) -> None:
        """If any case has been added, the rules must still stand by all that they have said."""
        if len(self._known) > self._checked:
            self.check_unchanged()

    def check_unchanged(self) -> None:
        """Ask every case again, the last first. That shows luck, memory and changed variables."""
        for case in reversed(self._known):
            if self._ask(case) != self._known[case]:
                self._known = dict(list(self._known.items())[: self._checked])
                raise InputError(
                    f"{self.case(*case)}: has given two different answers. A rule must not use "
                    "random numbers (answer with {card: chance} instead), remember earlier calls, "
                    "or read a variable that changes (pass it to __init__ instead)"
                )
        self._checked = len(self._known)

    def warn_if_idle(self) -> None:
        """A method that never departs from the usual rule has most likely a slip in its `if`."""
        asked = {case.method for case in self._known}
        acting = {case.method for case, answer in self._known.items() if answer != USUAL}
        for method in ("move", "land"):
            if method in self.overridden and method in asked - acting:
                warnings.warn(
                    f"{self.name}.{method} gave the usual answer in every case, so it changes "
                    "nothing. A square is a position, such as 20, and the faces are a tuple.",
                    stacklevel=3,
                )

    def _answer(self, case: Case) -> Any:
        if case not in self._known:
            self._known[case] = self._ask(case)
        return self._known[case]

    def _ask(self, case: Case) -> bool | Answer:
        """Call the user's method. An error says which case it was."""
        method, where, faces = case
        arguments = (faces,) if where is None else (where, faces)
        try:
            return self._tidy(case, getattr(self.rules, method)(*arguments))
        except Exception as error:
            if fault := python_file.fault(self.rules, method, error):
                raise InputError(f"{fault}. This was in {self.case(*case)}.") from error
            if isinstance(error, InputError):
                raise InputError(f"{self.case(*case)}: {error}") from error
            error.add_note(f"This was in {self.case(*case)}.")
            raise

    def _tidy(self, case: Case, given: object) -> bool | Answer:
        if case.method == "is_double":
            if not isinstance(given, bool | np.bool_):
                raise InputError(f"{brief(given)} is not True or False")
            return bool(given)
        if case.method == "land":
            return scripts.of_land(self.board, given)
        if isinstance(given, Card) and given == _usual_move(case.faces):
            return USUAL
        key = _frozen(given)  # most answers come up again and again
        if key not in self._tidied:
            self._tidied[key] = scripts.of_move(self.board, given)
        return self._tidied[key]


@cache
def _usual_move(faces: Faces) -> Card:
    return Card(by=total(faces))


def _frozen(given: object) -> object:
    """An answer in a form that can be a key. Anything of a wrong kind is known by its text."""
    if isinstance(given, Card) and isinstance(given.to, int | str | None):
        return given
    if isinstance(given, list | tuple):
        return tuple(map(_frozen, given))
    if isinstance(given, Mapping):
        return dict, tuple((option, repr(chance)) for option, chance in given.items())
    return repr(given)
