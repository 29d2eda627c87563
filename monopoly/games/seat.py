"""One player's part of a position."""

from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from numbers import Integral
from typing import Any

from immutabledict import immutabledict

from .._support.frozen import settle
from ..errors import InputError, brief, flag, listed, money, text, whole
from ..limits import MAX_CARDS, MAX_RUN
from ..rules.deeds import HOTEL
from ..rules.naming import Start
from ..rules.state import State


def listed_names(place: str, names: object) -> tuple[str | int, ...]:
    """One name of a property or group, or several, as a tuple."""
    given = listed(place, names)
    for name in given:
        if not isinstance(name, str | Integral):
            raise InputError(f"{place}: {brief(name)} is not the name of a property or a group")
    return tuple(name if isinstance(name, str) else int(name) for name in given)


@dataclass(frozen=True)
class Seat:
    """One player's cash, square and deeds. docs/games.md describes the fields.

    A prisoner's `misses` become part of its `square`.

    >>> mp.Seat(cash=640, square="Jail", owns={"orange": 3, "Short Line": 0}).owns["orange"]
    3
    """

    cash: float = 0
    square: Start = None
    owns: Mapping[Any, int | str] = field(default_factory=dict)
    mortgaged: Sequence[Any] = ()
    jail_cards: int = 0
    name: str | None = None
    out: bool = False
    misses: InitVar[int | None] = None

    def __post_init__(self, misses: int | None) -> None:
        if misses is not None:
            square = self.square.square if isinstance(self.square, State) else self.square
            attempts = whole("misses", misses, 0, MAX_RUN)
            settle(self, square=State("In Jail" if square is None else square, attempts=attempts))
        if isinstance(self.square, State) and self.square == State(self.square.square):
            settle(self, square=self.square.square)
        if isinstance(self.square, Integral):
            settle(self, square=int(self.square))
        owns = self.owns
        if not isinstance(owns, Mapping):
            owns = dict.fromkeys(listed_names("owns", owns), 0)
        owns = dict(zip(listed_names("owns", list(owns)), owns.values(), strict=True))
        settle(
            self,
            cash=money("cash", self.cash),
            owns=immutabledict({name: _buildings(name, level) for name, level in owns.items()}),
            mortgaged=listed_names("mortgaged", self.mortgaged),
            jail_cards=whole("jail_cards", self.jail_cards, 0, MAX_CARDS),
            name=None if self.name is None else text("name", self.name),
            out=flag("out", self.out),
        )
        if isinstance(self.square, State) and self.square.doubles:
            raise InputError("square: a position stands between turns, so nobody carries doubles")
        if self.out and (self.cash or owns or self.jail_cards):
            raise InputError("out: a player who is out has no cash, deeds or cards")


def _buildings(name: Any, level: object) -> int | str:
    if isinstance(level, str) and level.strip().casefold() in ("hotel", "hotels"):
        return "hotel"
    if isinstance(level, Mapping):  # which is how TOML reads St. James = 0
        raise InputError(f'owns: {name!r} has a table; put a name with a dot in "quotes"')
    return whole(f'owns: houses (or "hotel") on {name!r}', level, 0, HOTEL - 1)
