"""A moment in a whole game: who has what, and whose turn it is."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import tomlkit

from .._support.frozen import settle
from .._support.text import PathLike
from ..board import Board
from ..board.names import narrowest
from ..errors import InputError, expect, flag, money, unknown, whole
from ..io import toml
from ..io.files import decode, naming, read_bytes
from ..limits import MAX_PLAYERS
from ..rules.state import State
from .holdings import Holding, holdings, properties_named
from .seat import Seat, listed_names

VERSION = 1  # of the file format
SEATS = ("seats", "seat", "players", "player")  # what a file may call them


@dataclass(frozen=True)
class Position:
    """The seats in turn order, and whose turn is about to begin. `pot` is the jackpot so far.

    Names are looked up when a `Game` starts from it, on that game's board. Selling hotels when
    houses are short can leave a group built unevenly; `uneven` allows that.

    >>> p = mp.Position([mp.Seat(640, owns=["Short Line"]), mp.Seat(90, owns=["Boardwalk"])])
    >>> p.trade(0, 1, gives=["Short Line"], takes=["Boardwalk"], pays=100).seats[1].cash
    190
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
        settle(
            self,
            seats=tuple(self.seats),
            pot=money("pot", self.pot),
            uneven=flag("uneven", self.uneven),
        )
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
        with naming(path):
            document = toml.as_table("", toml.parse(decode(read_bytes(path), encoding)))
            version = document.pop("version", VERSION)
            if version != VERSION or isinstance(version, bool):
                raise InputError(f"version: {version!r} is not {VERSION}, the one that we read")
            document = toml.as_table("", document, ["to_move", "pot", "uneven", *SEATS])
            tables = [each for key in SEATS for each in toml.as_list(key, document.pop(key, []))]
            return cls([_read_seat(k, table) for k, table in enumerate(tables)], **document)

    def write(self, path: PathLike, overwrite: bool = False) -> Path:
        """Save the position as TOML. `read` has an example."""
        rare = {key: value for key in ("pot", "uneven") if (value := getattr(self, key))}
        seats = [_written_seat(seat) for seat in self.seats]
        document = {"version": VERSION, "to_move": self.to_move, **rare, "seats": seats}
        return toml.write(path, tomlkit.dumps(document), overwrite)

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
        gives: object = (),
        takes: object = (),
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
            seats[a], seats[b] = _hand_over(seats[a], seats[b], name, board, f"seat {a}")
        for name in listed_names("takes", takes):
            seats[b], seats[a] = _hand_over(seats[b], seats[a], name, board, f"seat {b}")
        for k, change in ((a, -pays), (b, pays)):
            if seats[k].cash + change < 0:
                raise InputError(f"pays: seat {k} has {seats[k].cash:,}, so cannot pay {-change:,}")
            seats[k] = replace(seats[k], cash=seats[k].cash + change)
        return replace(self, seats=seats)


def _hand_over(
    giver: Seat, taker: Seat, name: object, board: Board | None, place: str
) -> tuple[Seat, Seat]:
    """Both seats, after a deed or group has gone from one to the other with any mortgage."""
    board = board or _edition_that_knows([name, *giver.owns, *giver.mortgaged])

    def deeds(word: object) -> list[str]:
        if board is None:  # go by the words alone
            return [str(word).casefold()]
        return [board.labels[i] for i in properties_named(board, word, place)]

    def divide(entries: Mapping[object, Any]) -> tuple[dict[object, Any], dict[object, Any]]:
        """Those that stay, and those that go. A group is spelt out only if it is broken up."""
        stay: dict[object, Any] = {}
        go: dict[object, Any] = {}
        for deed, word in narrowest(entries, deeds).items():
            is_broken_up = len({each in going for each in deeds(word)}) > 1
            side = go if deed in going else stay
            side[deed if is_broken_up else word] = entries[word]
        return stay, go

    going = set(deeds(name))
    if missing := going - narrowest(giver.owns, deeds).keys():
        holds = ", ".join(map(str, giver.owns)) or "nothing"
        raise InputError(f"{place} does not hold {min(missing)}; it holds {holds}")
    kept, given = divide(giver.owns)
    kept_mortgages, given_mortgages = divide(dict.fromkeys(giver.mortgaged))
    if built := [word for word, buildings in given.items() if buildings]:
        raise InputError(f"{place}: {built[0]} has buildings, which must be sold before a trade")
    mortgages = [*taker.mortgaged, *given_mortgages]
    taker = replace(taker, owns={**taker.owns, **given}, mortgaged=mortgages)
    return replace(giver, owns=kept, mortgaged=list(kept_mortgages)), taker


def _edition_that_knows(names: list[object]) -> Board | None:
    for board in map(Board.read, ("us", "uk")):
        with suppress(InputError):
            if all(properties_named(board, name, "") for name in names):
                return board
    return None


def _board(board: Board | PathLike) -> Board:
    return board if isinstance(board, Board) else Board.read(board)


def _read_seat(number: int, table: object) -> Seat:
    with naming(f"seat {number}"):
        given = toml.as_table("", table, [*(field.name for field in fields(Seat)), "misses"])
        if "cash" not in given and not given.get("out"):
            raise InputError("cash: is missing")
        if _is_list_of_pairs(given.get("owns")):
            given["owns"] = dict(given["owns"])
        return Seat(**given)


def _is_list_of_pairs(owns: object) -> bool:
    """A key in TOML is text, so deeds that go by their positions are written [[39, 2], ...]."""
    if not isinstance(owns, list):
        return False
    return all(
        isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str | int)
        for pair in owns
    )


def _written_seat(seat: Seat) -> dict[str, Any]:
    """Its cash, and the other fields that differ from their defaults."""
    table: dict[str, Any] = {"cash": seat.cash}
    for field in fields(seat):
        if getattr(seat, field.name) != getattr(Seat(), field.name):
            table[field.name] = getattr(seat, field.name)
    if not all(isinstance(name, str) for name in seat.owns):
        table["owns"] = [list(pair) for pair in seat.owns.items()]
    elif seat.owns:
        table["owns"] = toml.one_line(seat.owns)
    if isinstance(seat.square, State):
        table["square"] = seat.square.square
        if seat.square.attempts is not None:
            table["misses"] = seat.square.attempts
    return table
