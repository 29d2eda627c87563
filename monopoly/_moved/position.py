"""A released import path. Its code is in `games/`."""

from collections.abc import Iterable
from typing import Any

from monopoly.board import Board, names
from monopoly.games.holdings import Holding as Holding
from monopoly.games.position import Position as Position
from monopoly.games.seat import Seat as Seat


def in_full(board: Board, name: Any, among: Iterable[int]) -> Any:
    """`name`; or, if it is short for just one of these squares, that square's label."""
    near = names.meanings(str(name), {i: board.labels[i] for i in among})
    is_taken = str(name).casefold() in map(str.casefold, (*board.labels, *board.groups))
    return board.labels[near[0]] if len(near) == 1 and not is_taken else name
