"""From the names in a position to the deeds of a board, and whether the rules allow them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..board import Board
from ..board.names import narrowest
from ..errors import InputError, all_at_once
from ..rules import deeds
from ..rules.deeds import HOTEL, Obstacle
from ..rules.naming import find_square
from ..rules.state import State
from .seat import Seat


class Holding(NamedTuple):
    seat: int
    buildings: int
    mortgaged: bool


UNSOLD = Holding(-1, 0, False)
OBSTACLES = {
    Obstacle.NOT_HELD: "that seat does not hold {other}",
    Obstacle.MORTGAGED: "{other} is mortgaged",
    Obstacle.UNEVEN: "building is even, and {other} has only {buildings}; "
    "if a sale of hotels left it so, set `uneven` to true",
}


def holdings(board: Board, seats: Sequence[Seat], uneven: bool) -> dict[int, Holding]:
    """By square, each deed that is held. Refuses what the rules could not have led to."""
    check_names(board, seats)
    held: dict[int, Holding] = {}
    for k, seat in enumerate(seats):
        for i, holding in _holdings_of(board, seat, k).items():
            if i in held:
                both = f"by seat {held[i].seat} and by seat {k}"
                raise InputError(f"{board.labels[i]} is held twice: {both}")
            held[i] = holding
    printed = deeds.table(board)
    for i, holding in held.items():
        if holding.buildings:
            _check_buildings(board, printed, held, i, uneven)
    return held


def check_names(board: Board, seats: Sequence[Seat]) -> None:
    """Refuse all the names that the board does not know, in one message."""
    with all_at_once() as attempt:
        for k, seat in enumerate(seats):
            square = seat.square.square if isinstance(seat.square, State) else seat.square
            if square is not None:
                attempt(find_square, board, square, f"seat {k}, square")
            for field, names in (("owns", seat.owns), ("mortgaged", seat.mortgaged)):
                for name in names:
                    attempt(properties_named, board, name, f"seat {k}, {field}")


def properties_named(board: Board, name: object, place: str) -> tuple[int, ...]:
    """The squares of a group, or of one property."""
    squares = board.positions(name, place, among=board.properties)
    if squares[0] not in board.properties:
        raise InputError(f"{place}: {board.labels[squares[0]]} cannot be owned")
    return squares


def _holdings_of(board: Board, seat: Seat, number: int) -> dict[int, Holding]:
    place = f"seat {number}"
    buildings = _buildings(board, seat, place)
    mortgaged: set[int] = set()
    for name in seat.mortgaged:
        mortgaged.update(properties_named(board, name, f"{place}, mortgaged"))
    if strays := mortgaged - buildings.keys():
        label = board.labels[min(strays)]
        raise InputError(f"{place}: {label} is under mortgaged, but not under owns")
    return {i: Holding(number, count, i in mortgaged) for i, count in buildings.items()}


def _buildings(board: Board, seat: Seat, place: str) -> dict[int, int]:
    """A seat's buildings, by square."""
    squares = {name: properties_named(board, name, f"{place}, owns") for name in seat.owns}
    for twice, count in Counter(squares.values()).items():
        if count > 1:
            raise InputError(f"{board.labels[twice[0]]} is held twice, by {place}")
    levels = {i: seat.owns[name] for i, name in narrowest(squares, squares.__getitem__).items()}
    return {i: HOTEL if level == "hotel" else int(level) for i, level in levels.items()}


def _check_buildings(
    board: Board, printed: deeds.Deeds, held: dict[int, Holding], street: int, uneven: bool
) -> None:
    """The last building on a street must be one that its owner could put up now."""
    seat, buildings, _ = held[street]
    but = f"seat {seat}: {board.labels[street]} has buildings, but"
    if buildings > printed.most[street]:
        raise InputError(f"{but} can take {printed.most[street] or 'none'}")
    for i in list(board.groups.values())[printed.group[street]]:
        other = held.get(i, UNSOLD)
        obstacle = deeds.group_obstacle(other.seat == seat, other.mortgaged)
        if obstacle == Obstacle.NONE:
            obstacle = deeds.street_obstacle(buildings - 1, printed.most[street], other.buildings)
        if obstacle == Obstacle.NONE or (obstacle == Obstacle.UNEVEN and uneven):
            continue
        why = OBSTACLES[obstacle].format(other=board.labels[i], buildings=other.buildings)
        raise InputError(f"{but} {why}")
