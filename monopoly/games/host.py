"""Between the engine and strategies in Python: it asks them, and checks what they answer."""

import copy
import random
import traceback
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from .._support.digest import PACKAGE
from ..errors import InputError, brief
from .engine.asking import Question
from .live import LiveGame, Offer
from .strategy import Entrant, Strategy, own_decisions
from .view import View

QUESTIONS = list(Question)
SEAT_AT_FAULT = "seat_at_fault"  # an attribute of an exception that a strategy has raised
SHOWN = "_render_traceback_"  # another, from which IPython takes what it shows


class Host(LiveGame):
    """It puts the engine's questions to the strategies among the `entrants`."""

    def __init__(self, entrants: Sequence[Entrant], *game: Any) -> None:
        super().__init__(*game)
        self._entrants: Sequence[Any] = entrants
        self._answers_offers = ["accepts" in own_decisions(entrant) for entrant in entrants]
        self._copies: dict[int, Strategy] = {}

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
            lines = _own_lines(error)
            if not isinstance(error, InputError):
                error.add_note(f"This was in {place}. {replay}")
                shown = [*lines, *traceback.format_exception_only(error)]
                raise _at_fault(error, seat, shown) from error.__cause__
            named = InputError(f"{place}: {error}. {replay}")
            raise _at_fault(named, seat, [*lines, f"InputError: {named}"]) from error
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


def _own_lines(error: BaseException) -> list[str]:
    """The part of an error's traceback that is in the strategy's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    return traceback.format_list([f for f in frames if not f.filename.startswith(str(PACKAGE))])


def _at_fault(error: BaseException, seat: int, shown: list[str]) -> BaseException:
    """Mark an error as a seat's. A notebook shows just these lines, and none of the engine's."""
    vars(error)[SEAT_AT_FAULT] = seat
    vars(error)[SHOWN] = [line.rstrip() for line in shown].copy
    return error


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
