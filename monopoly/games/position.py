"""A moment in a whole game: who has what, and whose turn it is."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from .._support.frozen import settle
from ..board import Board
from ..errors import MAX_PLAYERS, InputError, expect, flag, money, unknown, whole
from ..io import position_file
from ..io.files import PathLike, decode, naming, read_bytes, warn_of_guess, write_bytes
from ..rules.state import State
from .handing_over import hand_over
from .holdings import Holding, holdings
from .seat import Seat, listed_names


@dataclass(frozen=True)
class Position:
    """The seats in turn order, and whose turn is about to begin. `pot` is the jackpot so far.

    Names are looked up when a `Game` starts from it, on that game's board. Selling hotels when
    houses are short can leave a group built unevenly; `uneven` allows that.

    >>> p = mp.Position([mp.Seat(640, owns=["Short Line"]), mp.Seat(90, owns=["Boardwalk"])])
    >>> p.trade(0, 1, gives=["Short Line"], takes=["Boardwalk"], pays=100).seats[1]
    Seat(cash=190, square=None, owns={'Short Line': 0}, ...)
    """

    seats: Sequence[Seat]
    to_move: int | str = 0
    pot: float = 0
    uneven: bool = False

    def __post_init__(self) -> None:
        expect("seats", self.seats, Sequence)
        for seat in self.seats:
            expect("seats: each", seat, Seat)
        whole("seats: their number", len(self.seats), 2, MAX_PLAYERS)
        settle(self, seats=tuple(self.seats), pot=money("pot", self.pot))
        settle(self, uneven=flag("uneven", self.uneven))
        names = [seat.name.casefold() for seat in self.seats if seat.name]
        if len(set(names)) < len(names) or all(seat.out for seat in self.seats):
            raise InputError("seats: their names must differ, and somebody must still be in")
        settle(self, to_move=self.seat(self.to_move, "to_move"))

    def seat(self, who: int | str, place: str = "seat") -> int:
        """The number of a seat that is given by number, from 0, or by name.

        >>> mp.Position([mp.Seat(name="North"), mp.Seat(name="South")]).seat("south")
        1
        """
        names = {seat.name.casefold(): k for k, seat in enumerate(self.seats) if seat.name}
        if isinstance(who, str) and who.casefold() in names:
            return names[who.casefold()]
        if isinstance(who, str) and not who.isdecimal():
            raise unknown(place, who, [seat.name or k for k, seat in enumerate(self.seats)])
        number = int(who) if isinstance(who, str) else who
        return whole(f"{place}, counted from 0", number, 0, len(self.seats) - 1)

    @classmethod
    def read(cls, path: PathLike, encoding: str | None = None) -> "Position":
        """Read a TOML file.

        >>> p = mp.Position([mp.Seat(640, "In Jail", {"orange": "hotel"}), mp.Seat(90)], to_move=1)
        >>> mp.Position.read(p.write("table.toml")) == p
        True
        """
        source, guessed = decode(read_bytes(path), path, encoding)
        with naming(path):
            document = position_file.read(source)
            seats = [_read_seat(k, given) for k, given in enumerate(document.pop("seats"))]
            warn_of_guess(guessed, [name for seat in seats for name in (seat.name, *seat.owns)])
            return cls(seats, **document)

    def write(self, path: PathLike, overwrite: bool = False) -> Path:
        """Save the position as TOML. `read` has an example."""
        if Path(path).suffix.lower() != ".toml":
            raise InputError(f"{path}: a position is saved as TOML, so its name must end in .toml")
        tables = [_written_seat(seat) for seat in self.seats]
        rare = {key: value for key in ("pot", "uneven") if (value := getattr(self, key))}
        source = position_file.write({"to_move": self.to_move} | rare, tables)
        return write_bytes(path, source.encode(), overwrite)

    def holdings(self, board: Board | PathLike) -> dict[int, Holding]:
        """By square, each deed that is held. Refuses what the rules could not have led to.

        >>> mp.Position([mp.Seat(owns={"Boardwalk": 1}), mp.Seat()]).holdings(m.board)
        Traceback (most recent call last):
        monopoly.errors.InputError: seat 0: Boardwalk has buildings, but ... Park Place
        """
        return holdings(_board(board), self.seats, self.uneven)

    def trade(
        self,
        a: int | str,
        b: int | str,
        gives: Any = (),
        takes: Any = (),
        pays: float = 0,
        board: Board | PathLike | None = None,
    ) -> "Position":
        """The position after `a` gives and takes some deeds, and pays `b`; or is paid, if negative.

        To take a street out of a group that was named whole, it needs the `board`; by default, the
        first edition that knows the names. The class has an example.
        """
        a = self.seat(a)
        b = self.seat(b)
        pays = money("pays", pays, signed=True)
        if a == b:
            raise InputError(f"a trade takes two seats, and both of these are seat {a}")
        board = None if board is None else _board(board)
        seats = list(self.seats)
        for name in listed_names("gives", gives):
            seats[a], seats[b] = hand_over(seats[a], seats[b], name, board, f"seat {a}")
        for name in listed_names("takes", takes):
            seats[b], seats[a] = hand_over(seats[b], seats[a], name, board, f"seat {b}")
        for k, change in ((a, -pays), (b, pays)):
            if seats[k].cash + change < 0:
                raise InputError(f"pays: seat {k} has {seats[k].cash:,}, so cannot pay {-change:,}")
            seats[k] = replace(seats[k], cash=seats[k].cash + change)
        return replace(self, seats=seats)


def _board(board: Board | PathLike) -> Board:
    return board if isinstance(board, Board) else Board.read(board)


def _read_seat(number: int, given: dict[str, Any]) -> Seat:
    try:
        if "cash" not in given and not given.get("out"):
            raise InputError("cash: is missing")
        return Seat(**given)
    except InputError as error:
        raise InputError(f"seat {number}, {error}") from None


def _written_seat(seat: Seat) -> dict[str, Any]:
    """Its cash, and the other fields that differ from their defaults."""
    table: dict[str, Any] = {"cash": seat.cash}
    for field in fields(seat):
        if getattr(seat, field.name) != getattr(Seat(), field.name):
            table[field.name] = getattr(seat, field.name)
    if seat.owns:
        table["owns"] = {str(name): level for name, level in seat.owns.items()}
    if isinstance(seat.square, State):
        table["square"] = seat.square.square
        if seat.square.attempts is not None:
            table["misses"] = seat.square.attempts
    return table
