"""A user's own rules, asked about every case of one game. `Moves` builds on what they say."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..board import Board
from ..errors import InputError, within
from ..limits import MAX_LANDINGS, MAX_QUESTIONS, MAX_ROUTES
from .answers import Answers
from .dice import Die, Throw, every_showing, faces, total
from .landings import Landings
from .scripts import USUAL, Answer
from .state import State


class OwnMove(NamedTuple):
    """An answer of `move` that is not the usual one. Cases with the same one share its landings."""

    square: int  # where the piece stands
    answer: Answer
    landings: Landings  # what the squares do after that throw


def throws(answers: Answers, dice: Sequence[Die], squares: int) -> list[Throw]:
    """Rules may tell any two tuples of faces apart, so each is a throw of its own."""
    showings = math.prod(len(set(faces(die))) for die in dice)
    within(f"{answers.name}: squares × tuples of faces", squares * showings, MAX_QUESTIONS)
    return [
        Throw(total(shown), answers.is_double(shown), chance, shown)
        for shown, chance in every_showing(dice)
    ]


def landings(answers: Answers, board: Board, every_throw: list[Throw]) -> list[Landings]:
    """For each throw, what the squares do. Throws with the same answers share one."""
    known: dict[tuple[Answer, ...], Landings] = {}
    after_throw = []
    for throw in every_throw:
        given = tuple(answers.land(square, throw.faces) for square in range(len(board.squares)))
        try:
            if given not in known:
                known[given] = Landings(board, given)
                count = sum(sum(each.counts) for each in known.values())
                within("routes (ways for cards to follow one another)", count, MAX_LANDINGS)
        except InputError as error:
            raise InputError(f"{answers.case('land', None, throw.faces)}: {error}") from None
        after_throw.append(known[given])
    return after_throw


def moves(
    answers: Answers,
    states: list[State],
    every_throw: list[Throw],
    after_throw: list[Landings],
    cases: Iterable[Sequence[int]],
) -> dict[OwnMove, list[tuple[int, int]]]:
    """Each unusual move, with the `cases` that have it: the numbers of a state and a throw.

    Their landings are only counted here, so that too many are refused before any is made.
    """
    questions = len(states) * len(every_throw)
    within(f"{answers.name}: states × tuples of faces", questions, MAX_QUESTIONS)
    found: dict[OwnMove, list[tuple[int, int]]] = {}
    counts: dict[OwnMove, int] = {}
    ways = 0
    routes = 0
    for state, throw in cases:
        answer = answers.move(states[state], every_throw[throw].faces)
        if answer == USUAL:
            continue
        move = OwnMove(int(states[state].square), answer, after_throw[throw])
        if move not in counts:
            counts[move] = move.landings.count_of_move(move.square, answer)
            ways += counts[move]
        routes += counts[move]
        if ways > MAX_LANDINGS or routes > MAX_ROUTES:
            case = answers.case("move", states[state], every_throw[throw].faces)
            within(f"{case}: routes (ways to play out a move)", ways, MAX_LANDINGS)
            within(f"{case}: routes (states × throws × cards)", routes, MAX_ROUTES)
        found.setdefault(move, []).append((state, throw))
    return found
