"""Between what users call states and rules, and what the code calls them."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..board import Board
from ..board.names import IN_JAIL, VISITING, is_called
from ..chain import Chain
from ..errors import InputError, listed, whole
from .dice import Die
from .moves import Moves
from .state import State

Start = int | str | State | None


def find_square(board: Board, name: object, place: str = "square") -> int:
    """The position of a square on which a piece stands. It may name either half of the jail."""
    if board.jail is not None and (is_called(name, IN_JAIL) or is_called(name, VISITING)):
        return board.jail
    if is_called(name, IN_JAIL) and not any(is_called(label, IN_JAIL) for label in board.labels):
        raise InputError(f"{place}: {name!r} needs a jail, and this board has none")
    return board.position(name, place)


def find_state(moves: Moves, start: Start, place: str = "start") -> int:
    """The number of the state that `start` names. `place` is for the error."""
    board = moves.board
    if start is None:
        on_go = int(moves.free_state[board.go])
        return on_go if on_go >= 0 else moves.jailed_state
    square, doubles, attempts = start if isinstance(start, State) else State(start)
    position = find_square(board, square, place)
    if position == board.jail and is_called(square, IN_JAIL):
        attempts = attempts or 0
    if attempts is not None:
        if position != board.jail or doubles:
            raise InputError(f"{place}: {start!r} has attempts, so must be in jail with no doubles")
        last = int((moves.place == moves.size).sum()) - 1
        return moves.jailed_state + whole(f"{place}: attempts", attempts, 0, last)
    if moves.free_state[position] < 0:
        raise InputError(f"{place}: no roll starts on {board.labels[position]!r}; use {IN_JAIL!r}")
    doubles = whole(f"{place}: doubles", doubles, 0, moves.states_per_square - 1)
    return int(moves.free_state[position]) + doubles


def _listed(squares: object) -> list[object]:
    names = listed("squares", squares)
    if not names:
        raise InputError("squares: the list is empty")
    return names


def find_squares(board: Board, squares: object) -> set[int]:
    """The positions that a square, a group or a list of them stands for."""
    return {position for name in _listed(squares) for position in board.positions(name, "squares")}


def find_states(moves: Moves, squares: object) -> np.ndarray:
    """The states on some squares. "In Jail" and "Just Visiting" are the jail's two halves."""
    found = np.zeros(len(moves.states), bool)
    for name in _listed(squares):
        half = is_called(name, IN_JAIL) or is_called(name, VISITING)
        if half and moves.board.jail is not None:
            found |= moves.place == moves.place[find_state(moves, str(name))]
        else:
            found |= np.isin(moves.square, moves.board.positions(name, "squares"))
    return np.flatnonzero(found)


def squares_of(moves: Moves) -> dict[str, str]:
    """For each label of a state or a square, that of its square."""
    labels = moves.board.labels
    squares = dict(
        zip(square_labels(moves, True), [*labels, labels[moves.board.jail or 0]], strict=False)
    )
    squares |= {state_label(moves, state): labels[int(state.square)] for state in moves.states}
    return squares | dict(zip(labels, labels, strict=True))


class GameChain(Chain):
    """A game's chain, in which a square's name is the label of just one of its states."""

    squares: np.ndarray  # the label of each state's square

    def test(self, sequences: Any = None, seed: int | None = 0, counts: Any = None) -> Any:
        """As for any chain, with a warning about a log that may be of squares.

        >>> m.chain().test(m.chain().simulate(50, "Go", seed=1)).pvalue > 0
        True
        """
        verdict = super().test(sequences, seed, counts)
        if verdict.statistic == np.inf:
            warnings.warn(
                "the log has an impossible move. This chain's states carry doubles, so a log of "
                "squares alone needs the chain of squares, which chapter 12 builds",
                stacklevel=2,
            )
        return verdict

    def _targets(self, targets: Any, place: str = "targets") -> np.ndarray:
        positions = super()._targets(targets, place)
        for k in positions[self.states[positions] == self.squares[positions]]:
            if np.isin(np.flatnonzero(self.squares == self.squares[k]), positions).all():
                continue
            warnings.warn(
                f"the state {self.states[k]!r} is that square with no doubles, and out of jail; "
                f"for the wait for the square itself, use m.hitting_time({self.states[k]!r})",
                stacklevel=3,
            )
            break
        return positions


def state_label(moves: Moves, state: State) -> str:
    """Such as "Go", "Go, 1 double", "In Jail" and "In Jail, 2 misses"."""
    if state.attempts is None:
        name = moves.board.labels[int(state.square)]
        count = state.doubles
        word = "double" if count == 1 else "doubles"
    else:
        name = IN_JAIL
        count = state.attempts
        word = "miss" if count == 1 else "misses"
    return f"{name}, {count} {word}" if count else name


def state_labels(moves: Moves) -> pd.Index:
    return pd.Index([state_label(moves, state) for state in moves.states], name="state")


def square_labels(moves: Moves, split_jail: bool) -> pd.Index:
    """The board's labels; with `split_jail`, visitors and prisoners apart."""
    labels = list(moves.board.labels)
    if split_jail and moves.board.jail is not None:
        labels[moves.board.jail] = VISITING
        labels.append(IN_JAIL)
    return pd.Index(labels, name="square")


def dice_words(dice: Sequence[Die]) -> str:
    """Such as "2d6" or "1d4 + 1d[1, 1, 2]"."""
    kinds = Counter(die if isinstance(die, int) else str(list(die)) for die in dice)
    return " + ".join(f"{count}d{die}" for die, count in kinds.items())
